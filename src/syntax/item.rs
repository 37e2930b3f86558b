//! Handles to arguments, blocks and the entries of maps.

use super::tree::NodeId;
use super::{Kind, Node};
use crate::text::Span;

/// An argument, a block, or an entry of a map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) value: Node<'a>,
}

impl<'a> Item<'a> {
    /// Wraps `node`, which must be an item. An item's value is always the node stored just before it.
    pub(super) fn at(node: Node<'a>) -> Self {
        Self { node, value: node.at(NodeId(node.id().0.saturating_sub(1))) }
    }

    #[inline]
    fn keys(self) -> &'a [NodeId] {
        self.node.document().tree.keys(self.node.id())
    }

    pub(crate) fn key(self) -> Node<'a> {
        self.node.at(self.keys()[0])
    }

    /// The span of the `=` or `:`; `None` for block syntax.
    pub(crate) fn equals(self) -> Option<Span> {
        if let Kind::Item { equals, .. } = self.node.kind() { equals } else { None }
    }

    /// The text of the item's key; empty if the key is computed.
    #[inline]
    pub(crate) fn name(self) -> &'a str {
        let key = self.key();
        if let Kind::Name = key.kind() { key.text() } else { key.literal().unwrap_or_default() }
    }

    #[inline]
    fn is_named(self, name: &str) -> bool {
        // Comparing lengths first is faster. Quotes and escapes can only make a key longer than its name.
        let key = self.key();
        let fits = if matches!(key.kind(), Kind::Name) {
            key.span().len() == name.len()
        } else {
            key.span().len() >= name.len()
        };
        fits && self.name() == name
    }

    /// The labels of a block, which are its keys after the first.
    pub(crate) fn labels(self) -> impl ExactSizeIterator<Item = Node<'a>> + DoubleEndedIterator {
        self.keys()[1..].iter().map(move |id| self.node.at(*id))
    }

    /// The text of the label at `index`, counted from 0; empty if there is no such label.
    pub(crate) fn label(self, index: usize) -> &'a str {
        self.labels().nth(index).and_then(Node::literal).unwrap_or_default()
    }

    /// The items in this item's body.
    pub(crate) fn items(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.value.items()
    }

    /// The items with this name in this item's body.
    #[inline]
    pub(crate) fn all(self, name: &str) -> impl DoubleEndedIterator<Item = Self> {
        let items = if self.node.document().may_name(name) { self.value.item_ids() } else { &[] };
        items.iter().map(move |id| Self::at(self.node.at(*id))).filter(move |item| item.is_named(name))
    }

    /// The last item with this name in this item's body.
    pub(crate) fn get(self, name: &str) -> Option<Self> {
        self.all(name).next_back()
    }

    /// The item whose value contains this item.
    pub(crate) fn parent(self) -> Option<Self> {
        self.node.parent()?.enclosing_item()
    }
}

impl PartialEq for Item<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl Eq for Item<'_> {}
