//! The closing summary: what must not be missed, what was done, and what to do next.

use std::fmt::Write;

use console::style;

use super::{Counts, Mode, Report, escape, place, plural, runbook, table};
use crate::migration::Root;
use crate::{Level, Migration};

/// Roots that need nothing of their own are listed up to this number.
const LISTED_ROOTS: usize = 10;

pub(crate) fn render(report: &Report) -> String {
    let counts = report.counts();
    let sections = [
        headlines(&report.migration),
        notes(report),
        totals(report, &counts),
        next_steps(report, &counts),
        if report.rows.len() > 1 { table::of_paths(&report.rows) } else { String::new() },
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

fn headlines(migration: &Migration) -> String {
    let mut out = String::new();
    for finding in migration.findings.iter().filter(|finding| finding.headline) {
        if out.is_empty() {
            let _ = writeln!(out, "{}", style("Before you plan or merge:").for_stderr().yellow().bold());
        }
        let line = format!("{}: {}", place(&finding.path, finding.line, finding.column), finding.message);
        let _ = writeln!(out, "  - {}", escape::terminal(&line));
    }
    out
}

fn notes(report: &Report) -> String {
    let mut out = String::new();
    for note in &report.migration.notes {
        let _ = writeln!(out, "{}: {}", style("note").for_stderr().bold(), escape::terminal(note));
    }
    for (file, backup) in report.written.backups() {
        let (file, backup) = (escape::path(file), escape::path(backup));
        let _ = writeln!(out, "git cannot bring back {file}, so its old text is kept in {backup}");
    }
    if report.mode == Mode::Check {
        for change in &report.migration.changes {
            let _ = writeln!(out, "Would change {}", escape::path(&change.path));
        }
    }
    out
}

fn totals(report: &Report, counts: &Counts) -> String {
    let (files, modules) = (plural(counts.changed_files, "file"), plural(counts.modules, "module"));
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
    format!("{}{colon}{}.\n", style(outcome).for_stderr().bold(), details.join(", "))
}

fn next_steps(report: &Report, counts: &Counts) -> String {
    let migration = &report.migration;
    let first_name = |level| {
        let finding = migration.findings.iter().find(|finding| finding.level == level)?;
        Some(escape::terminal(&finding.name))
    };
    let mut steps = Vec::new();
    if counts.errors > 0 {
        steps.push(
            "Mend the errors above, and run tflift again. What they stopped is as it was.\n".to_owned(),
        );
    }
    if let Some(name) = first_name(Level::Review) {
        steps.push(format!("Check each assumption marked `review`. `tflift explain {name}` tells more.\n"));
    }
    if report.mode != Mode::Write && counts.changed_files > 0 {
        let how = if report.mode == Mode::Check { "in place of --check" } else { "added" };
        steps.push(format!("To apply the changes, run the same command with --write {how}.\n"));
    }
    if let Some(name) = first_name(Level::Manual) {
        steps.push(format!(
            "Do the work marked `manual`, and delete its TFLIFT-TODO comments. `tflift explain {name}` tells how.\n"
        ));
    }
    if report.mode != Mode::Write || !report.written.files().is_empty() {
        steps.extend(repair_step(migration));
        steps.extend(plan_step(migration));
    }

    let mut out = String::new();
    for (number, step) in (1..).zip(steps) {
        if number == 1 {
            let _ = writeln!(out, "{}", style("Next:").for_stderr().bold());
        }
        let _ = write!(out, "  {number}. {step}");
    }
    out
}

fn repair_step(migration: &Migration) -> Option<String> {
    let roots = migration.roots.iter().filter(|root| root.needs_repair);
    let commands: String = roots.map(|root| format!("       {}\n", runbook::repair_command(root))).collect();
    (!commands.is_empty()).then(|| {
        format!(
            "Do not plan or merge before the state of each workspace is repaired:\n{commands}     \
             FILE is terraform.tfstate, or a remote state pulled with Terraform 0.11. Only 0.11 can pull and\n     \
             push that state, so keep a checkout of the old code.\n"
        )
    })
}

fn plan_step(migration: &Migration) -> Option<String> {
    let heading = match migration.roots.as_slice() {
        [] => return None,
        [root] => format!("In {}, run:\n", folder(root)),
        roots if runbook::is_ordered(migration) => {
            format!(
                "Take the roots in this order, since some read the state of others:\n{}     In each, run:\n",
                list(roots, roots.len())
            )
        }
        roots => format!("Take the roots in any order:\n{}     In each, run:\n", list(roots, LISTED_ROOTS)),
    };
    Some(heading + &runbook::script(migration.target, "       "))
}

fn folder(root: &Root) -> String {
    match escape::path(&root.path) {
        path if path == "." => "this folder".to_owned(),
        path => path,
    }
}

fn list(roots: &[Root], limit: usize) -> String {
    let mut out = String::new();
    for root in roots.iter().take(limit) {
        let reads: Vec<String> = root.reads.iter().map(|path| escape::path(path)).collect();
        let remark = if reads.is_empty() { String::new() } else { format!(" (reads {})", reads.join(", ")) };
        let _ = writeln!(out, "       {}{remark}", escape::path(&root.path));
    }
    if roots.len() > limit {
        let _ = writeln!(out, "       and {} more, which --format json lists", roots.len() - limit);
    }
    out
}
