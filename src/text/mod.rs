//! Source text and edits to it.

mod span;

pub(crate) use span::Span;
