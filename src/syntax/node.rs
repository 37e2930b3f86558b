//! Handles to the nodes of a document's tree.

use std::hash::{Hash, Hasher};

use smallvec::{SmallVec, smallvec};

use super::tree::NodeId;
use super::{BinaryOperator, Document, Item, Kind, Part, Quoting, Step, Text, comments};
use crate::text::Span;

/// A list of nodes that is usually short, such as the arguments of a call.
pub(crate) type Nodes<'a> = SmallVec<[Node<'a>; 3]>;

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    document: &'a Document,
    id: NodeId,
}

impl<'a> Node<'a> {
    pub(super) fn new(document: &'a Document, id: NodeId) -> Self {
        Self { document, id }
    }

    /// Another node of the same tree.
    pub(crate) fn at(self, id: NodeId) -> Self {
        Self { id, ..self }
    }

    pub(crate) fn id(self) -> NodeId {
        self.id
    }

    /// The node's index, for tables that have one row for each node of the tree.
    pub(crate) fn index(self) -> usize {
        self.id.0 as usize
    }

    pub(crate) fn document(self) -> &'a Document {
        self.document
    }

    #[inline(always)]
    pub(crate) fn kind(self) -> Kind<'a> {
        self.document.tree.kind(self.id)
    }

    pub(crate) fn span(self) -> Span {
        self.document.tree.span(self.id)
    }

    /// The node's source text.
    pub(crate) fn text(self) -> &'a str {
        self.source(self.span())
    }

    /// The source text at `span`, anywhere in the node's file.
    pub(crate) fn source(self, span: Span) -> &'a str {
        span.of(&self.document.text)
    }

    pub(crate) fn parent(self) -> Option<Self> {
        self.document.tree.parent(self.id).map(|id| self.at(id))
    }

    /// The node itself, then its parent, and so on.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub(crate) fn children(self) -> Nodes<'a> {
        let mut children = Nodes::new();
        self.kind().for_each_child(|id| children.push(self.at(id)));
        children
    }

    /// The node and all its descendants, children before their parents.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        let mut first = self.id;
        loop {
            let mut lowest = first;
            self.at(first).kind().for_each_child(|id| lowest = lowest.min(id));
            if lowest == first {
                return (first.0..=self.id.0).map(move |id| self.at(NodeId(id)));
            }
            first = lowest;
        }
    }

    /// The comments inside the node.
    pub(crate) fn comments(self) -> Vec<Span> {
        if !self.text().contains(['#', '/']) {
            return Vec::new();
        }
        let texts = self.descendants().filter(|node| matches!(node.kind(), Kind::Template(..)));
        let mut strings: Vec<Span> = texts.flat_map(Self::texts).map(|(span, _)| span).collect();
        strings.sort();
        strings.push(Span::at(self.span().end()));
        let mut last = Span::at(self.span().start());
        let gaps = strings.into_iter().map(|next| std::mem::replace(&mut last, next).until(next));
        gaps.flat_map(|gap| comments(&self.document.text, gap)).collect()
    }

    /// The expression inside any parentheses and `"${ }"` wrappers.
    pub(crate) fn peel(self) -> Self {
        match self.kind() {
            Kind::Parentheses(inner) => self.at(inner).peel(),
            _ => self.lone_interpolation().map_or(self, Self::peel),
        }
    }

    /// The expression together with any parentheses and `"${ }"` wrappers around it.
    pub(crate) fn with_wrappers(self) -> Self {
        let wraps = |parent: &Self| {
            matches!(parent.kind(), Kind::Parentheses(_)) || parent.lone_interpolation().is_some()
        };
        self.parent().filter(wraps).map_or(self, Self::with_wrappers)
    }

    /// The conditional that has this expression as a branch.
    pub(crate) fn branch_of(self) -> Option<Self> {
        let branch = self.with_wrappers();
        branch.parent().filter(
            |outer| matches!(outer.kind(), Kind::Conditional(condition, ..) if condition != branch.id),
        )
    }

    /// The value of a string without interpolations, or the text of a bare name.
    #[inline]
    pub(crate) fn literal(self) -> Option<&'a str> {
        self.document.tree.literal(self.id, &self.document.text)
    }

    pub(crate) fn parts(self) -> &'a [Part] {
        if let Kind::Template(_, parts) = self.kind() { parts } else { &[] }
    }

    /// The value of a piece of this string's literal text, with its escapes decoded.
    pub(crate) fn meaning(self, text: &Text) -> &'a str {
        self.document.tree.meaning(*text, &self.document.text)
    }

    /// The span and the value of each run of literal text in a string.
    pub(crate) fn texts(self) -> impl Iterator<Item = (Span, &'a str)> {
        self.parts().iter().filter_map(move |part| match part {
            Part::Text(text) => Some((text.span, self.meaning(text))),
            _ => None,
        })
    }

    /// The items of an object; none for any other node.
    pub(crate) fn items(self) -> impl DoubleEndedIterator<Item = Item<'a>> + Clone {
        self.item_ids().iter().map(move |id| Item::at(self.at(*id)))
    }

    #[inline]
    pub(super) fn item_ids(self) -> &'a [NodeId] {
        if let Kind::Object(ids) = self.kind() { ids } else { &[] }
    }

    #[inline]
    pub(crate) fn as_item(self) -> Option<Item<'a>> {
        self.document.tree.is_item(self.id).then(|| Item::at(self))
    }

    /// The innermost item that contains the node, or the node itself if it is an item.
    pub(crate) fn enclosing_item(self) -> Option<Item<'a>> {
        self.ancestors().find_map(Self::as_item)
    }

    /// The top-level item that contains the node, or the node itself if it is one.
    pub(crate) fn top_item(self) -> Option<Item<'a>> {
        self.ancestors().filter_map(Self::as_item).last()
    }

    pub(crate) fn is_object(self) -> bool {
        matches!(self.kind(), Kind::Object(_))
    }

    /// The elements of a list in brackets.
    pub(crate) fn as_list(self) -> Option<Nodes<'a>> {
        matches!(self.kind(), Kind::List(_)).then(|| self.children())
    }

    /// The elements of a list in brackets, or else this node alone.
    pub(crate) fn elements_or_self(self) -> Nodes<'a> {
        self.as_list().unwrap_or_else(|| smallvec![self])
    }

    /// The name of the function, if this is a call.
    pub(crate) fn function(self) -> Option<&'a str> {
        if let Kind::Call { name, .. } = self.kind() { Some(self.source(name)) } else { None }
    }

    /// The arguments, if this is a call to `function`.
    pub(crate) fn call_to(self, function: &str) -> Option<Nodes<'a>> {
        (self.function() == Some(function)).then(|| self.children())
    }

    /// The path argument, if this is a call to a function that reads a file.
    pub(crate) fn path_read(self) -> Option<Self> {
        let reads = |name: &&str| name.starts_with("file") && !matches!(*name, "fileexists" | "fileset");
        self.function().filter(reads).and_then(|_| self.children().first().copied())
    }

    /// The index expression, `lookup` or `element` call that reads one member of this collection.
    pub(crate) fn member_read(self) -> Option<Self> {
        let collection = self.with_wrappers();
        let parent = collection.parent()?;
        let picks = matches!(parent.kind(), Kind::Index { .. })
            || matches!(parent.function(), Some("lookup" | "element"));
        (picks && parent.children().first() == Some(&collection)).then_some(parent)
    }

    /// Whether `try` or `can` catches an error in this node. If so, fixing the error would change the result.
    pub(crate) fn error_is_caught(self) -> bool {
        self.ancestors().zip(self.ancestors().skip(1)).any(|(inner, outer)| match outer.function() {
            Some("can") => true,
            Some("try") => outer.children().last() != Some(&inner),
            _ => false,
        })
    }

    pub(crate) fn as_binary(self) -> Option<(BinaryOperator, Self, Self)> {
        let Kind::Binary(operator, left, right) = self.kind() else { return None };
        Some((operator, self.at(left), self.at(right)))
    }

    /// The steps of a reference, starting with its first name, such as `var`.
    #[inline]
    pub(crate) fn as_reference(self) -> Option<&'a [Step]> {
        if let Kind::Traversal { base: None, steps } = self.kind() { Some(steps) } else { None }
    }

    /// Whether the node is inside a string.
    pub(crate) fn is_interpolated(self) -> bool {
        self.ancestors().skip(1).any(|outer| matches!(outer.kind(), Kind::Template(..)))
    }

    pub(crate) fn is_heredoc(self) -> bool {
        matches!(self.kind(), Kind::Template(Quoting::Heredoc(_), _))
    }

    /// Whether the node is a key or a label.
    pub(crate) fn is_key(self) -> bool {
        self.parent().and_then(Self::as_item).is_some_and(|item| item.value != self)
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.document.id == other.document.id
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64((self.document.id.0 as u64) << 32 | u64::from(self.id.0));
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "`{}`", self.text())
    }
}
