//! Follows values from the outputs of one root to the roots that read them through `terraform_remote_state`.
//!
//! Such roots are usually in separate estates, and joining them would put a whole repository on one thread.
//! So the outputs are evaluated before the migration, and every estate gets the result as [`RemoteStates`].

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::values::{StoredValue, Value};
use super::{Address, Context, Module, Reference, Slice};
use crate::syntax::{Item, Node};
use crate::terraform::backend_arguments::current_name;
use crate::terraform::state_index::{StateIndex, StateRead};
use crate::terraform::state_location::StateLocation;

/// The names of the outputs that remote states read. A root's output counts as read if its name is here,
/// whichever state that remote state is for, so this holds even where the code does not locate a state.
#[derive(Debug, Default)]
pub(crate) struct OutputsRead {
    pub(crate) names: FxHashSet<String>,
    /// Some code passes all the outputs of a remote state on at once.
    pub(crate) all: bool,
}

/// A root with outputs that a remote state reads.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Producer {
    pub(crate) path: PathBuf,
    /// The type of its `backend` block, if it has one.
    backend: Option<String>,
    states: Vec<StateLocation>,
    outputs: BTreeMap<String, StoredValue>,
}

/// A 0.11 root that reads remote states, and that this run does not migrate.
#[derive(Clone, Debug)]
pub(crate) struct LegacyReader {
    pub(crate) path: PathBuf,
    pub(crate) reads: Vec<StateRead>,
}

/// What all estates of a migration know about each other's outputs.
#[derive(Debug, Default)]
pub(crate) struct RemoteStates {
    pub(crate) read: Arc<OutputsRead>,
    producers: Vec<Producer>,
    index: StateIndex,
    /// The producers with an output that [is read differently](StoredValue::is_read_differently) in 1.x.
    worth_a_guess: Vec<usize>,
    has_decomposed_text: bool,
    /// For a producer's folder, the folder of a [`LegacyReader`] that reads its state.
    legacy_readers: BTreeMap<PathBuf, PathBuf>,
}

/// The producers of one `terraform_remote_state` block.
pub(crate) struct Link {
    pub(crate) read: StateRead,
    producers: Vec<usize>,
    /// No root is known to write the state. The producers are those that the code does not rule out.
    is_guess: bool,
}

impl Producer {
    /// Whether this may be the root that `read` means, although their locations do not show it.
    fn may_write(&self, read: &StateRead) -> bool {
        let is_local = read.backend.as_deref() == Some("local");
        match &self.backend {
            // A wrapper such as Terragrunt may add the backend.
            None => !is_local || read.locations.is_empty(),
            Some(backend) => {
                read.backend.as_ref().is_none_or(|other| other == backend)
                    && (self.states.is_empty() || read.locations.is_empty())
            }
        }
    }
}

impl RemoteStates {
    pub(crate) fn new(read: Arc<OutputsRead>, producers: Vec<Producer>) -> Self {
        let mut index = StateIndex::default();
        let mut worth_a_guess = Vec::new();
        for (id, producer) in producers.iter().enumerate() {
            producer.states.iter().for_each(|state| index.add(id, state));
            if producer.outputs.values().any(StoredValue::is_read_differently) {
                worth_a_guess.push(id);
            }
        }
        let has_decomposed_text =
            producers.iter().flat_map(|it| it.outputs.values()).any(|it| it.is_decomposed);
        Self { read, producers, index, worth_a_guess, has_decomposed_text, legacy_readers: BTreeMap::new() }
    }

    pub(crate) fn add_legacy_reader(&mut self, reader: &LegacyReader) {
        for id in reader.reads.iter().flat_map(|read| self.index.writers(read)) {
            self.legacy_readers.entry(self.producers[id].path.clone()).or_insert_with(|| reader.path.clone());
        }
    }

    /// A 0.11 root that this run does not migrate, and that reads the state of the root in `folder`.
    pub(crate) fn legacy_reader_of(&self, folder: &Path) -> Option<&PathBuf> {
        self.legacy_readers.get(folder)
    }

    /// Whether a producer is known to write the state.
    pub(crate) fn has_writer(&self, read: &StateRead) -> bool {
        !self.index.writers(read).is_empty()
    }

    /// The producers whose outputs a reader of that state is given.
    pub(crate) fn producers_of(&self, read: &StateRead) -> Vec<&Producer> {
        self.link(read.clone()).producers.iter().map(|id| &self.producers[*id]).collect()
    }

    fn link(&self, read: StateRead) -> Link {
        let mut producers = Vec::from_iter(self.index.writers(&read));
        let is_guess = producers.is_empty();
        if is_guess {
            producers.extend(self.worth_a_guess.iter().filter(|id| self.producers[**id].may_write(&read)));
        }
        Link { read, producers, is_guess }
    }

    /// The output `name` in each linked producer. A guess may be wrong, so it is used only where it matters.
    fn outputs(&self, link: &Link, name: &str) -> Vec<(&Producer, &StoredValue)> {
        let mut outputs = Vec::new();
        for producer in link.producers.iter().map(|id| &self.producers[*id]) {
            let output = producer.outputs.get(name).filter(|it| !link.is_guess || it.is_read_differently());
            outputs.extend(output.map(|output| (producer, output)));
        }
        outputs
    }
}

impl<'a> Context<'a> {
    /// Whether a remote state may read the output `name` of a root.
    pub(crate) fn is_read_remotely(&self, name: &str) -> bool {
        let read = &self.estate.remote_states.read;
        read.all || read.names.contains(name)
    }

    /// Whether `node` is in an output of a root, and a remote state may read that output.
    pub(crate) fn is_in_output_read_remotely(&self, node: Node<'a>) -> bool {
        let output = node.top_item().filter(|top| top.name() == "output");
        output.is_some_and(|output| self.is_read_remotely(output.label(0)))
            && self.modules_of(node).any(Module::may_have_state)
    }

    /// `root`, with the values of those of its outputs that are read.
    pub(crate) fn producer(&self, root: &Module<'a>) -> Producer {
        let mut outputs = BTreeMap::new();
        for (name, output) in root.outputs.iter().filter(|(name, _)| self.is_read_remotely(name)) {
            if let Some(item) = output.get("value").filter(|item| item.labels().len() == 0) {
                outputs.insert((*name).to_owned(), StoredValue::of(self, item.value));
            }
        }
        Producer {
            path: root.folder.path.clone(),
            backend: root.setting("backend").last().map(|block| current_name(block.label(0)).to_owned()),
            states: self.own_states(root),
            outputs,
        }
    }

    /// The output `name` of the remote state with this block, if a root in the repository shows its value.
    pub(crate) fn remote_output(&self, block: Item<'a>, name: &str) -> Option<Value<'a>> {
        let outputs = self.estate.remote_states.outputs(&*self.legacy_link(block)?, name);
        (!outputs.is_empty()).then(|| Value::union(outputs.into_iter().map(|(_, output)| output.value())))
    }

    /// The roots that [`Self::remote_output`] took that output from without knowing that they write the state.
    pub(crate) fn guessed_producers(&self, block: Item<'a>, name: &str) -> BTreeSet<&'a PathBuf> {
        let Some(link) = self.legacy_link(block).filter(|link| link.is_guess) else { return BTreeSet::new() };
        let outputs = self.estate.remote_states.outputs(&link, name);
        outputs.into_iter().map(|(producer, _)| &producer.path).collect()
    }

    /// The references in `slice`, which is 1.x code, to outputs that hold text which is not in normal form C.
    pub(crate) fn decomposed_outputs(&self, slice: &Slice<'a>) -> Vec<Node<'a>> {
        let states = &self.estate.remote_states;
        let is_decomposed = |reference: &Reference<'a>| {
            let block = self.resource(reference)?.block;
            let link = Address::of(block)?.is_remote_state().then(|| self.link(block))??;
            let [_outputs, name, ..] = reference.attribute_steps() else { return None };
            Some(states.outputs(&link, reference.name(name)).iter().any(|(_, output)| output.is_decomposed))
        };
        if !states.has_decomposed_text {
            return Vec::new();
        }
        slice.references().filter(|it| is_decomposed(it) == Some(true)).map(|it| it.node).collect()
    }

    /// The remote states that the values computed so far depend on.
    pub(crate) fn states_consulted(&self) -> Vec<StateRead> {
        self.links.borrow().values().map(|link| link.read.clone()).collect()
    }

    /// `None` in 1.x code, whose values need no rewrite.
    fn legacy_link(&self, block: Item<'a>) -> Option<Rc<Link>> {
        self.is_legacy(block.node).then(|| self.link(block))?
    }

    fn link(&self, block: Item<'a>) -> Option<Rc<Link>> {
        if let Some(known) = self.links.borrow().get(&block.node) {
            return Some(known.clone());
        }
        let source = self.enclosing_resource(block.node)?;
        let mut read = StateRead::default();
        for module in self.modules_of(block.node) {
            for root in self.uncalled_ancestors(module) {
                let from_root = self.state_read(source, root, module);
                read.backend = from_root.backend;
                let is_new = |location: &StateLocation| !read.locations.contains(location);
                let new: Vec<_> = from_root.locations.into_iter().filter(is_new).collect();
                read.locations.extend(new);
            }
        }
        let link = Rc::new(self.estate.remote_states.link(read));
        self.links.borrow_mut().insert(block.node, link.clone());
        Some(link)
    }
}
