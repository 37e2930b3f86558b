//! The text of a finding, in the parts that a terminal prints on lines of their own.

use std::fmt;

use rustc_hash::FxHashSet;

/// Write each part like a rustc message: start in lower case, and end without a full stop.
#[derive(Clone, Debug, Default)]
pub(crate) struct Message {
    /// What is wrong, or what was assumed.
    pub(crate) problem: String,
    /// Most messages have none.
    pub(crate) details: Vec<(Detail, String)>,
    /// What the message applies to, such as variables. Messages that differ only in these have one cause.
    pub(crate) subjects: Vec<String>,
    pub(crate) repetition: Repetition,
}

/// How often a `review` or an `advice` with one cause is reported.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Repetition {
    #[default]
    EachFolder,
    /// One finding for the whole tree has the places and the subjects of all.
    Once,
    /// Like `Once`, and it asks for nothing. So a terminal shows it only as a line of the summary.
    InSummary,
}

/// The kinds of line that can follow the problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

    /// Reports the message once for the whole tree.
    pub(crate) fn once(self) -> Self {
        Self { repetition: Repetition::Once, ..self }
    }

    /// Reports the message once for the whole tree, with a list that includes `subject`.
    pub(crate) fn about(mut self, subject: impl Into<String>) -> Self {
        self.subjects.push(subject.into());
        self.once()
    }

    /// Adds those of `subjects` that are new.
    pub(crate) fn add_subjects<'s>(&mut self, subjects: impl IntoIterator<Item = &'s String>) {
        let mut known: FxHashSet<String> = self.subjects.iter().cloned().collect();
        self.subjects.extend(subjects.into_iter().filter(|it| known.insert((*it).clone())).cloned());
    }

    /// Messages with the same key have one cause.
    pub(crate) fn cause(&self) -> (&str, &[(Detail, String)]) {
        (&self.problem, &self.details)
    }

    pub(crate) fn details(&self, kind: Detail) -> impl Iterator<Item = &str> {
        self.details.iter().filter(move |(other, _)| *other == kind).map(|(_, text)| text.as_str())
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(problem: T) -> Self {
        Self { problem: problem.into(), ..Self::default() }
    }
}

/// The whole message as sentences on one line, for reports and `TFLIFT-TODO` comments.
impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.problem)?;
        if !self.subjects.is_empty() {
            write!(out, ": {}", self.subjects.join("; "))?;
        }
        for sentence in self.details(Detail::Note).chain(self.details(Detail::Help)) {
            let (first, rest) = sentence.split_at(sentence.ceil_char_boundary(1));
            write!(out, ". {}{rest}", first.to_uppercase())?;
        }
        self.details(Detail::Link).try_for_each(|link| write!(out, " ({link})"))
    }
}
