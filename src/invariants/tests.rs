//! Checks the invariants on seeded mutations of the fixtures. `SEEDS=first..last` tries other seeds.

use std::fs;
use std::panic::catch_unwind;
use std::process::Command;

use fastrand::Rng;

use super::mutate::{mutant, near_hcl, samples};
use super::{FILES, plan, tree_of};
use crate::syntax::both_readings;

/// Runs `check` on the input generated from each seed, and reports the seeds that fail.
fn for_each_seed(usual: u64, input: impl Fn(&mut Rng) -> Vec<u8>, check: fn(&[u8])) {
    let chosen = std::env::var("SEEDS").ok().map(|range| {
        let (first, last) = range.split_once("..").unwrap();
        first.parse().unwrap()..last.parse().unwrap()
    });
    let fails = |seed: &u64| {
        let bytes = input(&mut Rng::with_seed(*seed));
        let shown = |_: &_| eprintln!("seed {seed} gives:\n{}\n", String::from_utf8_lossy(&bytes));
        catch_unwind(|| check(&bytes)).inspect_err(shown).is_err()
    };
    assert_eq!(chosen.unwrap_or(0..usual).filter(fails).take(20).collect::<Vec<_>>(), [0; 0]);
}

fn trees() -> impl Fn(&mut Rng) -> Vec<u8> {
    let native = samples(".tf");
    let variables = samples(".tfvars");
    let json = samples(".tf.json");
    move |rng| {
        let mut parts = [mutant(rng, &native), Vec::new(), Vec::new(), Vec::new()];
        match rng.usize(..8) {
            0 => parts[2] = mutant(rng, &variables),
            1 => parts[3] = mutant(rng, &json),
            2 => {
                parts[0].extend(b"\nmodule \"child\" {\n  source = \"./child\"\n}\n");
                parts[1] = mutant(rng, &native);
            }
            _ => {}
        }
        parts.join(&0x0c)
    }
}

#[test]
fn the_front_end_is_lossless() {
    let samples = samples(".tf");
    samples.iter().for_each(|sample| super::front_end(sample));
    for_each_seed(5000, |rng| mutant(rng, &samples), super::front_end);
}

#[test]
fn the_shortcut_reads_as_hcl_edit_does() {
    let migrated = |sample: &Vec<u8>| {
        let changes = plan(tree_of(sample).path()).changes;
        changes.into_iter().find(|change| change.before.is_some())?.after
    };
    let samples: Vec<_> = samples(".tf").iter().map(|it| migrated(it).unwrap_or(it.clone())).collect();
    let is_taken = |sample: &&Vec<u8>| both_readings(&String::from_utf8_lossy(sample)).is_some();
    assert!(samples.iter().filter(is_taken).count() * 10 > samples.len() * 9);
    samples.iter().for_each(|sample| super::shortcut(sample));
    for_each_seed(5000, |rng| mutant(rng, &samples), super::shortcut);
    for_each_seed(20_000, near_hcl, super::shortcut);
}

#[test]
fn output_parses_and_a_second_run_changes_nothing() {
    for_each_seed(2000, trees(), super::pipeline);
}

#[test]
fn a_repaired_state_needs_no_repair() {
    let samples = [include_bytes!("sample/state.json").to_vec()];
    for_each_seed(2000, |rng| mutant(rng, &samples), super::state);
}

#[test]
fn git_applies_the_diff_as_it_is_written() {
    for_each_seed(200, trees(), |bytes| {
        let folder = tree_of(bytes);
        let migration = plan(folder.path());
        if migration.changes.is_empty() {
            return;
        }
        // The diff's paths start at the working folder.
        let patch = tempfile::NamedTempFile::new().unwrap();
        fs::write(&patch, migration.diff()).unwrap();
        let depth = migration
            .modules
            .iter()
            .map(|module| module.path.iter().count() - usize::from(module.path.ends_with("child")))
            .min();
        let mut git = Command::new("git");
        git.current_dir(folder.path()).args(["-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"]);
        assert!(git.arg(format!("-p{}", depth.unwrap() + 1)).arg(patch.path()).status().unwrap().success());

        let written = tree_of(bytes);
        plan(written.path()).write(&crate::WriteOptions { allow_dirty: true }).unwrap();
        for name in FILES.iter().chain(&["versions.tf", "child/versions.tf", "main.tf.json"]) {
            assert_eq!(
                fs::read(folder.path().join(name)).ok(),
                fs::read(written.path().join(name)).ok(),
                "{name}"
            );
        }
    });
}
