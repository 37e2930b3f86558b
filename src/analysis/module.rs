//! What a module declares.

use std::cell::OnceCell;
use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::table::{Code, Rows, Table};
use super::{Estate, Folder, ModuleId, Referent};
use crate::Dialect;
use crate::schema::Mode;
use crate::syntax::{Document, Item, Node};
use crate::text::spell::provider_of;

/// The name of a resource or a data source within its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Address<'a> {
    pub(crate) mode: Mode,
    pub(crate) type_name: &'a str,
    pub(crate) name: &'a str,
}

impl<'a> Address<'a> {
    /// The address of a `resource` or `data` block.
    pub(crate) fn of(block: Item<'a>) -> Option<Self> {
        matches!(block.name(), "resource" | "data").then(|| Self::declared_by(block))
    }

    fn declared_by(block: Item<'a>) -> Self {
        let mode = if block.name() == "data" { Mode::Data } else { Mode::Managed };
        Self { mode, type_name: block.label(0), name: block.label(1) }
    }

    /// The provider that the type implies.
    pub(crate) fn provider(self) -> &'a str {
        provider_of(self.type_name)
    }

    pub(crate) fn is_remote_state(self) -> bool {
        self.type_name == "terraform_remote_state"
    }
}

impl std::fmt::Display for Address<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let prefix = if self.mode == Mode::Data { "data." } else { "" };
        write!(out, "{prefix}{}.{}", self.type_name, self.name)
    }
}

/// A top-level block, with the blocks of override files that merge into it.
#[derive(Clone, Debug)]
pub(crate) struct Declaration<'a> {
    pub(crate) block: Item<'a>,
    pub(crate) overrides: Vec<Item<'a>>,
}

impl<'a> Declaration<'a> {
    pub(crate) fn blocks(&self) -> impl DoubleEndedIterator<Item = Item<'a>> {
        std::iter::once(self.block).chain(self.overrides.iter().copied())
    }

    /// The argument or nested block with this name. The last override wins.
    pub(crate) fn get(&self, name: &str) -> Option<Item<'a>> {
        self.overrides.iter().rev().find_map(|block| block.get(name)).or_else(|| self.block.get(name))
    }

    /// The value of an argument, if it is a plain string.
    pub(crate) fn literal(&self, name: &str) -> Option<&'a str> {
        self.get(name)?.value.literal()
    }
}

pub(crate) struct Module<'a> {
    pub(crate) id: ModuleId,
    pub(crate) folder: &'a Folder,
    /// The configuration files.
    pub(crate) documents: Vec<&'a Document>,
    pub(crate) variables: Table<'a, &'a str, Declaration<'a>>,
    pub(crate) locals: Table<'a, &'a str, Item<'a>>,
    pub(crate) outputs: Table<'a, &'a str, Declaration<'a>>,
    pub(crate) resources: Table<'a, Address<'a>, Declaration<'a>>,
    /// The `module` blocks.
    pub(crate) calls: Table<'a, &'a str, Declaration<'a>>,
    /// The `provider` blocks, including those in override files.
    pub(crate) providers: Vec<Item<'a>>,
    /// The `terraform` blocks.
    pub(crate) settings: Vec<Item<'a>>,
    /// Each call to this module, as the calling module and the name of its `module` block.
    pub(crate) callers: Vec<(ModuleId, &'a str)>,
    /// Modules that read the same variable files share these.
    pub(crate) assignments: Rc<Assignments<'a>>,
    pub(super) references: OnceCell<FxHashMap<Referent<'a>, Vec<Node<'a>>>>,
    pub(super) wiring: OnceCell<super::providers::Wiring<'a>>,
    pub(super) versions: super::releases::VersionCache,
    pub(super) is_published: OnceCell<bool>,
    is_root: OnceCell<bool>,
}

impl<'a> Module<'a> {
    pub(crate) fn new(estate: &'a Estate, id: ModuleId) -> Self {
        Self::with_assignments(estate, id, assignments(estate, &estate.folders[id.0]))
    }

    /// Every module of `estate`, in order.
    pub(super) fn all(estate: &'a Estate) -> Vec<Self> {
        let mut by_files = FxHashMap::default();
        let mut modules = Vec::with_capacity(estate.folders.len());
        for (id, folder) in estate.folders.iter().enumerate() {
            let shared =
                by_files.entry(&folder.variable_files).or_insert_with(|| assignments(estate, folder));
            modules.push(Self::with_assignments(estate, ModuleId(id), Rc::clone(shared)));
        }
        modules
    }

    fn with_assignments(estate: &'a Estate, id: ModuleId, assignments: Rc<Assignments<'a>>) -> Self {
        let folder = &estate.folders[id.0];
        let code = Code { estate, folder };
        Self {
            id,
            folder,
            documents: code.documents().collect(),
            variables: Table::new(code, |code| by_label(code.blocks("variable"))),
            locals: Table::new(code, |code| {
                code.blocks("locals").flat_map(Item::items).map(|local| (local.name(), local)).collect()
            }),
            outputs: Table::new(code, |code| by_label(code.blocks("output"))),
            resources: Table::new(code, |code| {
                declarations(code.blocks("resource").chain(code.blocks("data")), Address::declared_by)
            }),
            calls: Table::new(code, |code| by_label(code.blocks("module"))),
            providers: code.blocks("provider").collect(),
            settings: code.blocks("terraform").collect(),
            callers: Vec::new(),
            assignments,
            references: OnceCell::new(),
            wiring: OnceCell::new(),
            versions: Default::default(),
            is_published: OnceCell::new(),
            is_root: OnceCell::new(),
        }
    }

    /// The module that a call runs, if it could be read.
    pub(crate) fn callee(&self, call: &Declaration<'a>) -> Option<ModuleId> {
        self.folder.sources.get(Folder::source_key(call.literal("source")?)).copied()
    }

    /// A cheap check, like [`Document::may_declare`], that avoids building a table when it is false.
    pub(crate) fn may_declare(&self, name: &str) -> bool {
        self.documents.iter().any(|document| document.may_declare(name))
    }

    /// The module's resources or data sources of one type.
    pub(crate) fn of_type(
        &self,
        mode: Mode,
        type_name: &'a str,
    ) -> impl Iterator<Item = (&Address<'a>, &Declaration<'a>)> {
        let first = Address { mode, type_name, name: "" };
        let from = self.may_declare(type_name).then(|| self.resources.skipping(|it| *it < first));
        from.into_iter().flatten().take_while(move |(it, _)| (it.mode, it.type_name) == (mode, type_name))
    }

    pub(crate) fn of_either_mode(
        &self,
        type_name: &'a str,
    ) -> impl Iterator<Item = (&Address<'a>, &Declaration<'a>)> {
        [Mode::Managed, Mode::Data].into_iter().flat_map(move |mode| self.of_type(mode, type_name))
    }

    /// The items with this name in the module's `terraform` blocks.
    pub(crate) fn setting(&self, name: &str) -> impl Iterator<Item = Item<'a>> {
        self.settings.iter().flat_map(move |block| block.all(name))
    }

    /// Whether the module was 0.11 code before the migration.
    pub(crate) fn was_legacy(&self) -> bool {
        self.folder.dialect == Dialect::Legacy
    }

    /// Whether the module has no known caller. It is then a root, or is published for others to call.
    pub(crate) fn is_uncalled(&self) -> bool {
        self.callers.is_empty() && self.folder.unread_callers.is_empty()
    }

    fn is_in_modules_folder(&self) -> bool {
        self.folder.path.iter().rev().take(3).skip(1).any(|name| name == "modules")
    }

    /// Whether the module is not treated as a root, but has a default `provider` block as roots do.
    pub(crate) fn may_be_root(&self) -> bool {
        let has_provider = || self.providers.iter().any(|provider| provider.get("alias").is_none());
        self.is_uncalled() && !self.is_root() && !self.is_in_modules_folder() && has_provider()
    }

    pub(crate) fn is_example(&self) -> bool {
        self.folder.path.iter().rev().take(2).any(|name| name == "examples" || name == "example")
    }

    /// Whether Terraform may run in this module, even if it does not look like a root.
    pub(crate) fn may_have_state(&self) -> bool {
        self.is_root() || self.is_uncalled() && !self.is_in_modules_folder()
    }

    /// Whether this is a root module. An uncalled module is one, unless it looks written for reuse.
    pub(crate) fn is_root(&self) -> bool {
        *self.is_root.get_or_init(|| {
            let has_state = self.folder.init_evidence.initialized
                || self.folder.is_run_by_unit
                || self.setting("backend").next().is_some();
            let configured = |provider: &Item<'_>| {
                provider.items().any(|item| !matches!(item.name(), "alias" | "version"))
            };
            let needs_input = || self.variables.values().any(|variable| variable.get("default").is_none());
            let has_interface = || !self.variables.is_empty() && !self.outputs.is_empty();
            let looks_standalone =
                || self.providers.iter().any(configured) || !needs_input() && !has_interface();
            let is_run_directly = has_state || !self.folder.variable_files.is_empty() || self.is_example();
            self.is_uncalled() && (is_run_directly || !self.is_in_modules_folder() && looks_standalone())
        })
    }
}

/// The assignments to each variable in a module's variable files, in load order.
type Assignments<'a> = FxHashMap<&'a str, Vec<Item<'a>>>;

fn assignments<'a>(estate: &'a Estate, folder: &Folder) -> Rc<Assignments<'a>> {
    let mut assignments = Assignments::default();
    for assignment in folder.variable_files.iter().flat_map(|file| estate.documents[file.0].items()) {
        assignments.entry(assignment.name()).or_default().push(assignment);
    }
    Rc::new(assignments)
}

fn by_label<'a>(blocks: impl Iterator<Item = Item<'a>>) -> Rows<&'a str, Declaration<'a>> {
    declarations(blocks, |block| block.label(0))
}

fn declarations<'a, K: Hash + Eq>(
    blocks: impl Iterator<Item = Item<'a>>,
    key: impl Fn(Item<'a>) -> K,
) -> Rows<K, Declaration<'a>> {
    let blocks: Vec<_> = blocks.collect();
    let mut table = Rows::with_capacity_and_hasher(blocks.len(), Default::default());
    for block in blocks {
        let declaration = table.entry(key(block)).or_insert(Declaration { block, overrides: Vec::new() });
        declaration.overrides.extend((declaration.block != block).then_some(block));
    }
    table
}
