//! One snapshot of an estate, with all that transforms ask about it. Answers are worked out on demand.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::legacy::Use;
use super::role::Roles;
use super::values::Memo;
use super::{Disk, Estate, Module, ModuleId, Reference};
use crate::Options;
use crate::schema::Schemas;
use crate::syntax::{Document, Item, Kind, Language, Node};

pub(crate) struct Context<'a> {
    pub(crate) estate: &'a Estate,
    pub(crate) options: &'a Options,
    pub(crate) schemas: &'a Schemas,
    pub(crate) disk: &'a dyn Disk,
    modules: Vec<Module<'a>>,
    /// The modules that each document belongs to.
    owners: Vec<Vec<ModuleId>>,
    index: OnceCell<Index<'a>>,
    pub(super) roles: Vec<OnceCell<Roles<'a>>>,
    pub(super) uses: OnceCell<Vec<Use<'a>>>,
    pub(super) digits: OnceCell<FxHashSet<Node<'a>>>,
    pub(super) has_secrets: OnceCell<bool>,
    pub(super) memo: Memo<'a>,
}

/// The nodes of the writable documents by kind, so that no transform walks whole trees.
#[derive(Default)]
struct Index<'a> {
    items: Vec<Item<'a>>,
    strings: Vec<Node<'a>>,
    references: Vec<Reference<'a>>,
    calls: Vec<Node<'a>>,
    lists: Vec<Node<'a>>,
    literals: Vec<Node<'a>>,
    operations: Vec<Node<'a>>,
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
            index: OnceCell::new(),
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

    fn index(&self) -> &Index<'a> {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for node in self.documents().flat_map(Document::nodes) {
                match node.kind() {
                    Kind::Item { .. } => index.items.extend(node.as_item()),
                    Kind::Template(..) => index.strings.push(node),
                    Kind::Traversal { base: None, .. } => index.references.extend(Reference::of(node)),
                    Kind::Call { .. } => index.calls.push(node),
                    Kind::List(_) => index.lists.push(node),
                    Kind::Bool(_) | Kind::Number => index.literals.push(node),
                    Kind::Name | Kind::Null | Kind::Object(_) | Kind::Parentheses(_) => {}
                    _ => index.operations.push(node),
                }
            }
            index
        })
    }

    /// Every argument, block and map entry. Like the lists below, it has inner nodes before outer ones.
    pub(crate) fn items(&self) -> impl Iterator<Item = Item<'a>> {
        self.index().items.iter().copied()
    }

    /// The top-level blocks of one kind, such as `resource`.
    pub(crate) fn blocks(&self, kind: &'static str) -> impl Iterator<Item = Item<'a>> {
        let configuration =
            self.documents().filter(|document| document.kind == crate::syntax::FileKind::Configuration);
        configuration.flat_map(Document::items).filter(move |block| block.name() == kind)
    }

    /// Quoted strings and heredocs, keys and labels among them.
    pub(crate) fn strings(&self) -> impl Iterator<Item = Node<'a>> {
        self.index().strings.iter().copied()
    }

    pub(crate) fn references(&self) -> impl Iterator<Item = Reference<'a>> {
        self.index().references.iter().copied()
    }

    /// The calls to any of `functions`, each with its arguments.
    pub(crate) fn calls(&self, functions: &[&str]) -> impl Iterator<Item = (Node<'a>, Vec<Node<'a>>)> {
        let calls = self
            .index()
            .calls
            .iter()
            .filter(|call| call.function().is_some_and(|name| functions.contains(&name)));
        calls.map(|call| (*call, call.children()))
    }

    /// As [`Context::calls`], but only in code that has its 0.11 meaning.
    pub(crate) fn legacy_calls(&self, functions: &[&str]) -> impl Iterator<Item = (Node<'a>, Vec<Node<'a>>)> {
        self.calls(functions).filter(|(call, _)| self.is_legacy(*call))
    }

    /// Lists in brackets.
    pub(crate) fn lists(&self) -> impl Iterator<Item = Node<'a>> {
        self.index().lists.iter().copied()
    }

    /// Numbers and bools.
    pub(crate) fn literals(&self) -> impl Iterator<Item = Node<'a>> {
        self.index().literals.iter().copied()
    }

    /// Operators, conditionals, indexes, steps after another expression, and `for` expressions.
    pub(crate) fn operations(&self) -> impl Iterator<Item = Node<'a>> {
        self.index().operations.iter().copied()
    }
}
