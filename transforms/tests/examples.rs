//! Runs each `diff` example in the transforms' documentation through the whole pipeline.
//!
//! An example is one `main.tf`, unless `@@ path @@` lines split it into files. It is read as 0.11, or as 1.x
//! if it opens with `diff modern`. `regions:a,b` on that line passes `--regions`. Only the files that the
//! example shows are compared.

use std::collections::BTreeMap;
use std::fs;

use crate::rewrite::{Switch, TransformDoc};
use crate::tooling::PINS;
use crate::{Dialect, Migration, Options, Providers};

fn check(doc: &TransformDoc, settings: &str, diff: &str) {
    let mut files: BTreeMap<&str, [String; 2]> = BTreeMap::new();
    let mut name = "main.tf";
    for line in diff.lines() {
        if let Some(next) = line.strip_prefix("@@ ") {
            name = next.trim_end_matches(" @@");
            continue;
        }
        for (text, other_side) in files.entry(name).or_default().iter_mut().zip(['+', '-']) {
            if !line.starts_with(other_side) {
                text.extend([line.get(1..).unwrap_or_default(), "\n"]);
            }
        }
    }
    let folder = tempfile::tempdir().unwrap();
    for (name, [before, _]) in files.iter().filter(|(_, [before, _])| !before.trim().is_empty()) {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), before).unwrap();
    }
    let regions =
        settings.split_once("regions:").map(|(_, regions)| regions.split(',').map(str::to_owned).collect());
    let options = Options {
        from: Some(if settings.contains("modern") { Dialect::Modern } else { Dialect::Legacy }),
        enable: (doc.switch == Switch::Optional).then(|| doc.name.to_owned()).into_iter().collect(),
        providers: if doc.switch == Switch::Latest { Providers::Latest } else { Providers::Keep },
        regions: regions.unwrap_or_default(),
        // Other examples have a `.terraform-version` only to show which version ran them.
        skip: (doc.name != PINS.name).then(|| PINS.name.to_owned()).into_iter().collect(),
        ..Options::default()
    };
    let migration = Migration::plan(&[folder.path()], &options).unwrap();
    assert!(migration.failures.is_empty(), "{}: {:?}", doc.name, migration.failures);
    let rewrote = migration.changes.iter().flat_map(|change| &change.rewrites).any(|it| it.name == doc.name);
    let reported = migration.findings.iter().any(|finding| finding.name == doc.name);
    assert!(rewrote || reported, "`{}` does nothing in its own example", doc.name);
    for (name, [before, after]) in &files {
        let real = folder.path().canonicalize().unwrap().join(name);
        let is_at = |path: &std::path::Path| {
            crate::system::paths::normalize(&std::path::absolute(path).unwrap()) == real
        };
        let moved_away =
            migration.changes.iter().any(|change| change.renamed_from.as_deref().is_some_and(is_at));
        let result = match migration.changes.iter().find(|change| is_at(&change.path)) {
            Some(change) => String::from_utf8_lossy(change.after().unwrap_or_default()).into_owned(),
            None if moved_away => String::new(),
            None => before.clone(),
        };
        assert!(result == *after, "{name} in the documentation of `{}` comes out as:\n{result}", doc.name);
    }
}

#[test]
fn each_example_comes_out_as_shown() {
    let mut failed = Vec::new();
    for doc in crate::transforms::docs() {
        for block in doc.text().split("```diff").skip(1) {
            let (settings, diff) = block.split("```").next().unwrap().split_once('\n').unwrap();
            failed.extend(std::panic::catch_unwind(|| check(doc, settings, diff)).err().map(|_| doc.name));
        }
    }
    assert_eq!(failed, [""; 0]);
}

#[test]
fn names_are_distinct() {
    let mut names: Vec<_> = crate::transforms::docs().map(|doc| doc.name).collect();
    names.sort_unstable();
    assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
}
