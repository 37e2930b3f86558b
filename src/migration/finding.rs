//! The findings and failures that a migration reports.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::Message;

/// The start of the comment that marks manual work. The transform's name follows.
pub(crate) const TODO_MARK: &str = "TFLIFT-TODO(";

/// How much attention a finding needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Rewritten, and the plan cannot change.
    Safe,
    /// A known problem that the user may meet later. Nothing is rewritten.
    Advice,
    /// The result is correct if the assumption in the message holds.
    Review,
    /// No automatic rewrite is correct. A `TFLIFT-TODO` comment marks the code.
    Manual,
}

/// Something to know about one place in the code.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The transform or advisory that raised it, as `tflift explain` takes it.
    pub name: String,
    /// How much attention the finding needs.
    pub level: Level,
    /// The file.
    pub path: PathBuf,
    /// Counted from 1, in the text as it was read.
    pub line: u32,
    /// Counted from 1, in characters.
    pub column: u32,
    /// What is wrong or assumed, and what to do.
    pub message: String,
    /// Whether the finding is listed first in the summary and the pull request.
    pub(crate) headline: bool,
    /// `message` in the parts that a terminal prints.
    pub(crate) parts: Message,
    pub(crate) excerpt: Option<Excerpt>,
    /// The other places with this cause, each as a file and a line, if the cause is reported once.
    pub(crate) also: Vec<(PathBuf, u32)>,
}

impl Finding {
    /// The file and the line of each place, starting with the finding's own.
    pub(crate) fn places(&self) -> impl Iterator<Item = (&Path, u32)> {
        std::iter::once((&*self.path, self.line)).chain(self.also.iter().map(|(path, line)| (&**path, *line)))
    }

    /// Whether the finding must be read before the next plan. The summary and the pull request list these first.
    pub fn is_headline(&self) -> bool {
        self.headline
    }
}

/// Input that cannot be read. Its module is not changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The file or folder.
    pub path: PathBuf,
    /// Counted from 1. It is 0 if the failure concerns the whole file or folder.
    pub line: u32,
    /// Counted from 1, in characters. It is 0 if `line` is 0.
    pub column: u32,
    /// The cause.
    pub message: String,
    pub(crate) excerpt: Option<Excerpt>,
}

/// The source line of a finding, cut short if it is long.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub(crate) text: String,
    /// The bytes of `text` to underline.
    pub(crate) highlight: Range<usize>,
}
