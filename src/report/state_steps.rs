//! Puts the runbook into the summary and the pull request.

use std::path::Path;

use super::section::Section;
use super::{listing, plural, runbook};
use crate::Migration;
use crate::migration::Root;
use crate::system::escape::{self, markdown_code, slashed};

/// A dry run names this many roots in one list, and `--write` gives this many a line each.
const LISTED_ROOTS: usize = 5;

/// Each reason for an unknown order names this many examples.
const LISTED_READS: usize = 3;

/// What will follow `--write`, in brief.
pub(super) fn outlook(migration: &Migration) -> Vec<String> {
    let names = |roots: &[&Root]| listing(roots.iter().map(|root| folder(root)), LISTED_ROOTS);
    let all: Vec<&Root> = migration.roots.iter().collect();
    let broken: Vec<&Root> = migration.roots.iter().filter(|root| root.needs_repair).collect();
    let mut steps = Vec::new();
    if !broken.is_empty() {
        steps.push(format!(
            "Do not plan or merge before `tflift state` has repaired the state of {}. Keep a checkout of the old \
             code, since only Terraform 0.11 can pull and push that state.",
            names(&broken)
        ));
    }
    let roots = match all.as_slice() {
        [] => return steps,
        [only] => folder(only),
        all if has_unknown_order(migration) => {
            format!("each of {}, whose order is unknown", plural(all.len(), "root"))
        }
        all if runbook::is_ordered(migration) => format!("{}, in that order", names(all)),
        all => format!("each of {}", plural(all.len(), "root")),
    };
    let program = runbook::program(migration.target);
    steps.push(format!("Run `{program} plan` in {roots}. --write prints the commands that lead up to it."));
    steps
}

/// The steps after `--write`. They name every root, because a later run finds nothing to migrate and cannot
/// list them.
pub(super) fn in_full(migration: &Migration) -> Vec<String> {
    let broken: Vec<&Root> = migration.roots.iter().filter(|root| root.needs_repair).collect();
    let command = |folder: &Path| format!("  {}\n", runbook::repair_command(folder, migration.target));
    let commands: String = if broken.len() > LISTED_ROOTS {
        format!("{}DIR is each of {}.\n", command(Path::new("DIR")), all_paths(&broken))
    } else {
        broken.iter().map(|root| command(&root.path)).collect()
    };
    let mut steps = Vec::new();
    if !commands.is_empty() {
        steps.push(format!(
            "Do not plan or merge before the state of each workspace is repaired:\n{commands}\
             FILE is terraform.tfstate, or a remote state pulled with Terraform 0.11. Only 0.11 can pull and \
             push that state, so keep a checkout of the old code."
        ));
    }
    let heading = match migration.roots.as_slice() {
        [] => return steps,
        [only] => format!("In {}, run:", folder(only)),
        roots if runbook::is_ordered(migration) || has_unknown_order(migration) => {
            let wave = |(at, wave): (usize, Vec<&Root>)| {
                format!("{} {}.\n", if at == 0 { "First" } else { "Then" }, all_paths(&wave))
            };
            let lines: String = if roots.len() > LISTED_ROOTS && !runbook::is_ordered(migration) {
                format!("{}.\n", all_paths(&roots.iter().collect::<Vec<_>>()))
            } else if roots.len() > LISTED_ROOTS {
                runbook::waves(migration).into_iter().enumerate().map(wave).collect()
            } else {
                roots.iter().map(with_reads).collect()
            };
            format!(
                "{}\n{lines}In each, run:",
                order_heading(migration, |text| escape::terminal(text).to_string())
            )
        }
        roots => {
            let names = listing(roots.iter().map(folder), usize::MAX);
            format!("Take the {} roots in any order: {names}.\nIn each, run:", roots.len())
        }
    };
    steps.push(format!("{heading}\n{}", runbook::script(migration.target, "  ")));
    steps
}

/// Whether a root reads a state that may belong to any of the others.
fn has_unknown_order(migration: &Migration) -> bool {
    migration.roots.len() > 1 && migration.roots.iter().any(|root| !root.unmatched_reads.is_empty())
}

/// Introduces the list of roots where their order matters. `quote` prepares a path or an address for display.
fn order_heading(migration: &Migration, quote: impl Fn(&str) -> String) -> String {
    if !has_unknown_order(migration) {
        return "Take the roots in this order, since some read the state of others:".to_owned();
    }
    let name = |root: &Root| quote(&slashed(&root.path));
    let mut unlocated = Vec::new();
    let mut unmatched = Vec::new();
    for root in &migration.roots {
        for read in &root.unmatched_reads {
            let reads = if read.locations.is_empty() { &mut unlocated } else { &mut unmatched };
            reads.push(format!("{} in {}", quote(&read.address), name(root)));
        }
    }
    let unnamed = migration.roots.iter().filter(|root| root.own_states.is_empty()).map(name).collect();
    let mut heading = "The order of the roots is unknown.".to_owned();
    for (reason, items) in [
        ("No root is known to write the state that is read by", unmatched),
        ("The code does not show which state is read by", unlocated),
        ("Neither the backend block nor tflift.toml names the state of", unnamed),
    ] {
        if !items.is_empty() {
            heading += &format!(" {reason} {}.", listing(items.into_iter(), LISTED_READS));
        }
    }
    heading + " Take each root before those that read its state:"
}

fn folder(root: &Root) -> String {
    match escape::path(&root.path) {
        path if path == "." => "this folder".to_owned(),
        path => path,
    }
}

fn all_paths(roots: &[&Root]) -> String {
    listing(roots.iter().map(|root| escape::path(&root.path)), usize::MAX)
}

fn with_reads(root: &Root) -> String {
    match listing(root.reads.iter().map(|path| escape::path(path)), LISTED_ROOTS) {
        reads if reads.is_empty() => format!("  {}\n", escape::path(&root.path)),
        reads => format!("  {} (reads {reads})\n", escape::path(&root.path)),
    }
}

pub(super) fn for_markdown(migration: &Migration) -> Section {
    let mut head = "## State runbook\n\n".to_owned();
    if migration.roots.iter().any(|root| root.needs_repair) {
        head += "**Do not plan or merge before the states are repaired**, once for each workspace. `FILE` is \
                 `terraform.tfstate`, or a remote state pulled with Terraform 0.11. Only 0.11 can pull and push \
                 that state, so keep a checkout of the old code.\n\n";
    } else {
        head += "No state needs a repair.\n\n";
    }
    let is_ordered = runbook::is_ordered(migration);
    if is_ordered || has_unknown_order(migration) {
        head += &format!("{}\n\n", order_heading(migration, markdown_code));
    } else {
        head += "The roots, in any order:\n\n";
    }
    let bullet = if is_ordered { "1." } else { "-" };
    let folder = |root: &Root| markdown_code(&slashed(&root.path));
    let mut items = Vec::new();
    for wave in runbook::waves(migration) {
        let (broken, sound): (Vec<&Root>, Vec<&Root>) = wave.into_iter().partition(|root| root.needs_repair);
        for root in broken {
            let command = markdown_code(&runbook::repair_command(&root.path, migration.target));
            items.push(format!("{bullet} {}: first repair its state with {command}\n", folder(root)));
        }
        // If the order matters, list every root, so that the user knows where each one belongs.
        let sound =
            listing(sound.into_iter().map(folder), if is_ordered { usize::MAX } else { LISTED_ROOTS });
        items.extend((!sound.is_empty()).then(|| format!("{bullet} {sound}\n")));
    }
    let tail = format!("\nIn each root, run:\n\n```sh\n{}```\n", runbook::script(migration.target, ""));
    Section { head, items, tail }
}
