//! The reports of a cutover, and the sentences that they share. A sentence quotes in backticks what comes from
//! the user's files, and each format escapes it.

pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod text;

use std::collections::BTreeMap;

use super::Action;
use super::backups::FOLDER;
use super::outcome::{Handovers, Row, Status};
use crate::report::plural;
use crate::verify;

const HEADER: [&str; 4] = ["Root", "Environment", "Status", "Detail"];

/// The number of states with each status, such as "3 states: 2 ready, 1 blocked."
fn counts(outcome: &Handovers) -> String {
    let mut counts: BTreeMap<Status, usize> = BTreeMap::new();
    for row in &outcome.rows {
        *counts.entry(row.status).or_default() += 1;
    }
    let counts: Vec<String> =
        counts.iter().map(|(status, count)| format!("{count} {}", status.name())).collect();
    format!("{}: {}.", plural(outcome.rows.len(), "state"), counts.join(", "))
}

/// What was written, and what to do next.
fn next_steps(outcome: &Handovers) -> Vec<String> {
    let has = |test: fn(&Row) -> bool| outcome.rows.iter().any(test);
    let is_written = has(|row| row.is_written);
    let mut steps = Vec::new();
    if !outcome.is_write {
        steps.push("Nothing was written.".to_owned());
    }
    if has(|row| row.status.is_problem()) {
        steps.push("Fix the problems above, and run the command again.".to_owned());
    }
    match outcome.action {
        Action::HandOver if is_written => steps.extend([
            format!(
                "The 0.11 states are backed up in `{FOLDER}`; keep that folder for `tflift cutover --undo`."
            ),
            "In each root that was handed over, delete `.terraform` and run `init` before the next plan."
                .to_owned(),
        ]),
        Action::HandOver if !outcome.is_write && has(|row| row.status == Status::Ready) => {
            if has(|row| row.verification.migrated_files > 0) {
                steps.push("Migrate the code with `tflift --write`.".to_owned());
            }
            steps.push("Hand the ready states over with `tflift cutover --write`.".to_owned());
        }
        Action::Undo if is_written => steps.push(
            "Check out the 0.11 code. In each root, delete `.terraform` and run `init` with 0.11.".to_owned(),
        ),
        Action::Undo if !outcome.is_write && has(|row| row.status == Status::Ready) => {
            steps.push("Put the ready states back with `tflift cutover --undo --write`.".to_owned());
        }
        _ => {}
    }
    steps
}

/// What a person should read about one state, apart from its changes and its error.
fn remarks(row: &Row) -> Vec<String> {
    let mut lines = row.notes.clone();
    if row.status.is_problem() {
        lines.extend(verify::report::manual_work(&row.verification));
        lines.extend(row.verification.notes.iter().cloned());
        lines.extend(
            row.backup.iter().map(|path| format!("the 0.11 state is backed up in `{}`", path.display())),
        );
    }
    lines
}
