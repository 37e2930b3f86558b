//! `--format markdown`: the body of a pull request.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::counts::by_transform;
use super::escape::{markdown, markdown_cell, markdown_code, slashed};
use super::{Report, Row, plural, runbook};
use crate::{Finding, Level, Migration};

/// In bytes. GitHub takes 65,536 characters, and the other forges more.
const LIMIT: usize = 60_000;
/// What each list may fill however long the earlier ones are.
const SHARE: usize = 4_000;
/// Room for the line that says what a list left out.
const OMISSION: usize = 160;
/// In characters, as a message may quote a long expression.
const MESSAGE_LIMIT: usize = 800;

/// A heading, a list that may be cut short, and what follows it.
struct Section {
    head: String,
    items: Vec<String>,
    tail: String,
}

/// The messages at the `private` paths are left out, as they may quote the file.
pub(crate) fn render(report: &Report, private: &HashSet<PathBuf>) -> String {
    let migration = &report.migration;
    let item = |finding: &Finding| {
        let text = located(&finding.path, finding.line, &finding.message, private);
        format!("{text} ({})", markdown_code(&finding.name))
    };
    let listed =
        |level| migration.findings.iter().filter(move |it| it.level == level && !it.headline).map(item);

    let headlines = migration.findings.iter().filter(|finding| finding.headline).map(item);
    let failures = migration.failures.iter().map(|it| located(&it.path, it.line, &it.message, private));
    let errors = report.errors.iter().map(|error| sentence(&error.message.replace('\n', " ")));
    let errors = failures.chain(errors).map(|text| format!("**Not migrated.** {text}"));
    let to_do = headlines.chain(errors).chain(listed(Level::Manual));

    let sections = [
        Section::list("Before you merge", "- [ ] ", to_do),
        Section::list("Assumptions to review", "- ", listed(Level::Review)),
        state_runbook(migration),
        Section::list("Traps ahead", "- ", listed(Level::Advice)),
        Section::list("Notes", "- Note: ", migration.notes.iter().map(|note| sentence(note))),
        paths(&report.rows),
        transforms(migration),
    ];
    let sections: Vec<Section> = sections.into_iter().filter(|section| !section.items.is_empty()).collect();
    let totals = totals(report);
    fit(&sections, LIMIT - totals.len()) + &totals
}

fn located(path: &Path, line: u32, message: &str, private: &HashSet<PathBuf>) -> String {
    let place = if line == 0 { slashed(path).into_owned() } else { format!("{}:{line}", slashed(path)) };
    let text = if private.contains(path) {
        "git ignores this file, so the message is left out. Run `tflift` to read it.".to_owned()
    } else {
        sentence(message)
    };
    format!("{}: {text}", markdown_code(&place))
}

fn sentence(message: &str) -> String {
    match message.char_indices().nth(MESSAGE_LIMIT) {
        Some((end, _)) => markdown(&message[..end]) + " … (cut short)",
        None => markdown(message),
    }
}

fn state_runbook(migration: &Migration) -> Section {
    let mut head = "## State runbook\n\n".to_owned();
    if migration.roots.iter().any(|root| root.needs_repair) {
        head += "**Do not plan or merge before the states are repaired**, once for each workspace. `FILE` is \
                 `terraform.tfstate`, or a remote state pulled with Terraform 0.11. Only 0.11 can pull and push \
                 that state, so keep a checkout of the old code.\n\n";
    }
    if runbook::is_ordered(migration) {
        head += "Take the roots in this order, since some read the state of others.\n\n";
    }
    let items = migration.roots.iter().map(|root| {
        let folder = markdown_code(&slashed(&root.path));
        if root.needs_repair {
            format!("1. {folder}: repair its state with {}\n", markdown_code(&runbook::repair_command(root)))
        } else {
            format!("1. {folder}: its state needs no repair\n")
        }
    });
    let tail = format!("\nThen, in each root:\n\n```sh\n{}```\n", runbook::script(migration.target, ""));
    Section { head, items: items.collect(), tail }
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
    let tail = "\n`tflift explain NAME` prints the manual of each.\n";
    Section { head: head.to_owned(), items: items.collect(), tail: tail.to_owned() }
}

fn cells(numbers: &[usize]) -> String {
    numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" | ")
}

fn totals(report: &Report) -> String {
    let counts = report.counts();
    let (modules, target) = (plural(counts.modules, "module"), runbook::product(report.migration.target));
    match counts.changed_files {
        0 => format!("tflift read {modules}, and changes no file.\n"),
        files => format!("tflift read {modules}, and changes {} for {target}.\n", plural(files, "file")),
    }
}

impl Section {
    fn list(title: &str, bullet: &str, items: impl Iterator<Item = String>) -> Self {
        let items = items.map(|item| format!("{bullet}{item}\n")).collect();
        Self { head: format!("## {title}\n\n"), items, tail: String::new() }
    }

    /// The bytes that it takes with no item.
    fn frame(&self) -> usize {
        self.head.len() + OMISSION + self.tail.len() + 1
    }

    fn share(&self) -> usize {
        self.frame() + self.items.iter().map(String::len).sum::<usize>().min(SHARE)
    }
}

/// Joins the sections in `limit` bytes. Each gets its share, and the earlier ones the rest.
fn fit(sections: &[Section], limit: usize) -> String {
    let mut out = String::new();
    for (at, section) in sections.iter().enumerate() {
        let later: usize = sections[at + 1..].iter().map(Section::share).sum();
        let mut room = limit.saturating_sub(out.len() + later + section.frame());
        out += &section.head;
        let mut left_out = section.items.len();
        for item in &section.items {
            let Some(rest) = room.checked_sub(item.len()) else { break };
            (room, left_out) = (rest, left_out - 1);
            out += item;
        }
        if left_out > 0 {
            out += &format!(
                "\n**{left_out} more are left out** to fit the size limit of a pull request. \
                 `tflift --format json` lists them all.\n"
            );
        }
        out += &section.tail;
        out.push('\n');
    }
    out
}
