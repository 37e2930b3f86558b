//! `--format markdown`: the body of a pull request.

use std::collections::HashSet;
use std::iter;
use std::path::{Path, PathBuf};

use super::causes::{self, Cause};
use super::counts::by_transform;
use super::section::{Section, fit};
use super::{Report, Row, listing, plural, runbook, state_steps, without_error_number};
use crate::system::escape::{markdown, markdown_cell, markdown_code, slashed};
use crate::{Finding, Level, Migration};

/// The maximum size of the body, in bytes. GitHub accepts 65,536 characters, and the other forges accept
/// more.
const LIMIT: usize = 60_000;
/// The maximum length of one message, in characters. A message may quote a long expression.
const MESSAGE_LIMIT: usize = 800;
/// How many more locations are listed for a repeated message.
const LISTED_PLACES: usize = 10;

/// Renders the report. Messages about `private` files are left out, because they may quote the file.
/// `rehearsal` has the result of planning each state.
pub(crate) fn render(report: &Report, private: &HashSet<PathBuf>, rehearsal: Option<Section>) -> String {
    let migration = &report.migration;
    let at_level = |level| migration.findings.iter().filter(move |it| it.level == level && !it.headline);
    let listed = |level| by_cause(at_level(level), private);

    let headlines = by_cause(migration.findings.iter().filter(|finding| finding.headline), private);
    let failures = migration.failures.iter().map(|it| located(&it.path, it.line, &it.message, private));
    let errors =
        report.errors.iter().map(|error| sentence(&without_error_number(&error.message).replace('\n', " ")));
    let errors = failures.chain(errors).map(|text| format!("**Not migrated.** {text}"));
    let to_do = headlines.chain(errors).chain(by_place(at_level(Level::Manual), private));

    let sections = [
        Section::list("Before you merge", "- [ ] ", to_do),
        rehearsal.unwrap_or_default(),
        Section::list("Assumptions to review", "- ", listed(Level::Review)),
        state_steps::for_markdown(migration),
        Section::list("Possible problems", "- ", listed(Level::Advice)),
        Section::list(
            "Copied modules",
            "- ",
            migration.copies.iter().map(|it| sentence(&super::copy_line(it))),
        ),
        Section::list("Notes", "- Note: ", migration.notes.iter().map(|note| sentence(&note.message))),
        paths(&report.rows),
        transforms(migration),
    ];
    let has_checklist = !sections[0].items.is_empty();
    let sections: Vec<Section> = sections.into_iter().filter(|section| !section.items.is_empty()).collect();
    let totals = totals(report);
    if has_checklist {
        fit(&sections, LIMIT - totals.len()) + &totals
    } else {
        let opening = format!("{} Nothing is left to rewrite by hand.\n\n", totals.trim_end());
        format!("{opening}{}", fit(&sections, LIMIT - opening.len())).trim_end().to_owned() + "\n"
    }
}

/// One list item for each distinct message, with its other locations.
fn by_cause<'a>(
    findings: impl Iterator<Item = &'a Finding>,
    private: &'a HashSet<PathBuf>,
) -> impl Iterator<Item = String> {
    causes(findings, private).map(|cause| {
        let item = item(&cause, private);
        match listing(
            cause.other_places().into_iter().map(|(path, line, _)| place(path, line)),
            LISTED_PLACES,
        ) {
            places if places.is_empty() => item,
            places => format!("{item}. Also at {places}"),
        }
    })
}

/// One list item for each location, so that each can be checked off.
fn by_place<'a>(
    findings: impl Iterator<Item = &'a Finding>,
    private: &'a HashSet<PathBuf>,
) -> impl Iterator<Item = String> {
    causes(findings, private).flat_map(|cause| {
        let repeat =
            |it: &Finding| format!("{}: as above ({})", place(&it.path, it.line), markdown_code(&it.name));
        iter::once(item(&cause, private)).chain(cause.others.into_iter().map(repeat))
    })
}

/// Groups findings by message. A finding in a private file is never grouped, since that would reveal its
/// message.
fn causes<'a>(
    findings: impl Iterator<Item = &'a Finding>,
    private: &HashSet<PathBuf>,
) -> impl Iterator<Item = Cause<'a>> {
    let (hidden, open): (Vec<_>, Vec<_>) = findings.partition(|finding| private.contains(&finding.path));
    causes::of(open).into_iter().chain(hidden.into_iter().map(|first| Cause { first, others: Vec::new() }))
}

fn item(cause: &Cause<'_>, private: &HashSet<PathBuf>) -> String {
    let finding = cause.first;
    let text = located(&finding.path, finding.line, &cause.message().to_string(), private);
    format!("{text} ({})", markdown_code(&finding.name))
}

fn place(path: &Path, line: u32) -> String {
    markdown_code(&if line == 0 { slashed(path).into_owned() } else { format!("{}:{line}", slashed(path)) })
}

fn located(path: &Path, line: u32, message: &str, private: &HashSet<PathBuf>) -> String {
    let text = if private.contains(path) {
        "git ignores this file, so the message is left out. Run `tflift` to read it.".to_owned()
    } else {
        sentence(message)
    };
    format!("{}: {text}", place(path, line))
}

fn sentence(message: &str) -> String {
    match message.char_indices().nth(MESSAGE_LIMIT) {
        Some((end, _)) => markdown(&message[..end]) + " … (truncated)",
        None => markdown(message),
    }
}

fn paths(rows: &[Row]) -> Section {
    let items = rows.iter().filter(|_| rows.len() > 1).map(|Row { path, counts }| {
        let levels = counts.levels;
        let numbers =
            [counts.modules, counts.changed_files, levels.safe, levels.review, levels.manual, levels.advice];
        format!("| {} | {} | {} |\n", markdown_cell(&slashed(path)), cells(&numbers), counts.verdict().name())
    });
    let head = "## Paths\n\n| Path | Modules | Changed files | Safe | Review | Manual | Advice | Verdict |\n\
                | --- | ---: | ---: | ---: | ---: | ---: | ---: | --- |\n";
    Section { head: head.to_owned(), items: items.collect(), tail: String::new() }
}

fn transforms(migration: &Migration) -> Section {
    let items = by_transform(migration).into_iter().map(|(name, levels)| {
        let numbers = [levels.safe, levels.review, levels.manual, levels.advice];
        format!("| {} | {} |\n", markdown_cell(name), cells(&numbers))
    });
    let head = "## Transforms\n\n| Transform | Safe | Review | Manual | Advice |\n| --- | ---: | ---: | ---: | ---: |\n";
    let first = by_transform(migration).into_iter().next().map_or("", |(name, _)| name);
    let command = markdown_code(&format!("tflift explain {first}"));
    let tail =
        format!("\nEach transform has a page of documentation. For example, {command} prints the first.\n");
    Section { head: head.to_owned(), items: items.collect(), tail }
}

fn cells(numbers: &[usize]) -> String {
    numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" | ")
}

fn totals(report: &Report) -> String {
    let counts = report.counts();
    let modules = plural(counts.modules, "module");
    let target = runbook::product(report.migration.target);
    match counts.changed_files {
        0 => format!("tflift read {modules}, and changes no file.\n"),
        files => format!("tflift read {modules}, and changes {} for {target}.\n", plural(files, "file")),
    }
}
