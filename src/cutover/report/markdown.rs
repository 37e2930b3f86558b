//! `--format markdown`, for a pull request or the summary of a job.

use super::{HEADER, counts, next_steps, remarks};
use crate::cutover::outcome::{Handovers, Row};
use crate::report::section::Section;
use crate::system::escape::{self, markdown, markdown_cell, markdown_code};
use crate::verify::report::markdown::{changed, fenced, list};

fn table_head() -> String {
    format!("| {} |\n|{}", HEADER.join(" | "), " --- |".repeat(HEADER.len()))
}

/// The table alone, for the body of a pull request. The details could quote values from a plan.
pub(crate) fn proof(outcomes: &[Handovers]) -> Section {
    let counts: Vec<String> = outcomes.iter().map(counts).collect();
    let program = outcomes.first().map(|outcome| markdown(&outcome.program)).unwrap_or_default();
    let rows = || outcomes.iter().flat_map(|outcome| &outcome.rows);
    let mut head = "## Rehearsal\n\n".to_owned();
    if rows().any(|row| row.status.is_problem()) {
        head += "**Do not merge yet.** `tflift cutover` shows the details. ";
    }
    head += &format!(
        "{program} planned this code against a copy of each state. {}\n\n{}\n",
        counts.join(" "),
        table_head()
    );
    Section { head, items: rows().map(|row| table_row(row) + "\n").collect(), tail: String::new() }
}

pub(crate) fn render(outcome: &Handovers) -> String {
    let mut table = vec![table_head()];
    table.extend(outcome.rows.iter().map(table_row));
    let mut paragraphs = vec![
        format!("## {}", counts(outcome).trim_end_matches('.')),
        table.join("\n"),
        list(outcome.notes.clone()),
        markdown(&next_steps(outcome).join(" ")),
    ];
    paragraphs.extend(outcome.rows.iter().flat_map(details));
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n") + "\n"
}

fn table_row(row: &Row) -> String {
    let root = markdown_cell(&escape::slashed(&row.name.root));
    let variant = Some(row.name.variant()).filter(|it| !it.is_empty()).map(|it| markdown_cell(&it));
    let detail = markdown(&row.detail).replace('|', "\\|");
    format!("| {root} | {} | {} | {detail} |", variant.unwrap_or_default(), row.status.name())
}

fn details(row: &Row) -> Vec<String> {
    let mut paragraphs = Vec::new();
    if let Some(error) = &row.error {
        paragraphs.push(markdown(&error.to_string()));
        paragraphs.extend(error.failed_command().map(|(_, output)| fenced(output)));
    }
    paragraphs.push(list(remarks(row)));
    paragraphs.extend(changed(&row.verification));
    if paragraphs.iter().any(|paragraph| !paragraph.is_empty()) {
        paragraphs.insert(0, format!("## {}", markdown_code(&row.name.to_string())));
    }
    paragraphs
}
