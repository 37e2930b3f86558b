//! The steps that carry each root's state across, for the summary and the pull request.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::migration::Root;
use crate::system::escape;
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

/// The roots in groups, each of which reads only the states of earlier groups.
pub(super) fn waves(migration: &Migration) -> Vec<Vec<&Root>> {
    let (mut waves, mut last) = (Vec::<Vec<&Root>>::new(), FxHashSet::default());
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
    format!("tflift state FILE --config {}{target} --write", escape::shell_word(&escape::slashed(folder)))
}

/// The commands that every root needs once its state can be read, each with a remark.
fn commands(target: Target) -> [(String, &'static str); 6] {
    let program = program(target);
    [
        ("rm -rf .terraform".to_owned(), "this also forgets the selected workspace"),
        (format!("{program} init"), "may fail on a legacy provider address; go on"),
        (
            format!("{program} state replace-provider -- -/NAME SOURCE"),
            "for each provider, as in -/aws hashicorp/aws",
        ),
        (format!("{program} init"), ""),
        (format!("{program} plan"), "expect no changes"),
        (format!("{program} apply -refresh-only"), ""),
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
