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
        self.bare_key().map_or_else(|| self.quoted_name(), |key| self.node.source(key))
    }

    #[inline]
    fn bare_key(self) -> Option<Span> {
        self.node.document().tree.bare_key(self.node.id())
    }

    #[cold]
    fn quoted_name(self) -> &'a str {
        self.key().literal().unwrap_or_default()
    }

    #[inline]
    fn is_named(self, name: &str) -> bool {
        // Most keys differ in length, which is known without reading the text.
        self.bare_key().is_none_or(|key| key.len() == name.len()) && self.name() == name
    }

    /// The labels of a block, which are its keys after the first.
    pub(crate) fn labels(self) -> impl ExactSizeIterator<Item = Node<'a>> + DoubleEndedIterator {
        self.keys()[1..].iter().map(move |id| self.node.at(*id))
    }

    /// The text of the label at `index`, counted from 0; empty if there is no such label.
    pub(crate) fn label(self, index: usize) -> &'a str {
        self.keys().get(index + 1).and_then(|id| self.node.at(*id).literal()).unwrap_or_default()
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
