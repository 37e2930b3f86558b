//! The parsers. Each reads one language into the same kind of [`Tree`]. A tree only points into the text, and
//! is never printed.

mod decode;
mod document;
mod either;
mod fields;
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
mod terragrunt;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod verbatim;

pub(crate) use decode::unescaped;
pub(crate) use document::{Document, FileId, FileKind, Language};
pub(crate) use either::read_either;
#[cfg(any(test, fuzzing))]
pub(crate) use hcl2::both_readings;
pub(crate) use index::{Class, Stretch};
pub(crate) use item::Item;
pub(crate) use kind::{BinaryOperator, Heredoc, Kind, Part, Quoting, Step, StepKind, Text, UnaryOperator};
pub(crate) use mixed::Mixing;
pub(crate) use node::{Node, Nodes};
pub(crate) use terragrunt::TerragruntBlock;
pub(crate) use tokens::{comma_after, comments, line_break};
pub(crate) use tree::Tree;

use crate::text::Span;

/// How deeply blocks, brackets and interpolations may nest. It leaves room below hcl-edit's 64 for the
/// calls that transforms add.
const MAX_NESTING: usize = 48;

/// Why a parser rejected a text, and where.
#[derive(Clone, Debug)]
pub(crate) struct SyntaxError {
    pub(crate) span: Span,
    pub(crate) message: String,
    kind: ErrorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ErrorKind {
    Invalid,
    /// The file seems to be truncated.
    CutShort,
    /// The code may be valid, but it is too deeply nested or too long for tflift.
    PastLimit,
}

impl SyntaxError {
    fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), kind: ErrorKind::Invalid }
    }

    fn at(offset: usize, message: impl Into<String>) -> Self {
        Self::new(Span::at(offset), message)
    }

    fn past_limit(offset: usize, excess: &str) -> Self {
        let message = format!("{excess}, which exceeds tflift's limit; split it into smaller parts");
        Self { kind: ErrorKind::PastLimit, ..Self::at(offset, message) }
    }

    fn too_deep(offset: usize) -> Self {
        Self::past_limit(offset, &format!("this is nested more than {MAX_NESTING} levels deep"))
    }

    /// Adds the hint that the file may be truncated, unless the error already has it.
    fn cut_short(mut self) -> Self {
        if self.kind != ErrorKind::CutShort {
            self.kind = ErrorKind::CutShort;
            self.message.push_str("; the file may be cut short");
        }
        self
    }

    /// Converts the error's offset in a fragment of a file into an offset in the whole file.
    fn relocated(self, in_file: impl FnOnce(usize) -> usize) -> Self {
        Self { span: Span::at(in_file(self.span.start())), ..self }
    }
}

type Parsed<T> = Result<T, SyntaxError>;
