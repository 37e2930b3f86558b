//! `--format markdown`, for a pull request or the summary of a job.

use super::{MAX_ATTRIBUTES, changes, conclusion, place, remarks, sections, values};
use crate::report::plural;
use crate::system::escape::{self, markdown, markdown_cell, markdown_code};
use crate::verify::Verification;
use crate::verify::verification::{Changed, Origin};

pub(crate) fn render(verification: &Verification) -> String {
    let (title, basis) = conclusion(verification);
    let folder = markdown_code(&escape::slashed(&verification.folder));
    let mut paragraphs = vec![format!("## {title}: {folder}"), markdown(&basis)];
    if let Some(error) = &verification.error {
        match error.failed_command() {
            Some((command, output)) => {
                paragraphs.extend([format!("{} failed:", markdown_code(command)), fenced(output)])
            }
            None => paragraphs.push(fenced(&error.to_string())),
        }
    }
    paragraphs.extend(changed(verification));
    for (heading, lines) in sections(verification) {
        paragraphs.extend([format!("### {heading}"), list(lines)]);
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n\n") + "\n"
}

/// A heading and its paragraphs for each resource and output that changes. Some paragraphs are empty.
pub(crate) fn changed(verification: &Verification) -> Vec<String> {
    changes(verification).iter().flat_map(change).collect()
}

fn change(change: &Changed) -> [String; 3] {
    let at = change.origin.place.as_ref().map(|it| format!(" at {}", markdown_code(&place(it))));
    let heading = format!(
        "### {} {}{}",
        markdown(&change.action),
        markdown_code(&change.address),
        at.unwrap_or_default()
    );
    let mut lines: Vec<String> =
        change.reason.map(str::to_owned).into_iter().chain(remarks(&change.origin)).collect();
    let mut rows = vec!["| Attribute | Before | After | Place |\n| --- | --- | --- | --- |".to_owned()];
    for attribute in change.attributes.iter().take(MAX_ATTRIBUTES) {
        let forces = if attribute.forces_replacement { " (forces replacement)" } else { "" };
        let [before, after] = values::before_and_after(attribute).map(|value| markdown_cell(&value));
        let Origin { place: at, .. } = &attribute.origin;
        let at = at.as_ref().map(|it| markdown_cell(&place(it))).unwrap_or_default();
        rows.push(format!("| {}{forces} | {before} | {after} | {at} |", markdown_cell(&attribute.path)));
        lines.extend(remarks(&attribute.origin).iter().map(|line| format!("`{}`: {line}", attribute.path)));
    }
    if let more @ 1.. = change.attributes.len().saturating_sub(MAX_ATTRIBUTES) {
        lines.push(format!("{} not shown", plural(more, "more attribute")));
    }
    [heading, if rows.len() > 1 { rows.join("\n") } else { String::new() }, list(lines)]
}

pub(crate) fn list(lines: Vec<String>) -> String {
    lines.iter().map(|line| format!("- {}", markdown(line))).collect::<Vec<_>>().join("\n")
}

/// A code block whose fence is longer than any run of backticks in it.
pub(crate) fn fenced(text: &str) -> String {
    let longest = text.split(|next| next != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}", escape::terminal_lines(text))
}
