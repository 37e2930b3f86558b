//! The reports of a verification, and the sentences that they share. A sentence quotes in backticks what
//! comes from the user's files, and each format escapes it.

mod json;
mod markdown;
mod text;
mod values;

pub(crate) use json::render as json;
pub(crate) use markdown::render as markdown;
pub(crate) use text::{error, render as text};

use super::Error;
use super::outcome::{Cause, Changed, Origin, Outcome, Place, Verdict};
use crate::Level;
use crate::report::{level_name, plural};
use crate::system::escape;

/// How many attributes of one resource are listed for a person.
const MAX_ATTRIBUTES: usize = 12;

const FOLDER_REMARK: &str = "this is made from the absolute path of the folder; it may differ only because the \
                             plan ran on a copy, or because the state was last applied from elsewhere";

/// The verdict in a few words, and a sentence on what it rests on.
fn conclusion(outcome: &Outcome) -> (String, String) {
    let program = outcome.program.as_deref().unwrap_or("Terraform");
    let basis = match (&outcome.comparison, &outcome.state) {
        _ if outcome.error.is_some() => "The check could not be finished.".to_owned(),
        (Some(comparison), Some(state)) => format!(
            "{program} checked {} and {} against `{}`{}, {} a refresh.",
            plural(comparison.resources, "resource"),
            plural(comparison.outputs, "output"),
            escape::slashed(state),
            match outcome.workspace.as_deref() {
                None | Some("default") => String::new(),
                Some(name) => format!(" in workspace `{name}`"),
            },
            if outcome.refreshed { "with" } else { "without" },
        ),
        (_, Some(_)) => "The state cannot be repaired as it is, so nothing was planned.".to_owned(),
        (_, None) => format!(
            "There is no state, so {program} ran only init and validate. \
             That does not prove that the plan is empty: pass --state FILE for that."
        ),
    };
    let title = match outcome.verdict() {
        Verdict::Unchanged => "No changes".to_owned(),
        Verdict::Validated => "Valid, but not planned".to_owned(),
        Verdict::Manual if outcome.comparison.is_some() => {
            "The plan is empty, but manual work is left".to_owned()
        }
        Verdict::Manual => "Manual work is left".to_owned(),
        Verdict::Error => "Nothing was proved".to_owned(),
        Verdict::Changes => {
            let outputs = changes(outcome).iter().filter(|change| change.is_output).count();
            let counts = [(changes(outcome).len() - outputs, "resource"), (outputs, "output")];
            let counts = counts.into_iter().filter(|(count, _)| *count > 0);
            counts.map(|(count, noun)| plural(count, noun)).collect::<Vec<_>>().join(" and ")
                + " would change"
        }
    };
    (title, basis)
}

fn changes(outcome: &Outcome) -> &[Changed] {
    outcome.comparison.as_ref().map_or(&[], |comparison| &comparison.changes)
}

/// The lists that follow the changes, each with its heading. Empty ones are left out.
fn sections(outcome: &Outcome) -> Vec<(&'static str, Vec<String>)> {
    let findings = |manual: bool| {
        let findings = outcome.findings.iter().filter(move |it| (it.level == Level::Manual) == manual);
        findings
            .map(|it| format!("`{}:{}` ({}): {}", escape::slashed(&it.path), it.line, it.name, it.message))
    };
    let harmless = outcome.comparison.iter().flat_map(|comparison| &comparison.harmless);
    let mut sections = vec![
        ("Manual work", findings(true).chain(outcome.obstacles.iter().cloned()).collect::<Vec<_>>()),
        (
            "In the plan, but no change",
            harmless.map(|it| format!("`{}` {}", it.address, it.detail)).collect(),
        ),
        ("Repaired in the copied state", outcome.repairs.clone()),
        ("To review", findings(false).collect()),
        ("Notes", notes(outcome)),
    ];
    sections.retain(|(_, lines)| !lines.is_empty());
    sections
}

fn notes(outcome: &Outcome) -> Vec<String> {
    let mut notes = outcome.notes.clone();
    if outcome.migrated_files > 0 {
        let paths = outcome.migrated_paths.iter().map(|path| escape::shell_word(&escape::slashed(path)));
        notes.push(format!(
            "{} migrated in the copy only; `tflift --write {}`, with the same options, does it to yours",
            plural(outcome.migrated_files, "file"),
            paths.collect::<Vec<_>>().join(" "),
        ));
        if outcome.error.as_ref().and_then(Error::failed_command).is_some() {
            notes.push("the lines that Terraform quotes are those of the migrated copy".to_owned());
        }
    }
    if !outcome.repairs.is_empty() && outcome.obstacles.is_empty() {
        notes.push("your own state needs `tflift state` before its next plan".to_owned());
    }
    if !changes(outcome).is_empty() {
        let drift = if outcome.refreshed { ", and so does drift" } else { "" };
        notes.push(format!("an edit that was never applied shows as a change too{drift}"));
    }
    notes
}

fn place(place: &Place) -> String {
    format!("{}:{}", escape::slashed(&place.path), place.line)
}

/// A line for each thing that may explain a value.
fn remarks(origin: &Origin) -> Vec<String> {
    let cause = |cause: &Cause| match cause.level {
        Level::Safe => format!("rewritten by `{}` at `{}`", cause.name, place(&cause.place)),
        level => format!("{} finding `{}` at `{}`", level_name(level), cause.name, place(&cause.place)),
    };
    origin.causes.iter().map(cause).chain(origin.uses_folder.then(|| FOLDER_REMARK.to_owned())).collect()
}
