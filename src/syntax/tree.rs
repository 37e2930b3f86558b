//! The syntax tree that all front ends share.

use crate::text::Span;

/// A node's place in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeId(pub(super) u32);

/// A file's nodes, children before their parents. The last one is the root.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    pub(super) nodes: Vec<NodeData>,
    /// Most files have no `for` and no `dynamic` block, which spares each reference a search.
    pub(crate) binds_no_names: bool,
    /// The parts of a mixed file that are HCL 2, in order.
    pub(super) modern_parts: Vec<Span>,
}

#[derive(Clone, Debug)]
pub(super) struct NodeData {
    pub(super) span: Span,
    pub(super) parent: Option<NodeId>,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Null,
    Bool(bool),
    Number,
    /// A key or a label without quotes.
    Name,
    /// A string of any form.
    Template(Quoting, Box<[Part]>),
    List(Box<[NodeId]>),
    /// Items: a map, a block's body or a whole file. 0.11 does not tell them apart, so neither does the tree.
    Object(Box<[NodeId]>),
    /// `key = value`, or `key "label" { }` with an object as its value.
    Item {
        keys: Box<[NodeId]>,
        equals: Option<Span>,
        value: NodeId,
    },
    /// Dotted steps. Without a base it is a reference, and the first step is its root, such as `var`.
    Traversal {
        base: Option<NodeId>,
        steps: Box<[Step]>,
    },
    Index {
        base: NodeId,
        key: NodeId,
    },
    Call {
        name: Span,
        arguments: Box<[NodeId]>,
        expands: bool,
    },
    Unary(UnaryOperator, NodeId),
    Binary(BinaryOperator, NodeId, NodeId),
    Conditional(NodeId, NodeId, NodeId),
    Parentheses(NodeId),
    /// A `for` expression, or a directive in a template. The collection, if any, is the first child.
    Control {
        names: Box<[Span]>,
        children: Box<[NodeId]>,
    },
}

/// What encloses a string.
#[derive(Clone, Debug)]
pub(crate) enum Quoting {
    Quotes,
    Heredoc(Box<Heredoc>),
    Json,
    /// Nothing: a template file, or the inside of a directive.
    Bare,
}

#[derive(Clone, Debug)]
pub(crate) struct Heredoc {
    /// It opens with `<<-`.
    pub(crate) indented: bool,
    pub(crate) marker: Span,
    /// From the first line of text up to the closing marker, with all that precedes it on its line.
    pub(crate) body: Span,
    pub(crate) closing_marker: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Part {
    /// `value` is what the text means in its own language; `None` if it means what it says.
    Text {
        span: Span,
        value: Option<Box<str>>,
    },
    /// The span includes `${` and `}`. `strips` says that it has a `~`.
    Interpolation {
        span: Span,
        expression: NodeId,
        strips: bool,
    },
    Directive(NodeId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// Without the dot.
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

impl Tree {
    /// Adds a node, and makes it the parent of the nodes that it names.
    pub(super) fn push(&mut self, span: Span, kind: Kind) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        kind.for_each_child(|child| self.nodes[child.0 as usize].parent = Some(id));
        self.nodes.push(NodeData { span, parent: None, kind });
        id
    }

    pub(super) fn span(&self, id: NodeId) -> Span {
        self.nodes[id.0 as usize].span
    }

    /// The tree of a file with nothing in it.
    pub(crate) fn empty() -> Self {
        let mut tree = Self::default();
        tree.push(Span::default(), Kind::Object(Box::default()));
        tree
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }
}

impl Kind {
    pub(super) fn for_each_child(&self, mut visit: impl FnMut(NodeId)) {
        match self {
            Self::Null | Self::Bool(_) | Self::Number | Self::Name => {}
            Self::Template(_, parts) => parts.iter().for_each(|part| match part {
                Part::Text { .. } => {}
                Part::Interpolation { expression: child, .. } | Part::Directive(child) => visit(*child),
            }),
            Self::List(children)
            | Self::Object(children)
            | Self::Call { arguments: children, .. }
            | Self::Control { children, .. } => children.iter().copied().for_each(visit),
            Self::Item { keys, value, .. } => keys.iter().chain([value]).copied().for_each(visit),
            Self::Traversal { base, .. } => base.iter().copied().for_each(visit),
            Self::Unary(_, child) | Self::Parentheses(child) => visit(*child),
            Self::Index { base: left, key: right } | Self::Binary(_, left, right) => {
                [*left, *right].into_iter().for_each(visit);
            }
            Self::Conditional(condition, yes, no) => [*condition, *yes, *no].into_iter().for_each(visit),
        }
    }
}

impl Part {
    /// Literal text at `span` of `source` that means `value`.
    pub(super) fn text(source: &str, span: Span, value: &str) -> Self {
        Self::Text { span, value: (span.of(source) != value).then(|| value.into()) }
    }
}
