//! The steps that move each root's state to 1.x, for the summary and the pull request.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::migration::Root;
use crate::system::escape;
use crate::terraform::handover::{self, Step};
use crate::{Migration, Target};

/// The program that runs the migrated code.
pub(super) fn program(target: Target) -> &'static str {
    match target {
        Target::Terraform => "terraform",
        Target::OpenTofu => "tofu",
    }
}

/// The product name of the target, for use in a sentence.
pub(crate) fn product(target: Target) -> &'static str {
    match target {
        Target::Terraform => "Terraform 1.x",
        Target::OpenTofu => "OpenTofu",
    }
}

/// Whether the roots must be taken in the order in which they are listed.
pub(super) fn is_ordered(migration: &Migration) -> bool {
    migration.roots.iter().any(|root| !root.reads.is_empty())
}

/// The roots in groups, each of which reads only the states of earlier groups.
pub(super) fn waves(migration: &Migration) -> Vec<Vec<&Root>> {
    let mut waves: Vec<Vec<&Root>> = Vec::new();
    let mut last = FxHashSet::default();
    for root in &migration.roots {
        match waves.last_mut() {
            Some(wave) if !root.reads.iter().any(|source| last.contains(source)) => wave.push(root),
            _ => {
                waves.push(vec![root]);
                last.clear();
            }
        }
        last.insert(&root.path);
    }
    waves
}

/// The command that repairs the state at `FILE` of the root in `folder`.
pub(super) fn repair_command(folder: &Path, target: Target) -> String {
    let target = if target == Target::OpenTofu { " --target opentofu" } else { "" };
    format!("tflift state FILE --config {}{target} --write", escape::shell_path(folder))
}

pub(super) const FIRST_INIT_REMARK: &str = "go on only if it works, or fails on a legacy provider address";

/// The shell command for `step`. `flags` must already be quoted for the shell.
pub(super) fn command(step: Step<'_>, target: Target, flags: Vec<String>) -> String {
    let quoted;
    let mut step = step;
    if let Step::ReplaceProvider { old, new } = step {
        quoted = [old, new].map(escape::shell_word);
        step = Step::ReplaceProvider { old: &quoted[0], new: &quoted[1] };
    }
    match step.arguments(flags) {
        Some(arguments) => format!("{} {}", program(target), arguments.join(" ")),
        None => "rm -rf .terraform".to_owned(),
    }
}

/// One line of a script, with `remark` as its comment.
pub(super) fn line(indent: &str, command: &str, remark: &str) -> String {
    if remark.is_empty() {
        format!("{indent}{command}\n")
    } else {
        format!("{indent}{command}  # {remark}\n")
    }
}

/// The commands that every root needs once 1.x can read its state. Each line starts with `indent`.
pub(super) fn script(target: Target, indent: &str) -> String {
    let mut script = String::new();
    for step in handover::steps(true, &[("-/NAME".to_owned(), "SOURCE".to_owned())]) {
        let remark = match step {
            Step::RemoveDataDir => "this also forgets the selected workspace",
            Step::FirstInit => FIRST_INIT_REMARK,
            Step::ReplaceProvider { .. } => "for each provider, as in -/aws hashicorp/aws",
            Step::Plan => "expect no changes",
            Step::Init | Step::RefreshOnly => "",
        };
        script += &line(indent, &command(step, target, Vec::new()), remark);
    }
    script
}
