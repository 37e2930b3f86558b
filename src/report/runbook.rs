//! The steps that move each root's state to 1.x, for the summary and the pull request.

use std::collections::BTreeMap;
use std::iter;
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::migration::Root;
use crate::system::escape;
use crate::terraform::handover::Step;
use crate::terraform::terragrunt::CACHE;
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

fn target_flag(target: Target) -> &'static str {
    if target == Target::OpenTofu { " --target opentofu" } else { "" }
}

/// The command that lists the repairs of one state, and the steps that follow.
pub(super) fn repair_command(target: Target) -> String {
    format!("tflift state FILE --config ROOT{}", target_flag(target))
}

/// The command that rehearses the hand-over of the states under `folder`.
pub(super) fn cutover_command(folder: &Path, target: Target) -> String {
    let is_here = folder.as_os_str().is_empty() || folder == Path::new(".");
    let folder = if is_here { String::new() } else { format!(" {}", escape::shell_path(folder)) };
    format!("tflift cutover{folder}{}", target_flag(target))
}

/// For each repository, the deepest folder that holds all its migrated roots.
pub(super) fn cutover_folders(migration: &Migration) -> Vec<PathBuf> {
    let steps_up = |path: &Path| path.components().take_while(|it| *it == Component::ParentDir).count();
    let mut folders = BTreeMap::<_, PathBuf>::new();
    for root in &migration.roots {
        let folder = folders.entry(&root.repository).or_insert_with(|| root.path.clone());
        let shared: PathBuf =
            folder.iter().zip(&root.path).take_while(|(a, b)| a == b).map(|it| it.0).collect();
        let up = steps_up(folder).max(steps_up(&root.path));
        *folder =
            if steps_up(&shared) < up { iter::repeat_n(Component::ParentDir, up).collect() } else { shared };
    }
    folders.into_values().collect()
}

pub(super) const CACHE_REMARK: &str = "first move out any state that lies in the cache";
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

/// The shell command for `step` in a Terragrunt unit. `flags` must already be quoted for the shell.
pub(super) fn unit_command(step: Step<'_>, target: Target, flags: Vec<String>) -> String {
    match step {
        Step::RemoveDataDir => format!("rm -rf .terraform {CACHE}"),
        // Terragrunt would run `init` first, which fails. It also spoils the `--` that a bare `-/NAME` needs.
        Step::ReplaceProvider { old, new } => {
            let host = target.default_host();
            let old = if old.starts_with("-/") { format!("{host}/{old}") } else { old.to_owned() };
            let words = [flags, [&*old, new].map(escape::shell_word).to_vec()].concat();
            format!("terragrunt run --no-auto-init -- state replace-provider {}", words.join(" "))
        }
        _ => format!("terragrunt {}", step.arguments(flags).unwrap_or_default().join(" ")),
    }
}

/// The command that makes Terragrunt run the target. By itself it prefers OpenTofu.
pub(super) fn choose_program(target: Target) -> String {
    format!("export TG_TF_PATH={}", program(target))
}

/// One line of a script, with `remark` as its comment.
pub(super) fn line(indent: &str, command: &str, remark: &str) -> String {
    if remark.is_empty() {
        format!("{indent}{command}\n")
    } else {
        format!("{indent}{command}  # {remark}\n")
    }
}

/// The commands that hand over the states under `folders`. Each line starts with `indent`.
pub(super) fn script(folders: &[PathBuf], target: Target, indent: &str) -> String {
    let mut script = String::new();
    for folder in folders {
        let command = cutover_command(folder, target);
        script += &line(indent, &format!("{command}        "), "plan each state on a copy");
        script +=
            &line(indent, &format!("{command} --write"), "back up and push each state whose plan is empty");
    }
    script
}
