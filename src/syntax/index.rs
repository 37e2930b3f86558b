//! Lists a document's nodes by class in one pass, so that transforms need not walk the whole tree.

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
    /// An operator, a conditional, an index, an attribute of another expression, or a `for` expression.
    Operation,
}

/// The top-level block types that the index lists separately. All other types share one list.
const COMMON_BLOCKS: [&str; 8] =
    ["variable", "resource", "output", "data", "module", "locals", "provider", "terraform"];

#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    classes: [Vec<NodeId>; Class::Operation as usize + 1],
    blocks: [Vec<NodeId>; COMMON_BLOCKS.len() + 1],
    /// A Bloom filter of key and function names. Most searches are for a name that the file does not have.
    names: Vec<u64>,
    /// The sorted hashes of resource types and their providers. A Bloom filter would give false positives in
    /// any search over thousands of files.
    types: Vec<u64>,
    /// Whether the file has a `for` or a `dynamic` block.
    binds_names: bool,
}

impl Index {
    pub(super) fn of(document: &Document) -> Self {
        let nodes = document.tree.len();
        let root = document.root();
        let mut index = Self { names: vec![0; (nodes / 16).next_power_of_two()], ..Self::default() };
        for class in [Class::Item, Class::String, Class::Reference] {
            index.classes[class as usize].reserve(nodes / 3 + 4);
        }
        for node in document.nodes() {
            let class = match node.kind() {
                Kind::Name | Kind::Null | Kind::Object(_) | Kind::Parentheses(_) => continue,
                Kind::Item { .. } => {
                    let name = Item::at(node).name();
                    index.add_name(name);
                    index.binds_names |= name == "dynamic";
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
                    index.binds_names = true;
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
        let (word, bits) = self.filter_bits(name);
        self.names[word] |= bits;
    }

    #[inline]
    fn filter_bits(&self, name: &str) -> (usize, u64) {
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

    /// Whether a key or a function may have this name. False positives are possible, false negatives are not.
    #[inline]
    pub(crate) fn may_name(&self, name: &str) -> bool {
        let index = self.index();
        let (word, bits) = index.filter_bits(name);
        index.names.get(word).is_some_and(|word| word & bits == bits)
    }

    /// Whether a resource or data source may have this type or provider. False positives are possible.
    #[inline]
    pub(crate) fn may_declare(&self, name: &str) -> bool {
        self.index().types.binary_search(&hash(name)).is_ok()
    }

    /// Whether the file may have a `for` or a `dynamic` block. If not, no reference can name an iterator.
    pub(crate) fn may_bind_names(&self) -> bool {
        self.index().binds_names
    }

    /// The whole document as one stretch.
    pub(crate) fn whole(&self) -> Stretch<'_> {
        Stretch { document: self, nodes: 0..self.tree.len() as u32 }
    }

    /// Splits the document between top-level items. Each stretch but the last has at least `nodes` nodes.
    pub(crate) fn stretches(&self, nodes: usize) -> Vec<Stretch<'_>> {
        let mut stretches = Vec::new();
        let mut start = 0;
        for end in self.items().map(|item| item.node.id().0 + 1).take_while(|_| self.tree.len() > nodes) {
            if (end - start) as usize >= nodes {
                stretches.push(Stretch { document: self, nodes: start..end });
                start = end;
            }
        }
        stretches.push(Stretch { document: self, nodes: start..self.tree.len() as u32 });
        stretches
    }
}

/// Consecutive top-level items of a document. The document's last stretch also holds the root node.
#[derive(Clone)]
pub(crate) struct Stretch<'a> {
    pub(crate) document: &'a Document,
    nodes: Range<u32>,
}

impl<'a> Stretch<'a> {
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Every node, children before their parents.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let document = self.document;
        self.nodes.clone().map(move |id| Node::new(document, NodeId(id)))
    }

    /// The nodes of one class, children before their parents.
    pub(crate) fn all(&self, class: Class) -> impl ExactSizeIterator<Item = Node<'a>> + use<'a> {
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

    fn among(&self, mut ids: &'a [NodeId]) -> impl ExactSizeIterator<Item = Node<'a>> + use<'a> {
        let document = self.document;
        if self.len() != document.tree.len() {
            let start = ids.partition_point(|id| id.0 < self.nodes.start);
            ids = &ids[start..ids.partition_point(|id| id.0 < self.nodes.end)];
        }
        ids.iter().map(move |id| Node::new(document, *id))
    }
}
