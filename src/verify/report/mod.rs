//! The reports of a verification, and the sentences that they share. A sentence quotes in backticks what
//! comes from the user's files, and each format escapes it.

pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod text;
mod values;

use super::Error;
use super::verification::{Cause, Changed, Origin, SourceLine, Verdict, Verification};
use crate::Level;
use crate::report::{level_name, plural};
use crate::system::escape;

/// The most attributes to list for one resource.
const MAX_ATTRIBUTES: usize = 12;

const FOLDER_REMARK: &str = "this value uses the absolute path of the folder; it may differ only because the \
                             plan ran on a copy, or because the state was last applied from elsewhere";

/// A short title for the verdict, and a sentence that says what was checked.
fn conclusion(verification: &Verification) -> (String, String) {
    let program = verification.program.as_deref().unwrap_or("Terraform");
    let basis = match (&verification.comparison, &verification.state) {
        _ if verification.error.is_some() => "The check could not be finished.".to_owned(),
        (Some(comparison), Some(state)) => format!(
            "{program} checked {} and {} against `{}`{}, {} a refresh.",
            plural(comparison.resources, "resource"),
            plural(comparison.outputs, "output"),
            escape::slashed(state),
            match verification.workspace.as_deref() {
                None | Some("default") => String::new(),
                Some(name) => format!(" in workspace `{name}`"),
            },
            if verification.refreshed { "with" } else { "without" },
        ),
        (_, Some(_)) => "The state cannot be repaired as it is, so nothing was planned.".to_owned(),
        (_, None) => format!(
            "There is no state, so {program} ran only init and validate. \
             That does not prove that the plan is empty: pass --state FILE for that."
        ),
    };
    let title = match verification.verdict() {
        Verdict::Unchanged => "No changes".to_owned(),
        Verdict::Validated => "Valid, but not planned".to_owned(),
        Verdict::Manual if verification.comparison.is_some() => {
            "The plan is empty, but manual work is left".to_owned()
        }
        Verdict::Manual => "Manual work is left".to_owned(),
        Verdict::Error => "Nothing was proved".to_owned(),
        Verdict::Changes => what_changes(verification),
    };
    (title, basis)
}

/// The number of changes in words, such as "2 resources would change".
pub(crate) fn what_changes(verification: &Verification) -> String {
    let outputs = changes(verification).iter().filter(|change| change.is_output).count();
    let counts = [(changes(verification).len() - outputs, "resource"), (outputs, "output")];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    counts.map(|(count, noun)| plural(count, noun)).collect::<Vec<_>>().join(" and ") + " would change"
}

fn changes(verification: &Verification) -> &[Changed] {
    verification.comparison.as_ref().map_or(&[], |comparison| &comparison.changes)
}

/// The lists that follow the changes, each with its heading. Empty ones are left out.
fn sections(verification: &Verification) -> Vec<(&'static str, Vec<String>)> {
    let harmless = verification.comparison.iter().flat_map(|comparison| &comparison.harmless);
    let mut sections = vec![
        ("Manual work", manual_work(verification)),
        (
            "In the plan, but no change",
            harmless.map(|it| format!("`{}` {}", it.address, it.detail)).collect(),
        ),
        ("Repaired in the copied state", verification.repairs.clone()),
        ("To review", findings(verification, |level| level != Level::Manual)),
        ("Notes", notes(verification)),
    ];
    sections.retain(|(_, lines)| !lines.is_empty());
    sections
}

/// A line for each manual finding, and for each obstacle to the state repair.
pub(crate) fn manual_work(verification: &Verification) -> Vec<String> {
    [findings(verification, |level| level == Level::Manual), verification.obstacles.clone()].concat()
}

fn findings(verification: &Verification, is_wanted: fn(Level) -> bool) -> Vec<String> {
    let findings = verification.findings.iter().filter(|it| is_wanted(it.level));
    findings
        .map(|it| format!("`{}:{}` ({}): {}", escape::slashed(&it.path), it.line, it.name, it.message))
        .collect()
}

fn notes(verification: &Verification) -> Vec<String> {
    let mut notes = verification.notes.clone();
    if verification.migrated_files > 0 {
        let paths = verification.migrated_paths.iter().map(|path| escape::shell_path(path));
        notes.push(format!(
            "{} migrated in the copy only; `tflift --write {}`, with the same options, migrates your own files",
            plural(verification.migrated_files, "file"),
            paths.collect::<Vec<_>>().join(" "),
        ));
        if verification.error.as_ref().and_then(Error::failed_command).is_some() {
            notes.push("the lines that Terraform quotes are those of the migrated copy".to_owned());
        }
    }
    if !verification.repairs.is_empty() && verification.obstacles.is_empty() {
        notes.push("repair your own state with `tflift state` before its next plan".to_owned());
    }
    if !changes(verification).is_empty() {
        let drift = if verification.refreshed { ", and so does drift" } else { "" };
        notes.push(format!("edits that you never applied also show as changes{drift}"));
    }
    notes
}

fn place(place: &SourceLine) -> String {
    format!("{}:{}", escape::slashed(&place.path), place.line)
}

/// One line for each possible cause of a changed value.
fn remarks(origin: &Origin) -> Vec<String> {
    let cause = |cause: &Cause| match cause.level {
        Level::Safe => format!("rewritten by `{}` at `{}`", cause.name, place(&cause.place)),
        level => format!("{} finding `{}` at `{}`", level_name(level), cause.name, place(&cause.place)),
    };
    origin.causes.iter().map(cause).chain(origin.uses_folder.then(|| FOLDER_REMARK.to_owned())).collect()
}
