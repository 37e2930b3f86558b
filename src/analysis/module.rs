//! What a module declares.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Estate, Folder, ModuleId, Target};
use crate::Dialect;
use crate::schema::Mode;
use crate::syntax::{Document, Item, Node};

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
        let mode = match block.name() {
            "resource" => Mode::Managed,
            "data" => Mode::Data,
            _ => return None,
        };
        Some(Self { mode, type_name: block.label(0), name: block.label(1) })
    }

    /// The provider that the type implies.
    pub(crate) fn provider(self) -> &'a str {
        self.type_name.split('_').next().unwrap_or_default()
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

    /// The item with this name that takes effect.
    pub(crate) fn get(&self, name: &str) -> Option<Item<'a>> {
        self.blocks().rev().find_map(|block| block.get(name))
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
    pub(crate) variables: BTreeMap<&'a str, Declaration<'a>>,
    pub(crate) locals: BTreeMap<&'a str, Item<'a>>,
    pub(crate) outputs: BTreeMap<&'a str, Declaration<'a>>,
    pub(crate) resources: BTreeMap<Address<'a>, Declaration<'a>>,
    /// The `module` blocks.
    pub(crate) calls: BTreeMap<&'a str, Declaration<'a>>,
    /// The `provider` blocks, those of override files too.
    pub(crate) providers: Vec<Item<'a>>,
    /// The `terraform` blocks.
    pub(crate) settings: Vec<Item<'a>>,
    /// The module and the name of each call to this one.
    pub(crate) callers: Vec<(ModuleId, &'a str)>,
    /// What the variable files give to each variable, in their order.
    pub(crate) assignments: FxHashMap<&'a str, Vec<Item<'a>>>,
    pub(super) references: OnceCell<FxHashMap<Target<'a>, Vec<Node<'a>>>>,
    pub(super) wiring: OnceCell<super::providers::Wiring<'a>>,
    pub(super) known: super::releases::Known,
    is_root: OnceCell<bool>,
}

impl<'a> Module<'a> {
    pub(super) fn new(estate: &'a Estate, id: ModuleId) -> Self {
        let folder = &estate.folders[id.0];
        let mut module = Self {
            id,
            folder,
            documents: folder.files.iter().map(|file| &estate.documents[file.0]).collect(),
            variables: BTreeMap::new(),
            locals: BTreeMap::new(),
            outputs: BTreeMap::new(),
            resources: BTreeMap::new(),
            calls: BTreeMap::new(),
            providers: Vec::new(),
            settings: Vec::new(),
            callers: Vec::new(),
            assignments: FxHashMap::default(),
            references: OnceCell::new(),
            wiring: OnceCell::new(),
            known: Default::default(),
            is_root: OnceCell::new(),
        };
        for block in folder.files.iter().flat_map(|file| estate.documents[file.0].items()) {
            module.declare(block);
        }
        for assignment in folder.variable_files.iter().flat_map(|file| estate.documents[file.0].items()) {
            module.assignments.entry(assignment.name()).or_default().push(assignment);
        }
        module
    }

    fn declare(&mut self, block: Item<'a>) {
        fn add<'a, K: Ord>(table: &mut BTreeMap<K, Declaration<'a>>, key: K, block: Item<'a>) {
            let declaration = table.entry(key).or_insert(Declaration { block, overrides: Vec::new() });
            if declaration.block != block {
                declaration.overrides.push(block);
            }
        }
        match block.name() {
            "variable" => add(&mut self.variables, block.label(0), block),
            "output" => add(&mut self.outputs, block.label(0), block),
            "module" => add(&mut self.calls, block.label(0), block),
            "locals" => self.locals.extend(block.items().map(|local| (local.name(), local))),
            "provider" => self.providers.push(block),
            "terraform" => self.settings.push(block),
            _ => Address::of(block).into_iter().for_each(|address| add(&mut self.resources, address, block)),
        }
    }

    /// The module that a call runs, if it could be read.
    pub(crate) fn callee(&self, call: &Declaration<'a>) -> Option<ModuleId> {
        self.folder.sources.get(Folder::source_key(call.literal("source")?)).copied()
    }

    /// The items of its `terraform` blocks that have this name.
    pub(crate) fn setting(&self, name: &str) -> impl Iterator<Item = Item<'a>> {
        self.settings.iter().flat_map(move |block| block.all(name))
    }

    /// It was read as 0.11 code.
    pub(crate) fn was_legacy(&self) -> bool {
        self.folder.dialect == Dialect::Legacy
    }

    /// No module is known to call it: it is a root, or a module that is published for others.
    pub(crate) fn is_uncalled(&self) -> bool {
        self.callers.is_empty() && !self.folder.has_unread_caller
    }

    /// Terraform runs in it. An uncalled module counts unless it looks made to be called.
    pub(crate) fn is_root(&self) -> bool {
        *self.is_root.get_or_init(|| {
            let has_state = self.folder.signs.initialized || self.setting("backend").next().is_some();
            let configured = |provider: &Item<'_>| {
                provider.items().any(|item| !matches!(item.name(), "alias" | "version"))
            };
            let in_library = self.folder.path.iter().rev().take(3).skip(1).any(|name| name == "modules");
            let is_example =
                self.folder.path.iter().rev().take(2).any(|name| name == "examples" || name == "example");
            let needs_input = || self.variables.values().any(|variable| variable.get("default").is_none());
            let has_interface = || !self.variables.is_empty() && !self.outputs.is_empty();
            self.is_uncalled()
                && (has_state
                    || !self.folder.variable_files.is_empty()
                    || is_example
                    || !in_library
                        && (self.providers.iter().any(configured) || !needs_input() && !has_interface()))
        })
    }
}
