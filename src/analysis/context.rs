//! Answers the questions that transforms ask about an estate. A context is valid until the next edit, and
//! computes each answer on first use.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::remote_states::Link;
use super::role::Roles;
use super::values::Memo;
use super::{Disk, Estate, Module, ModuleId, Slice};
use crate::Options;
use crate::schema::Schemas;
use crate::syntax::{Document, FileKind, Item, Language, Node};
use crate::system::escape;

pub(crate) struct Context<'a> {
    pub(crate) estate: &'a Estate,
    pub(crate) options: &'a Options,
    pub(crate) schemas: &'a Schemas,
    pub(crate) disk: &'a dyn Disk,
    modules: Vec<Module<'a>>,
    /// The modules that each document belongs to.
    owners: Vec<Vec<ModuleId>>,
    /// For each document, whether all the modules that it belongs to keep 0.11's values.
    keeps_legacy_values: Vec<OnceCell<bool>>,
    slices: OnceCell<Vec<Slice<'a>>>,
    pub(super) roles: Vec<OnceCell<Roles<'a>>>,
    pub(super) digits: OnceCell<FxHashSet<Node<'a>>>,
    pub(super) has_secrets: OnceCell<bool>,
    /// The producers of each `terraform_remote_state` block whose outputs were asked for.
    pub(super) links: RefCell<FxHashMap<Node<'a>, Rc<Link>>>,
    pub(super) memo: Memo<'a>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        estate: &'a Estate,
        options: &'a Options,
        schemas: &'a Schemas,
        disk: &'a dyn Disk,
    ) -> Self {
        let mut modules = Module::all(estate);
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
            keeps_legacy_values: vec![OnceCell::new(); estate.documents.len()],
            slices: OnceCell::new(),
            roles: estate.documents.iter().map(|_| OnceCell::new()).collect(),
            digits: OnceCell::new(),
            has_secrets: OnceCell::new(),
            links: RefCell::default(),
            memo: Memo::default(),
        }
    }

    pub(crate) fn module(&self, id: ModuleId) -> &Module<'a> {
        &self.modules[id.0]
    }

    /// Every module, including those that are read but not migrated.
    pub(crate) fn all_modules(&self) -> &[Module<'a>] {
        &self.modules
    }

    /// The modules that are being migrated.
    pub(crate) fn modules(&self) -> impl Iterator<Item = &Module<'a>> {
        self.modules.iter().filter(|module| module.folder.writable)
    }

    /// The modules that contain `node`: several if its file is symlinked, none if it is a template.
    pub(crate) fn modules_of(&self, node: Node<'_>) -> impl Iterator<Item = &Module<'a>> + Clone {
        self.owners[node.document().id.0].iter().map(|id| self.module(*id))
    }

    /// A folder as a message names it.
    pub(crate) fn shown_folder(&self, folder: &Path) -> String {
        match escape::slashed(&self.disk.display(folder)) {
            path if path == "." => "this folder".to_owned(),
            path => format!("`{path}`"),
        }
    }

    /// The documents that are being migrated, apart from Terragrunt's settings.
    pub(crate) fn documents(&self) -> impl Iterator<Item = &'a Document> + use<'a> {
        self.estate.documents.iter().filter(|it| it.writable && it.kind != FileKind::Terragrunt)
    }

    /// Whether `node` still has the meaning that 0.11 gives it.
    pub(crate) fn is_legacy(&self, node: Node<'_>) -> bool {
        let in_all_modules =
            || self.modules_of(node).all(|module| module.folder.dialect.keeps_legacy_values(self.options));
        node.document().language == Language::Legacy
            && *self.keeps_legacy_values[node.document().id.0].get_or_init(in_all_modules)
            && !node.document().is_modern_at(node.span())
    }

    /// The documents that are being migrated, in order, split into [`Slice`]s.
    pub(crate) fn slices(&self) -> std::slice::Iter<'_, Slice<'a>> {
        self.slices.get_or_init(|| Slice::all_of(self.estate)).iter()
    }

    /// The top-level blocks of one kind, such as `resource`.
    pub(crate) fn blocks(&self, kind: &'static str) -> impl Iterator<Item = Item<'a>> {
        self.slices().flat_map(move |slice| slice.blocks(kind))
    }
}
