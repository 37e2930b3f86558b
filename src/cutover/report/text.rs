//! The report for a terminal. The table comes last, so that it stays on the screen.

use console::{Style, style};

use super::{HEADER, counts, next_steps, remarks};
use crate::cutover::outcome::{Handovers, Row, Status};
use crate::report::table;
use crate::system::escape::{self, terminal};
use crate::verify::report::text::{changed, quoted};

pub(crate) fn render(outcome: &Handovers) -> String {
    let mut paragraphs: Vec<String> = outcome.rows.iter().filter_map(details).collect();
    paragraphs.push(table::render(&HEADER, outcome.rows.iter().map(cells).collect()));
    let notes = outcome.notes.iter().map(|note| format!("note: {note}"));
    let lines: String =
        notes.chain(next_steps(outcome)).map(|line| format!("{}\n", terminal(&line))).collect();
    paragraphs.push(format!("{}\n{lines}", style(counts(outcome)).bold()));
    paragraphs.join("\n")
}

fn cells(row: &Row) -> Vec<String> {
    let colour = match row.status {
        Status::Done | Status::Ready => Style::new().green(),
        Status::Skipped => Style::new(),
        Status::Blocked => Style::new().yellow(),
        Status::Changes | Status::Manual | Status::Refused | Status::Error => Style::new().red(),
    };
    vec![
        escape::path(&row.name.root),
        terminal(&row.name.variant()).into_owned(),
        colour.apply_to(row.status.name()).to_string(),
        terminal(&row.detail).into_owned(),
    ]
}

fn details(row: &Row) -> Option<String> {
    let mut body = changed(&row.verification).concat();
    if let Some(error) = &row.error {
        body += &format!("{} {}\n", style("error:").red().bold(), terminal(&error.to_string()));
        body.extend(error.failed_command().map(|(_, output)| quoted(output)));
    }
    body.extend(remarks(row).iter().map(|line| format!("{}\n", terminal(line))));
    let body: String = body.lines().map(|line| format!("  {line}\n")).collect();
    (!body.is_empty()).then(|| format!("{}\n{body}", style(terminal(&row.name.to_string())).bold()))
}
