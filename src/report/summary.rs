//! The closing summary: what must not be missed, what was done, and what to do next.

use std::collections::BTreeMap;
use std::fmt::Write;

use console::style;

use super::causes::{self, Cause};
use super::wrap::hanging;
use super::{Counts, Mode, Report, level_name, place, plural, sharing, state_steps, table};
use crate::migration::Repetition;
use crate::system::escape;
use crate::{Level, Migration};

/// The summary lists at most this many distinct messages for each transform.
const LISTED: usize = 3;

/// How much the run has printed above the summary.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Findings {
    Printed,
    /// `--summary` has left them out.
    LeftOut,
}

pub(crate) fn render(report: &Report, findings: Findings) -> String {
    let counts = report.counts();
    let mut sections = Vec::new();
    // After a write, no later run can show these.
    if findings == Findings::Printed || report.mode == Mode::Write {
        sections.extend([headlines(&report.migration), notes(report)]);
    }
    sections.extend([totals(report, &counts), next_steps(report, &counts, findings)]);
    if findings == Findings::Printed {
        let calls = sharing::lines(report);
        let calls = calls.iter().map(|line| hanging("  - ", &escape::terminal(line)));
        sections.push(section("Calls between repositories:", calls));
    }
    sections.extend((report.rows.len() > 1).then(|| table::of_paths(&report.rows)));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn headlines(migration: &Migration) -> String {
    let mut by_name = BTreeMap::<&str, Vec<Cause<'_>>>::new();
    for cause in causes::of(migration.findings.iter().filter(|finding| finding.headline)) {
        by_name.entry(&cause.first.name).or_default().push(cause);
    }
    let mut items = Vec::new();
    for (name, causes) in by_name {
        items.extend(causes.iter().take(LISTED).map(in_one_line));
        if causes.len() > LISTED {
            let level = level_name(causes[LISTED].first.level);
            items.push(format!("and {} more like it, under `{level}[{name}]` above", causes.len() - LISTED));
        }
    }
    section("Before you plan or merge:", items.iter().map(|item| hanging("  - ", &escape::terminal(item))))
}

fn in_one_line(cause: &Cause<'_>) -> String {
    let place = place(&cause.first.path, cause.first.line, cause.first.column);
    let more = match cause.other_places().len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let mut message = cause.message();
    if message.subjects.len() > LISTED {
        let left_out = message.subjects.split_off(LISTED).len();
        message.subjects.push(format!("and {left_out} more"));
    }
    format!("{place}{more}: {message}")
}

/// A titled list, or an empty string if there are no items.
fn section(title: &str, items: impl Iterator<Item = String>) -> String {
    match items.collect::<String>() {
        items if items.is_empty() => items,
        items => format!("{}\n{items}", style(title).for_stderr().bold()),
    }
}

fn notes(report: &Report) -> String {
    let mut out = String::new();
    for copy in &report.migration.copies {
        let _ = writeln!(out, "{}", escape::terminal(&super::copy_line(copy)));
    }
    for note in &report.migration.notes {
        let _ = writeln!(out, "{}: {}", style("note").for_stderr().bold(), escape::terminal(&note.message));
    }
    let remarks = report.migration.findings.iter().filter(|it| it.parts.repetition == Repetition::InSummary);
    for cause in causes::of(remarks) {
        let _ = writeln!(
            out,
            "{}: {}",
            style("note").for_stderr().bold(),
            escape::terminal(&in_one_line(&cause))
        );
    }
    for (file, backup) in report.written.backups() {
        let file = escape::path(file);
        let backup = escape::path(backup);
        let _ = writeln!(out, "git cannot restore {file}, so its old content was saved in {backup}");
    }
    if report.mode == Mode::Check {
        for change in report.migration.changes.iter().filter(|change| change.copied.is_none()) {
            let _ = writeln!(out, "Would change {}", escape::path(&change.path));
        }
    }
    out
}

fn totals(report: &Report, counts: &Counts) -> String {
    if *counts == Counts::default() {
        return String::new();
    }
    let files = plural(counts.changed_files, "file");
    let modules = plural(counts.modules, "module");
    let written = report.written.files().len();
    let outcome = match report.mode {
        _ if counts.changed_files == 0 && counts.errors > 0 => "Changed nothing".to_owned(),
        _ if counts.changed_files == 0 => format!("Nothing to change in {modules}"),
        Mode::Preview | Mode::Check => format!("Read {modules} and would change {files}"),
        Mode::Write if written == counts.changed_files => format!("Read {modules} and changed {files}"),
        Mode::Write => format!("Read {modules}, but wrote {written} of {files}"),
    };
    let levels = counts.levels;
    let details = [
        (levels.safe, plural(levels.safe, "safe rewrite")),
        (levels.review, format!("{} to review", levels.review)),
        (levels.manual, format!("{} to do by hand", levels.manual)),
        (levels.advice, format!("{} of advice", plural(levels.advice, "piece"))),
        (counts.errors, plural(counts.errors, "error")),
    ];
    let details: Vec<String> =
        details.into_iter().filter(|detail| detail.0 > 0).map(|detail| detail.1).collect();
    let colon = if details.is_empty() { "" } else { ": " };
    hanging("", &format!("{}{colon}{}.", style(outcome).for_stderr().bold(), details.join(", ")))
}

fn next_steps(report: &Report, counts: &Counts, findings: Findings) -> String {
    let migration = &report.migration;
    let first_name = |level| {
        let finding = migration.findings.iter().find(|finding| finding.level == level)?;
        Some(escape::terminal(&finding.name))
    };
    let is_pending = report.mode != Mode::Write && counts.changed_files > 0;
    let mut steps = Vec::new();
    if counts.errors > 0 {
        steps.push(
            "Fix the errors above and run tflift again. The modules with errors were not changed.".to_owned(),
        );
    }
    if findings == Findings::LeftOut && is_pending && !migration.findings.is_empty() {
        steps.push("To read the findings, run the same command without --summary.".to_owned());
    }
    if let Some(name) = first_name(Level::Review) {
        steps.push(format!(
            "Check each assumption marked `review`. For details, run `tflift explain {name}`."
        ));
    }
    if is_pending {
        let how = if report.mode == Mode::Check { "instead of --check" } else { "added" };
        steps.push(format!("To apply the changes, run the same command with --write {how}."));
    }
    if let Some(name) = first_name(Level::Manual) {
        steps.push(format!(
            "Make the changes marked `manual`, then delete any TFLIFT-TODO comments. For help, run `tflift explain {name}`."
        ));
    }
    if is_pending {
        steps.extend(state_steps::outlook(migration));
    } else if !report.written.files().is_empty() {
        steps.extend(state_steps::in_full(migration));
    }
    section("Next:", (1..).zip(steps).map(|(number, step)| hanging(&format!("  {number}. "), &step)))
}
