//! The steps that carry each root's state across, for the summary and the pull request.

use super::escape;
use crate::migration::Root;
use crate::{Migration, Target};

/// The program that runs the migrated code.
pub(super) fn program(target: Target) -> &'static str {
    match target {
        Target::Terraform => "terraform",
        Target::OpenTofu => "tofu",
    }
}

/// The name of that program in prose.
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

/// The command that repairs the state of `root`, which is at `FILE`.
pub(super) fn repair_command(root: &Root) -> String {
    format!("tflift state FILE --config {} --write", escape::shell_word(&escape::slashed(&root.path)))
}

/// The commands that every root needs once its state can be read, each with a remark.
fn commands(target: Target) -> [(String, &'static str); 5] {
    let program = program(target);
    [
        ("rm -rf .terraform".to_owned(), "this also forgets the selected workspace"),
        (format!("{program} init"), "may fail on a legacy provider address; go on"),
        (format!("{program} state replace-provider -- -/NAME hashicorp/NAME"), "for each provider it names"),
        (format!("{program} init"), ""),
        (format!("{program} plan"), "expect no changes"),
    ]
}

/// [`commands`] as lines of a script, each starting with `indent`.
pub(super) fn script(target: Target, indent: &str) -> String {
    let line = |(command, remark): (String, &str)| match remark {
        "" => format!("{indent}{command}\n"),
        _ => format!("{indent}{command}  # {remark}\n"),
    };
    commands(target).map(line).concat()
}
