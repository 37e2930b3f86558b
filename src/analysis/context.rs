//! One snapshot of an estate, with all that transforms ask about it. Answers are worked out on demand.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::legacy::Use;
use super::role::Roles;
use super::values::Memo;
use super::{Disk, Estate, Module, ModuleId, Reference};
use crate::Options;
use crate::schema::Schemas;
use crate::syntax::{Class, Document, FileKind, Item, Language, Node};

pub(crate) struct Context<'a> {
    pub(crate) estate: &'a Estate,
    pub(crate) options: &'a Options,
    pub(crate) schemas: &'a Schemas,
    pub(crate) disk: &'a dyn Disk,
    modules: Vec<Module<'a>>,
    /// The modules that each document belongs to.
    owners: Vec<Vec<ModuleId>>,
    references: OnceCell<Vec<Reference<'a>>>,
    blocks: OnceCell<FxHashMap<&'a str, Vec<Node<'a>>>>,
    pub(super) roles: Vec<OnceCell<Roles<'a>>>,
    pub(super) uses: OnceCell<Vec<Use<'a>>>,
    pub(super) digits: OnceCell<FxHashSet<Node<'a>>>,
    pub(super) has_secrets: OnceCell<bool>,
    pub(super) memo: Memo<'a>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        estate: &'a Estate,
        options: &'a Options,
        schemas: &'a Schemas,
        disk: &'a dyn Disk,
    ) -> Self {
        let mut modules: Vec<_> =
            (0..estate.folders.len()).map(|id| Module::new(estate, ModuleId(id))).collect();
        let mut owners = vec![Vec::new(); estate.documents.len()];
        let mut calls = Vec::new();
        for module in &modules {
            module.folder.all_files().for_each(|file| owners[file.0].push(module.id));
            calls.extend(
                module.calls.iter().filter_map(|(name, call)| Some((module.callee(call)?, module.id, *name))),
            );
        }
        for (callee, caller, name) in calls {
            modules[callee.0].callers.push((caller, name));
        }
        Self {
            estate,
            options,
            schemas,
            disk,
            modules,
            owners,
            references: OnceCell::new(),
            blocks: OnceCell::new(),
            roles: estate.documents.iter().map(|_| OnceCell::new()).collect(),
            uses: OnceCell::new(),
            digits: OnceCell::new(),
            has_secrets: OnceCell::new(),
            memo: Memo::default(),
        }
    }

    pub(crate) fn module(&self, id: ModuleId) -> &Module<'a> {
        &self.modules[id.0]
    }

    /// Every module, those that are only read too.
    pub(crate) fn all_modules(&self) -> &[Module<'a>] {
        &self.modules
    }

    /// The modules that are being migrated.
    pub(crate) fn modules(&self) -> impl Iterator<Item = &Module<'a>> {
        self.modules.iter().filter(|module| module.folder.writable)
    }

    /// The modules that hold `node`: several if its file is linked into them, none for a template.
    pub(crate) fn modules_of(&self, node: Node<'_>) -> impl Iterator<Item = &Module<'a>> + Clone {
        self.owners[node.document().id.0].iter().map(|id| self.module(*id))
    }

    /// The documents that are being migrated.
    pub(crate) fn documents(&self) -> impl Iterator<Item = &'a Document> + use<'a> {
        self.estate.documents.iter().filter(|document| document.writable)
    }

    /// Whether `node` still has the meaning that 0.11 gives it.
    pub(crate) fn is_legacy(&self, node: Node<'_>) -> bool {
        let mut modules = self.modules_of(node);
        node.document().language == Language::Legacy
            && modules.all(|module| module.folder.dialect.keeps_legacy_values(self.options))
            && !node.document().is_modern_at(node.span())
    }

    fn all(&self, class: Class) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.documents().flat_map(move |document| document.all(class))
    }

    /// Every argument, block and map entry. Like the lists below, it has inner nodes before outer ones.
    pub(crate) fn items(&self) -> impl Iterator<Item = Item<'a>> {
        self.all(Class::Item).filter_map(Node::as_item)
    }

    /// The top-level blocks of one kind, such as `resource`.
    pub(crate) fn blocks(&self, kind: &'static str) -> impl Iterator<Item = Item<'a>> {
        let by_kind = self.blocks.get_or_init(|| {
            let mut by_kind: FxHashMap<_, Vec<_>> = FxHashMap::default();
            let configuration = self.documents().filter(|document| document.kind == FileKind::Configuration);
            configuration
                .flat_map(Document::items)
                .for_each(|it| by_kind.entry(it.name()).or_default().push(it.node));
            by_kind
        });
        by_kind.get(kind).into_iter().flatten().filter_map(|node| node.as_item())
    }

    /// Quoted strings and heredocs, keys and labels among them.
    pub(crate) fn strings(&self) -> impl Iterator<Item = Node<'a>> {
        self.all(Class::String)
    }

    pub(crate) fn references(&self) -> impl Iterator<Item = Reference<'a>> {
        self.references
            .get_or_init(|| self.all(Class::Reference).filter_map(Reference::of).collect())
            .iter()
            .copied()
    }

    /// The calls to any of `functions`, each with its arguments.
    pub(crate) fn calls(&self, functions: &[&str]) -> impl Iterator<Item = (Node<'a>, Vec<Node<'a>>)> {
        let calls = self
            .all(Class::Call)
            .filter(|call| call.function().is_some_and(|name| functions.contains(&name)));
        calls.map(|call| (call, call.children()))
    }

    /// As [`Context::calls`], but only in code that has its 0.11 meaning.
    pub(crate) fn legacy_calls(&self, functions: &[&str]) -> impl Iterator<Item = (Node<'a>, Vec<Node<'a>>)> {
        self.calls(functions).filter(|(call, _)| self.is_legacy(*call))
    }

    /// Lists in brackets.
    pub(crate) fn lists(&self) -> impl Iterator<Item = Node<'a>> {
        self.all(Class::List)
    }

    /// Numbers and bools.
    pub(crate) fn literals(&self) -> impl Iterator<Item = Node<'a>> {
        self.all(Class::Literal)
    }

    /// Operators, conditionals, indexes, steps after another expression, and `for` expressions.
    pub(crate) fn operations(&self) -> impl Iterator<Item = Node<'a>> {
        self.all(Class::Operation)
    }
}
