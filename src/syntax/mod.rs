//! The front ends. Each reads one language into the same [`Tree`], which only points into the text:
//! no tree is ever printed.

mod decode;
mod document;
mod either;
mod hcl1;
mod hcl2;
mod hil;
mod index;
mod item;
mod json;
mod kind;
mod mask;
mod mixed;
mod node;
mod precedence;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod verbatim;

pub(crate) use document::{Document, FileId, FileKind, Language};
pub(crate) use either::read_either;
#[cfg(any(test, fuzzing))]
pub(crate) use hcl2::both_readings;
pub(crate) use index::{Class, Stretch};
pub(crate) use item::Item;
pub(crate) use kind::{BinaryOperator, Heredoc, Kind, Part, Quoting, Step, StepKind, Text, UnaryOperator};
pub(crate) use mixed::Mixing;
pub(crate) use node::Node;
pub(crate) use tokens::{comma_after, comments, line_break};
pub(crate) use tree::Tree;

use crate::text::Span;

/// How deeply blocks, brackets and interpolations may nest. It leaves room below hcl-edit's 64 for the
/// calls that transforms add.
const MAX_NESTING: usize = 48;

const LIMIT: &str = ", which is tflift's limit";

/// Text that a front end rejects.
#[derive(Clone, Debug)]
pub(crate) struct SyntaxError {
    pub(crate) span: Span,
    pub(crate) message: String,
}

impl SyntaxError {
    fn at(offset: usize, message: impl Into<String>) -> Self {
        Self { span: Span::at(offset), message: message.into() }
    }

    fn past_limit(offset: usize, excess: &str) -> Self {
        Self::at(offset, format!("{excess}{LIMIT}"))
    }

    fn is_past_limit(&self) -> bool {
        self.message.ends_with(LIMIT)
    }

    fn too_deep(offset: usize) -> Self {
        Self::past_limit(offset, &format!("this is nested more than {MAX_NESTING} levels deep"))
    }
}

type Parsed<T> = Result<T, SyntaxError>;
