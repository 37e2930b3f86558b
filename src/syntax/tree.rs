//! How a file's nodes are stored.
//!
//! Trees use most of a run's memory, and transforms read them many times. So a stored node is only 24 bytes.
//! Its lists are kept in shared tables, from which [`Tree::kind`] rebuilds the full [`Kind`].

use std::num::{NonZeroU16, NonZeroU32};

use smallvec::SmallVec;

use super::index::Index;
use super::{BinaryOperator, Heredoc, Kind, Part, Quoting, Step, Text, UnaryOperator};
use crate::text::Span;

/// A node's index in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub(super) u32);

/// The lists that a parser collects before it adds the node that owns them.
pub(super) type Ids = SmallVec<[NodeId; 8]>;
pub(super) type Parts = SmallVec<[Part; 3]>;
pub(super) type Steps = SmallVec<[Step; 4]>;

/// A file's nodes. Each is stored right after its last child, so the last one is the root.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    nodes: Vec<Stored>,
    ids: Vec<NodeId>,
    parts: Vec<Part>,
    steps: Vec<Step>,
    decoded: Vec<Box<str>>,
    heredocs: Vec<(Heredoc, Run)>,
    controls: Vec<(Box<[Span]>, Run)>,
    pub(super) index: Index,
    /// The parts of a mixed file that are HCL 2, in order.
    pub(super) modern_parts: Vec<Span>,
}

#[derive(Clone, Copy, Debug)]
struct Stored {
    span: Span,
    /// Node 0 is never a parent, because children are stored first.
    parent: Option<NonZeroU32>,
    kind: Packed,
}

/// A compact [`Kind`]. The last child is implied by position, and lists are ranges in the tree's tables.
#[derive(Clone, Copy, Debug)]
enum Packed {
    Null,
    Bool(bool),
    Number,
    Name,
    /// `is_plain` means that the value is the text between the quotes, as it is for most labels.
    Quoted {
        is_plain: bool,
        parts: Run,
    },
    Json(Run),
    Bare(Run),
    Heredoc(u32),
    List(Run),
    Object(Run),
    Block(NameLength, Run),
    /// The key, and the offset of an `=` or a `:`.
    Assignment(NameLength, NodeId, u32),
    /// A JSON property. All the text between the key and the value counts as its `:`.
    Member(NodeId),
    Traversal {
        has_base: bool,
        steps: Run,
    },
    Index(NodeId),
    Call {
        expands: bool,
        name_length: u16,
        arguments: Run,
    },
    Unary(UnaryOperator),
    Binary(BinaryOperator, NodeId),
    Conditional(NodeId, NodeId),
    Parentheses,
    Control(u32),
}

/// The length of the bare name with which an item starts. Items are mostly looked up by name, and with this
/// the key's own node is not read.
type NameLength = Option<NonZeroU16>;

const _: () = assert!(size_of::<Stored>() == 24);

/// A range of one of the tree's tables.
#[derive(Clone, Copy, Debug)]
struct Run(u32, u32);

impl Run {
    fn append<T: Copy>(table: &mut Vec<T>, rows: &[T]) -> Self {
        let start = table.len() as u32;
        rows.iter().for_each(|row| table.push(*row));
        Self(start, table.len() as u32)
    }

    fn of<T>(self, table: &[T]) -> &[T] {
        table.get(self.0 as usize..self.1 as usize).unwrap_or_default()
    }
}

impl Tree {
    /// An empty tree with capacity for a typical text of `length` bytes.
    pub(super) fn for_text(length: usize) -> Self {
        Self {
            nodes: Vec::with_capacity(length / 9),
            ids: Vec::with_capacity(length / 16),
            parts: Vec::with_capacity(length / 24),
            steps: Vec::with_capacity(length / 24),
            ..Self::default()
        }
    }

    /// The tree of a file with nothing in it.
    pub(crate) fn empty() -> Self {
        let mut tree = Self::default();
        tree.push(Span::default(), Kind::Object(&[]));
        tree
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Adds a node, and makes it the parent of the children in `kind`.
    #[inline(always)]
    pub(super) fn push(&mut self, span: Span, kind: Kind<'_>) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        let mut last = None;
        kind.for_each_child(|child| {
            self.nodes[child.0 as usize].parent = NonZeroU32::new(id.0);
            last = Some(child);
        });
        debug_assert!(last.is_none_or(|last| last.0 + 1 == id.0));
        let kind = match kind {
            Kind::Null => Packed::Null,
            Kind::Bool(value) => Packed::Bool(value),
            Kind::Number => Packed::Number,
            Kind::Name => Packed::Name,
            Kind::Template(quoting, parts) => {
                let is_plain =
                    matches!(parts, [Part::Text(it)] if it.decoded.is_none() && it.span == inside(span));
                let parts = Run::append(&mut self.parts, parts);
                match quoting {
                    Quoting::Quotes => Packed::Quoted { is_plain, parts },
                    Quoting::Json => Packed::Json(parts),
                    Quoting::Bare => Packed::Bare(parts),
                    Quoting::Heredoc(heredoc) => Packed::Heredoc(add(&mut self.heredocs, (*heredoc, parts))),
                }
            }
            Kind::List(elements) => Packed::List(Run::append(&mut self.ids, elements)),
            Kind::Object(items) => Packed::Object(Run::append(&mut self.ids, items)),
            Kind::Item { keys: &[key], equals: Some(mark), .. } if mark.len() == 1 => {
                Packed::Assignment(self.name_length_of(span, &[key]), key, mark.start() as u32)
            }
            Kind::Item { keys: &[key], equals: Some(_), .. } => Packed::Member(key),
            Kind::Item { keys, .. } => {
                Packed::Block(self.name_length_of(span, keys), Run::append(&mut self.ids, keys))
            }
            Kind::Traversal { base, steps } => {
                Packed::Traversal { has_base: base.is_some(), steps: Run::append(&mut self.steps, steps) }
            }
            Kind::Index { base, .. } => Packed::Index(base),
            Kind::Call { name, arguments, expands } => Packed::Call {
                expands,
                // Truncating is harmless, as no real function has a name this long.
                name_length: name.len().try_into().unwrap_or(u16::MAX),
                arguments: Run::append(&mut self.ids, arguments),
            },
            Kind::Unary(operator, _) => Packed::Unary(operator),
            Kind::Binary(operator, left, _) => Packed::Binary(operator, left),
            Kind::Conditional(condition, yes, _) => Packed::Conditional(condition, yes),
            Kind::Parentheses(_) => Packed::Parentheses,
            Kind::Control { names, children } => {
                let children = Run::append(&mut self.ids, children);
                Packed::Control(add(&mut self.controls, (names.into(), children)))
            }
        };
        self.nodes.push(Stored { span, parent: None, kind });
        id
    }

    /// Adds a string in quotes whose value is its text, which is not empty.
    pub(super) fn push_plain_string(&mut self, span: Span) -> NodeId {
        self.push(span, Kind::Template(Quoting::Quotes, &[Part::verbatim(inside(span))]))
    }

    #[inline]
    fn name_length_of(&self, item: Span, keys: &[NodeId]) -> NameLength {
        let key = self.nodes.get(keys.first()?.0 as usize)?;
        let is_leading_name = matches!(key.kind, Packed::Name) && key.span.start() == item.start();
        NonZeroU16::new(key.span.len().try_into().ok().filter(|_| is_leading_name)?)
    }

    /// Removes all but the first `length` nodes, so that a parser can backtrack.
    pub(super) fn truncate(&mut self, length: usize) {
        self.nodes.truncate(length);
    }

    /// Unpacks a node. It is inlined so that a caller only pays for the kinds that it matches on.
    #[inline(always)]
    pub(super) fn kind(&self, id: NodeId) -> Kind<'_> {
        let node = &self.nodes[id.0 as usize];
        let last = NodeId(id.0.wrapping_sub(1));
        let after = |start: usize, length: usize| Span::new(start, start + length);
        let span = |id: NodeId| self.nodes.get(id.0 as usize).map(|node| node.span).unwrap_or_default();
        match node.kind {
            Packed::Null => Kind::Null,
            Packed::Bool(value) => Kind::Bool(value),
            Packed::Number => Kind::Number,
            Packed::Name => Kind::Name,
            Packed::Quoted { parts, .. } => Kind::Template(Quoting::Quotes, parts.of(&self.parts)),
            Packed::Json(parts) => Kind::Template(Quoting::Json, parts.of(&self.parts)),
            Packed::Bare(parts) => Kind::Template(Quoting::Bare, parts.of(&self.parts)),
            Packed::Heredoc(at) => {
                let (heredoc, parts) = &self.heredocs[at as usize];
                Kind::Template(Quoting::Heredoc(heredoc), parts.of(&self.parts))
            }
            Packed::List(elements) => Kind::List(elements.of(&self.ids)),
            Packed::Object(items) => Kind::Object(items.of(&self.ids)),
            Packed::Block(_, keys) => Kind::Item { keys: keys.of(&self.ids), equals: None, value: last },
            Packed::Assignment(_, ref key, mark) => Kind::Item {
                keys: std::slice::from_ref(key),
                equals: Some(after(mark as usize, 1)),
                value: last,
            },
            Packed::Member(ref key) => Kind::Item {
                keys: std::slice::from_ref(key),
                equals: Some(span(*key).until(span(last))),
                value: last,
            },
            Packed::Traversal { has_base, steps } => {
                Kind::Traversal { base: has_base.then_some(last), steps: steps.of(&self.steps) }
            }
            Packed::Index(base) => Kind::Index { base, key: last },
            Packed::Call { expands, name_length, arguments } => Kind::Call {
                name: after(node.span.start(), name_length.into()),
                arguments: arguments.of(&self.ids),
                expands,
            },
            Packed::Unary(operator) => Kind::Unary(operator, last),
            Packed::Binary(operator, left) => Kind::Binary(operator, left, last),
            Packed::Conditional(condition, yes) => Kind::Conditional(condition, yes, last),
            Packed::Parentheses => Kind::Parentheses(last),
            Packed::Control(at) => {
                let (names, children) = &self.controls[at as usize];
                Kind::Control { names, children: children.of(&self.ids) }
            }
        }
    }

    pub(super) fn span(&self, id: NodeId) -> Span {
        self.nodes[id.0 as usize].span
    }

    pub(super) fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.nodes[id.0 as usize].parent.map(|parent| NodeId(parent.get()))
    }

    /// The keys of an item; none for any other node.
    #[inline]
    pub(super) fn keys(&self, id: NodeId) -> &[NodeId] {
        match &self.nodes[id.0 as usize].kind {
            Packed::Assignment(_, key, _) | Packed::Member(key) => std::slice::from_ref(key),
            Packed::Block(_, keys) => keys.of(&self.ids),
            _ => &[],
        }
    }

    #[inline]
    pub(super) fn is_item(&self, id: NodeId) -> bool {
        matches!(
            self.nodes[id.0 as usize].kind,
            Packed::Assignment(..) | Packed::Member(_) | Packed::Block(..)
        )
    }

    /// The span of an item's key, if that is a bare name.
    #[inline]
    pub(super) fn bare_key(&self, id: NodeId) -> Option<Span> {
        let node = &self.nodes[id.0 as usize];
        let (Packed::Assignment(length, ..) | Packed::Block(length, _)) = node.kind else { return None };
        Some(Span::new(node.span.start(), node.span.start() + usize::from(length?.get())))
    }

    /// The value of a string without interpolations, or the text of a bare name.
    #[inline]
    pub(super) fn literal<'a>(&'a self, id: NodeId, source: &'a str) -> Option<&'a str> {
        let node = &self.nodes[id.0 as usize];
        match node.kind {
            Packed::Name => Some(node.span.of(source)),
            Packed::Quoted { is_plain: true, .. } => Some(inside(node.span).of(source)),
            Packed::Quoted { parts, .. } | Packed::Json(parts) | Packed::Bare(parts) => {
                self.only_text(parts, source)
            }
            Packed::Heredoc(at) => self.only_text(self.heredocs[at as usize].1, source),
            _ => None,
        }
    }

    fn only_text<'a>(&'a self, parts: Run, source: &'a str) -> Option<&'a str> {
        match parts.of(&self.parts) {
            [] => Some(""),
            [Part::Text(text)] => Some(self.meaning(*text, source)),
            _ => None,
        }
    }

    /// Makes a part for the literal text at `span`, storing `value` only if it differs from the source.
    pub(super) fn text(&mut self, source: &str, span: Span, value: &str) -> Part {
        let written = span.of(source);
        if std::ptr::eq(written, value) || written == value {
            return Part::verbatim(span);
        }
        Part::Text(Text { span, decoded: NonZeroU32::new(add(&mut self.decoded, value.into()) + 1) })
    }

    /// The value of `text`, with its escapes decoded.
    pub(super) fn meaning<'a>(&'a self, text: Text, source: &'a str) -> &'a str {
        let decoded = text.decoded.and_then(|at| self.decoded.get(at.get() as usize - 1));
        decoded.map_or_else(|| text.span.of(source), Box::as_ref)
    }
}

/// The span between the quotes of the string at `span`.
fn inside(span: Span) -> Span {
    Span::new(span.start() + 1, span.end().saturating_sub(1))
}

/// Appends `row`, and returns its index.
fn add<T>(table: &mut Vec<T>, row: T) -> u32 {
    table.push(row);
    table.len() as u32 - 1
}
