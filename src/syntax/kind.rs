//! The kinds of node. All the parsers produce the same kinds.

use std::num::NonZeroU32;

use super::tree::NodeId;
use crate::text::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind<'a> {
    Null,
    Bool(bool),
    Number,
    /// A key or a label without quotes.
    Name,
    /// A string of any form.
    Template(Quoting<'a>, &'a [Part]),
    List(&'a [NodeId]),
    /// A map, a block's body or a whole file. 0.11 does not tell them apart, so the tree does not either.
    Object(&'a [NodeId]),
    /// `key = value`, or `key "label" { }` with an object as its value. Only a block has more than one key.
    Item {
        keys: &'a [NodeId],
        equals: Option<Span>,
        value: NodeId,
    },
    /// Steps such as `.a.b`. Without a base this is a reference, and its first step is a name such as `var`.
    Traversal {
        base: Option<NodeId>,
        steps: &'a [Step],
    },
    Index {
        base: NodeId,
        key: NodeId,
    },
    Call {
        name: Span,
        arguments: &'a [NodeId],
        expands: bool,
    },
    Unary(UnaryOperator, NodeId),
    Binary(BinaryOperator, NodeId, NodeId),
    Conditional(NodeId, NodeId, NodeId),
    Parentheses(NodeId),
    /// A `for` expression or a template directive. The first child is the collection or the condition.
    Control {
        names: &'a [Span],
        children: &'a [NodeId],
    },
}

/// What encloses a string.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Quoting<'a> {
    Quotes,
    Heredoc(&'a Heredoc),
    Json,
    /// No delimiters: a template file, or the body of a directive.
    Bare,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Heredoc {
    /// Whether the heredoc opens with `<<-`.
    pub(crate) indented: bool,
    pub(crate) marker: Span,
    /// From the first line of text up to the closing marker, including whatever precedes it on its line.
    pub(crate) body: Span,
    pub(crate) closing_marker: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    Text(Text),
    /// The span includes `${` and `}`. `strips` is true if there is a `~` strip marker.
    Interpolation {
        span: Span,
        expression: NodeId,
        strips: bool,
    },
    Directive(NodeId),
}

/// A run of literal text in a string. [`super::Node::meaning`] gives its value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Text {
    pub(crate) span: Span,
    /// The position of its value in the tree's decoded texts, from 1; `None` if the value is the source text.
    pub(super) decoded: Option<NonZeroU32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// The span of the step, without its dot.
    pub(crate) span: Span,
    pub(crate) kind: StepKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepKind {
    Name,
    /// `.0`
    Digits,
    /// `.*`
    Splat,
    /// `[*]`
    FullSplat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum UnaryOperator {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BinaryOperator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

impl Part {
    /// Literal text whose value is exactly its source text.
    pub(super) fn verbatim(span: Span) -> Self {
        Self::Text(Text { span, decoded: None })
    }
}

impl Kind<'_> {
    #[inline(always)]
    pub(super) fn for_each_child(self, mut visit: impl FnMut(NodeId)) {
        match self {
            Self::Null | Self::Bool(_) | Self::Number | Self::Name => {}
            Self::Template(_, parts) => parts.iter().for_each(|part| match part {
                Part::Text(_) => {}
                Part::Interpolation { expression: child, .. } | Part::Directive(child) => visit(*child),
            }),
            Self::List(children)
            | Self::Object(children)
            | Self::Call { arguments: children, .. }
            | Self::Control { children, .. } => children.iter().copied().for_each(visit),
            Self::Item { keys, value, .. } => keys.iter().copied().chain([value]).for_each(visit),
            Self::Traversal { base, .. } => base.into_iter().for_each(visit),
            Self::Unary(_, child) | Self::Parentheses(child) => visit(child),
            Self::Index { base: left, key: right } | Self::Binary(_, left, right) => {
                [left, right].into_iter().for_each(visit);
            }
            Self::Conditional(condition, yes, no) => [condition, yes, no].into_iter().for_each(visit),
        }
    }
}
