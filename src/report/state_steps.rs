//! The steps for the states, in the summary and the pull request. They lead to `tflift cutover`.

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
    let all: Vec<&Root> = migration.roots.iter().collect();
    let names = listing(all.iter().map(|root| folder(root)), LISTED_ROOTS);
    let roots = match all.as_slice() {
        [] => return Vec::new(),
        [_] => names,
        all if has_unknown_order(migration) => {
            format!("{}, whose order is unknown", plural(all.len(), "root"))
        }
        _ if runbook::is_ordered(migration) => format!("{names}, in that order"),
        all => plural(all.len(), "root"),
    };
    let command = match runbook::cutover_folders(migration).as_slice() {
        [only] => runbook::cutover_command(only, migration.target),
        _ => runbook::cutover_command(Path::new("DIR"), migration.target),
    };
    let step = format!(
        "Then `{command} --write` moves the states of {roots}. Without --write it rehearses on copies, which you \
         can do now with the same options."
    );
    vec![step + &warning(migration, LISTED_ROOTS)]
}

/// A sentence about the states that need a repair, with a space before it. Empty if there are none.
fn warning(migration: &Migration, listed: usize) -> String {
    let broken: Vec<&Root> = migration.roots.iter().filter(|root| root.needs_repair).collect();
    match listing(broken.into_iter().map(folder), listed) {
        roots if roots.is_empty() => roots,
        roots => format!(" Do not plan or merge before it has repaired the state of {roots}."),
    }
}

/// The steps after `--write`. They name every root, because a later run finds nothing to migrate and cannot
/// list them.
pub(super) fn in_full(migration: &Migration) -> Vec<String> {
    let order = match migration.roots.as_slice() {
        [] => return Vec::new(),
        [_] => String::new(),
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
            format!(" {}\n{lines}", order_heading(migration, |text| escape::terminal(text).to_string()))
        }
        roots => {
            let names = listing(roots.iter().map(folder), usize::MAX);
            format!(" Take the {} roots in any order: {names}.", roots.len())
        }
    };
    let folders = runbook::cutover_folders(migration);
    let script = if folders.len() > LISTED_ROOTS {
        let names = listing(folders.iter().map(|folder| escape::path(folder)), usize::MAX);
        format!("{}DIR is each of {names}.\n", runbook::script(&["DIR".into()], migration.target, "  "))
    } else {
        runbook::script(&folders, migration.target, "  ")
    };
    let product = runbook::product(migration.target);
    vec![
        format!(
            "Move the states to {product} with `tflift cutover`.{}\n{script}{}{order}",
            warning(migration, usize::MAX),
            by_hand(migration)
        ),
        last_step(migration),
    ]
}

fn by_hand(migration: &Migration) -> String {
    let command = runbook::repair_command(migration.target);
    format!("To move a state by hand instead, `{command}` prints its steps.")
}

fn last_step(migration: &Migration) -> String {
    let program = runbook::program(migration.target);
    let mut sentences = Vec::new();
    if migration.roots.iter().any(|root| !root.is_unit) {
        sentences.push(format!(
            "In each root, delete `.terraform` and run `{program} init`. Then `{program} plan` shows no changes."
        ));
    }
    if migration.roots.iter().any(|root| root.is_unit) {
        sentences.push(format!(
            "In each Terragrunt unit, delete `.terraform` and `.terragrunt-cache`, unless a state lies there. Then \
             `terragrunt plan --tf-path {program}` shows no changes."
        ));
    }
    sentences.join(" ")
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
        head += "**Do not plan or merge before `tflift cutover --write` has repaired the states.** ";
    }
    let mut folders = runbook::cutover_folders(migration);
    let others = match folders.split_off(folders.len().min(LISTED_ROOTS)).len() {
        0 => String::new(),
        count => format!("Do the same in each of the other repositories ({count}). "),
    };
    // An indented block, because a folder's name could end a fenced one.
    head += &format!(
        "With the migrated code checked out, run:\n\n{}\n{others}{}\n\n",
        runbook::script(&folders, migration.target, "    "),
        last_step(migration),
    );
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
        items.extend(
            broken.into_iter().map(|root| format!("{bullet} {}, whose state needs a repair\n", folder(root))),
        );
        // If the order matters, list every root, so that the user knows where each one belongs.
        let sound =
            listing(sound.into_iter().map(folder), if is_ordered { usize::MAX } else { LISTED_ROOTS });
        items.extend((!sound.is_empty()).then(|| format!("{bullet} {sound}\n")));
    }
    Section { head, items, tail: String::new() }
}
