//! An edit: a span, and what takes its place.

use super::Span;

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Precedence {
    /// It has a line break outside any bracket, so it can stand only inside brackets.
    Multiline,
    Conditional,
    Or,
    And,
    Equality,
    Comparison,
    Sum,
    Product,
    Unary,
    /// A reference, a call, an index, a list or an object.
    Term,
    /// A quoted string or parentheses: all that can be an object's key without changing meaning.
    Key,
}

/// A part of an edit's new text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Text(String),
    /// Text of the same file, with the other edits inside it applied.
    Source(Span),
    /// An expression of the same file, edited likewise, and in parentheses if it binds too loosely.
    Operand {
        span: Span,
        binds: Precedence,
        needs: Precedence,
    },
}

/// Says that an edit replaces one expression with another, so that it gets parentheses where needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    /// `None` if the new text is just its one operand.
    pub(crate) binds: Option<Precedence>,
    /// What the place demands.
    pub(crate) needs: Precedence,
}

/// How an edit's text, which is always HCL, goes into its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Embedding {
    #[default]
    Plain,
    /// Inside a JSON string, so it is escaped.
    InJsonString,
    /// In place of a JSON value, so it becomes a `"${ }"` string unless it is valid JSON.
    AsJsonValue,
}

/// Replaces a span. Edits nest: one inside a [`Piece::Source`] of another still applies. On one span,
/// wraps go round replacements, and otherwise the later edit is the outer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Edit {
    pub(crate) span: Span,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) shape: Option<Shape>,
    pub(crate) embedding: Embedding,
}

impl Edit {
    pub(crate) fn new(span: Span, pieces: Vec<Piece>) -> Self {
        Self { span, pieces, shape: None, embedding: Embedding::Plain }
    }

    pub(crate) fn text(span: Span, text: impl Into<String>) -> Self {
        Self::new(span, vec![Piece::Text(text.into())])
    }
}

impl Piece {
    pub(super) fn source(&self) -> Option<Span> {
        match self {
            Self::Text(_) => None,
            Self::Source(span) | Self::Operand { span, .. } => Some(*span),
        }
    }
}

impl From<&str> for Piece {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Piece {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Span> for Piece {
    fn from(span: Span) -> Self {
        Self::Source(span)
    }
}
