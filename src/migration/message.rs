//! The text of a finding, in the parts that a terminal prints on lines of their own.

use std::fmt;

/// Write each part like a rustc message: start in lower case, and end without a full stop.
#[derive(Clone, Debug, Default)]
pub(crate) struct Message {
    /// What is wrong, or what was assumed.
    pub(crate) problem: String,
    /// Most messages have none.
    pub(crate) details: Vec<(Detail, String)>,
}

/// The kinds of line that can follow the problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// What to do.
    Help,
    /// Background that explains the problem.
    Note,
    /// The address of a page that documents the problem.
    Link,
}

impl Message {
    pub(crate) fn with(mut self, kind: Detail, text: impl Into<String>) -> Self {
        self.details.push((kind, text.into()));
        self
    }

    pub(crate) fn details(&self, kind: Detail) -> impl Iterator<Item = &str> {
        self.details.iter().filter(move |(other, _)| *other == kind).map(|(_, text)| text.as_str())
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(problem: T) -> Self {
        Self { problem: problem.into(), details: Vec::new() }
    }
}

/// The whole message as sentences on one line, for reports and `TFLIFT-TODO` comments.
impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.problem)?;
        for sentence in self.details(Detail::Note).chain(self.details(Detail::Help)) {
            let (first, rest) = sentence.split_at(sentence.ceil_char_boundary(1));
            write!(out, ". {}{rest}", first.to_uppercase())?;
        }
        self.details(Detail::Link).try_for_each(|link| write!(out, " ({link})"))
    }
}
