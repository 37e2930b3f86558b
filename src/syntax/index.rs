//! What a document holds, found in one pass, so that no transform walks whole trees.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::FxBuildHasher;

use super::tree::NodeId;
use super::{Document, Item, Kind, Node};
use crate::text::spell::provider_of;

#[derive(Clone, Copy)]
pub(crate) enum Class {
    Item,
    String,
    Reference,
    Call,
    List,
    /// A number or a bool.
    Literal,
    /// An operator, a conditional, an index, steps after another expression, or a `for` expression.
    Operation,
}

/// The top-level blocks of each of these kinds have a list of their own. All others share one.
const COMMON_BLOCKS: [&str; 8] =
    ["variable", "resource", "output", "data", "module", "locals", "provider", "terraform"];

#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    classes: [Vec<NodeId>; Class::Operation as usize + 1],
    blocks: [Vec<NodeId>; COMMON_BLOCKS.len() + 1],
    /// A Bloom filter of the names of keys and functions. Most searches are for what a file lacks.
    names: Vec<u64>,
    /// The sorted hashes of resource types and their providers. Over thousands of files, a filter always errs.
    types: Vec<u64>,
    has_control: bool,
}

impl Index {
    pub(super) fn of(document: &Document) -> Self {
        let (nodes, root) = (document.tree.len(), document.root());
        let mut index = Self { names: vec![0; (nodes / 16).next_power_of_two()], ..Self::default() };
        for class in [Class::Item, Class::String, Class::Reference] {
            index.classes[class as usize].reserve(nodes / 3);
        }
        for node in document.nodes() {
            let class = match node.kind() {
                Kind::Name | Kind::Null | Kind::Object(_) | Kind::Parentheses(_) => continue,
                Kind::Item { .. } => {
                    let name = Item::at(node).name();
                    index.add_name(name);
                    if node.parent() == Some(root) {
                        index.blocks[list_of(name)].push(node.id());
                        if matches!(name, "resource" | "data") {
                            let type_name = Item::at(node).label(0);
                            index.types.extend([type_name, provider_of(type_name)].map(hash));
                        }
                    }
                    Class::Item
                }
                Kind::Call { name, .. } => {
                    index.add_name(node.source(name));
                    Class::Call
                }
                Kind::Template(..) => Class::String,
                Kind::Traversal { base: None, .. } => Class::Reference,
                Kind::List(_) => Class::List,
                Kind::Bool(_) | Kind::Number => Class::Literal,
                Kind::Control { .. } => {
                    index.has_control = true;
                    Class::Operation
                }
                _ => Class::Operation,
            };
            index.classes[class as usize].push(node.id());
        }
        index.types.sort_unstable();
        index.types.dedup();
        index
    }

    fn add_name(&mut self, name: &str) {
        let (word, bits) = self.place_of(name);
        self.names[word] |= bits;
    }

    #[inline]
    fn place_of(&self, name: &str) -> (usize, u64) {
        let hash = hash(name);
        ((hash >> 12) as usize & self.names.len().wrapping_sub(1), 1 << (hash & 63) | 1 << (hash >> 6 & 63))
    }
}

#[inline]
fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}

fn list_of(kind: &str) -> usize {
    COMMON_BLOCKS.iter().position(|common| *common == kind).unwrap_or(COMMON_BLOCKS.len())
}

impl Document {
    fn index(&self) -> &Index {
        &self.tree.index
    }

    /// False only if no key or function in the document has this name.
    #[inline]
    pub(crate) fn may_name(&self, name: &str) -> bool {
        let index = self.index();
        let (word, bits) = index.place_of(name);
        index.names.get(word).is_some_and(|word| word & bits == bits)
    }

    /// False only if no resource or data source in the document has this type, or a type of this provider.
    #[inline]
    pub(crate) fn may_declare(&self, name: &str) -> bool {
        self.index().types.binary_search(&hash(name)).is_ok()
    }

    /// Most files have no `for` and no `dynamic` block, which spares each reference a search.
    pub(crate) fn may_bind_names(&self) -> bool {
        self.index().has_control || self.may_name("dynamic")
    }

    /// All of the document.
    pub(crate) fn whole(&self) -> Stretch<'_> {
        Stretch { document: self, nodes: 0..self.tree.len() as u32 }
    }

    /// The document in order, cut after the first top-level item that makes `nodes` nodes.
    pub(crate) fn stretches(&self, nodes: usize) -> Vec<Stretch<'_>> {
        let (mut stretches, mut start) = (Vec::new(), 0);
        for end in self.items().map(|item| item.node.id().0 + 1).take_while(|_| self.tree.len() > nodes) {
            if (end - start) as usize >= nodes {
                stretches.push(Stretch { document: self, nodes: std::mem::replace(&mut start, end)..end });
            }
        }
        stretches.push(Stretch { document: self, nodes: start..self.tree.len() as u32 });
        stretches
    }
}

/// A run of whole top-level items of a document. The last one also has the root.
#[derive(Clone)]
pub(crate) struct Stretch<'a> {
    pub(crate) document: &'a Document,
    nodes: Range<u32>,
}

impl<'a> Stretch<'a> {
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Children come before their parents.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let document = self.document;
        self.nodes.clone().map(move |id| Node::new(document, NodeId(id)))
    }

    /// Inner nodes come before outer ones.
    pub(crate) fn all(&self, class: Class) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.among(&self.document.index().classes[class as usize])
    }

    /// Every argument, block and map entry.
    pub(crate) fn items(&self) -> impl Iterator<Item = Item<'a>> + use<'a> {
        self.all(Class::Item).map(Item::at)
    }

    /// The top-level blocks of one kind, such as `resource`.
    pub(crate) fn blocks(&self, kind: &'static str) -> impl Iterator<Item = Item<'a>> + use<'a> {
        let list = list_of(kind);
        let blocks = self.among(&self.document.index().blocks[list]).map(Item::at);
        blocks.filter(move |block| list < COMMON_BLOCKS.len() || block.name() == kind)
    }

    fn among(&self, ids: &'a [NodeId]) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let document = self.document;
        let ids = match self.len() == document.tree.len() {
            true => ids,
            false => {
                &ids[ids.partition_point(|id| id.0 < self.nodes.start)
                    ..ids.partition_point(|id| id.0 < self.nodes.end)]
            }
        };
        ids.iter().map(move |id| Node::new(document, *id))
    }
}
