//! Reports of a migration: the diff, findings and summary for a terminal, JSON, SARIF and Markdown.

mod align;
mod causes;
mod counts;
pub(crate) mod diagnostics;
pub(crate) mod diff;
pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod repair;
mod repair_text;
pub(crate) mod runbook;
pub(crate) mod sarif;
pub(crate) mod section;
mod sharing;
mod state_steps;
pub(crate) mod summary;
pub(crate) mod table;
#[cfg(test)]
mod tests;
pub(crate) mod unreadable;
pub(crate) mod wrap;

use std::path::{Path, PathBuf};

pub(crate) use counts::{Counts, Verdict};

use crate::migration::ModuleCopy;
use crate::system::{escape, paths};
use crate::text::listing;
use crate::write::Written;
use crate::{Level, Migration};

/// The result of one run over any number of paths. Every output format is made from it.
#[derive(Debug, Default)]
pub(crate) struct Report {
    /// The migrations of all the paths, as one.
    pub(crate) migration: Migration,
    pub(crate) mode: Mode,
    /// One for each path, in the order given.
    pub(crate) rows: Vec<Row>,
    pub(crate) errors: Vec<PathError>,
    pub(crate) written: Written,
}

/// What a run does with its changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    #[default]
    Preview,
    Check,
    Write,
}

/// The outcome for one path.
#[derive(Debug)]
pub(crate) struct Row {
    pub(crate) path: PathBuf,
    pub(crate) counts: Counts,
}

/// Why a path could not be planned or written.
#[derive(Debug)]
pub(crate) struct PathError {
    pub(crate) path: PathBuf,
    /// The full message, which includes the path and may have several lines.
    pub(crate) message: String,
}

impl Report {
    /// Adds the migration of other paths, keeping everything in order of path.
    pub(crate) fn extend(&mut self, migrations: impl IntoIterator<Item = Migration>) {
        let mut target = self.migration.target;
        self.migration.absorb(migrations.into_iter().inspect(|part| target = part.target));
        self.migration.target = target;
        self.migration.findings.sort_by(|a, b| paths::compare(&a.path, &b.path));
    }

    /// The totals of all paths.
    pub(crate) fn counts(&self) -> Counts {
        let mut counts = Counts::of(&self.migration);
        counts.errors += self.errors.len();
        counts
    }
}

/// The name of a level in every report.
pub(crate) fn level_name(level: Level) -> &'static str {
    match level {
        Level::Safe => "safe",
        Level::Advice => "advice",
        Level::Review => "review",
        Level::Manual => "manual",
    }
}

/// `path:line:column`, or only the path if `line` is 0. The caller must escape it.
pub(crate) fn place(path: &Path, line: u32, column: u32) -> String {
    let path = escape::slashed(path);
    if line == 0 { path.into_owned() } else { format!("{path}:{line}:{}", column.max(1)) }
}

/// The one line that stands for the files of a copied module.
fn copy_line(copy: &ModuleCopy) -> String {
    format!(
        "{} is a copy of {}: {}",
        escape::slashed(&copy.folder),
        copy.origin,
        plural(copy.files.len(), "file")
    )
}

/// Removes the `(os error 2)` that Rust appends to system errors, since it does not help the user.
fn without_error_number(message: &str) -> String {
    match message.split_once(" (os error ").and_then(|(before, rest)| Some((before, rest.split_once(')')?.1)))
    {
        Some((before, after)) => format!("{before}{after}"),
        None => message.to_owned(),
    }
}

/// `1 file`, `2 files`.
pub(crate) fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
