//! An edit: a span of text and its replacement.

use super::Span;

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Precedence {
    /// The expression has a line break outside all brackets, so it is only valid inside brackets.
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
    /// A quoted string or parentheses. Only these keep their meaning when used as an object's key.
    Key,
}

/// A part of an edit's new text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Piece {
    Text(String),
    /// Text copied from the same file, with any other edits inside it applied.
    Source(Span),
    /// Like `Source`, for an expression. It gets parentheses if `binds` is lower than `needs`.
    Operand {
        span: Span,
        binds: Precedence,
        needs: Precedence,
    },
}

/// The precedences of an edit that replaces an expression. They decide whether it gets parentheses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    /// The precedence of the new expression; `None` if that is a single operand, whose precedence applies.
    pub(crate) binds: Option<Precedence>,
    /// The lowest precedence that is allowed here without parentheses.
    pub(crate) needs: Precedence,
}

/// How an edit's text, which is always HCL, is written into its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Embedding {
    #[default]
    Plain,
    /// The text goes inside a JSON string, so it is escaped.
    InJsonString,
    /// The text replaces a JSON value, so it becomes a `"${ }"` string unless it is valid JSON.
    AsJsonValue,
}

/// Replaces a span. Edits nest: one inside another's [`Piece::Source`] still applies. Of two edits to the
/// same span, one that wraps the old text goes outside one that replaces it. Otherwise the later is outside.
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
