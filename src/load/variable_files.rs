//! Finds the modules that a variable file belongs to when it lies in a folder of its own, as
//! `envs/prod.tfvars` does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{File, Listing};

/// Assigns each variable file outside a module to the nearest module above it that declares any of its
/// variables. Failing that, it goes to the root modules that declare the most of them, if that is at least
/// half. The `settled` files are left where they are.
pub(super) fn adopt(listings: &mut BTreeMap<PathBuf, Listing>, settled: &BTreeSet<PathBuf>) {
    let strays: Vec<(PathBuf, File)> = (listings.values().filter(|listing| listing.configuration.is_empty()))
        .flat_map(|listing| listing.variables.iter().map(|file| (listing.path.clone(), file.clone())))
        .filter(|(_, file)| !settled.contains(&file.path))
        .collect();
    if strays.is_empty() {
        return;
    }
    let called: FxHashSet<_> =
        listings.values().flat_map(|listing| &listing.sources).map(|(_, folder)| folder.clone()).collect();
    // A folder is known by its position here, because paths are slow to compare.
    let mut folders: Vec<&mut Listing> = listings.values_mut().collect();
    let positions: FxHashMap<_, usize> = folders.iter().map(|folder| folder.path.clone()).zip(0..).collect();
    let is_called: Vec<bool> = folders.iter().map(|folder| called.contains(&folder.path)).collect();
    let mut declarers: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (position, folder) in folders.iter().enumerate() {
        for name in folder.configuration.iter().flat_map(declared_names) {
            declarers.entry(name).or_default().push(position);
        }
    }
    // The files of different environments tend to set the same names.
    let mut scores_by_names = FxHashMap::default();
    for (folder, file) in strays {
        let names = assigned_names(&file);
        let least = names.len().div_ceil(2);
        let scores = scores_by_names.entry(names).or_insert_with_key(|names| scores(names, &declarers));
        let mut enclosing = folder.ancestors().filter_map(|above| positions.get(above));
        let owners = match enclosing.find(|module| scores.contains_key(module)) {
            Some(module) => vec![*module],
            None => {
                let roots = || scores.iter().filter(|(module, _)| !is_called[**module]);
                let best = roots().map(|(_, score)| *score).fold(least, usize::max);
                roots().filter(|(_, score)| **score == best).map(|(module, _)| *module).collect()
            }
        };
        for owner in &owners {
            folders[*owner].variables.push(file.clone());
        }
        if let Some(home) = positions.get(&folder).filter(|_| !owners.is_empty()) {
            folders[*home].variables.retain(|other| other.name != file.name);
            folders[*home].automatic_variables = 0;
        }
    }
}

/// How many of `names` each module declares.
fn scores(names: &[String], declarers: &FxHashMap<String, Vec<usize>>) -> FxHashMap<usize, usize> {
    let mut scores = FxHashMap::default();
    for module in names.iter().filter_map(|name| declarers.get(name)).flatten() {
        *scores.entry(*module).or_default() += 1;
    }
    scores
}

fn lines(file: &File) -> impl Iterator<Item = &str> {
    let lines = file.bytes.iter().flat_map(|bytes| bytes.split(|byte| *byte == b'\n'));
    lines.filter_map(|line| std::str::from_utf8(line).ok())
}

/// The name that `text` starts with, without quotes.
fn leading_name(text: &str) -> Option<String> {
    let name = text
        .trim_start_matches('"')
        .split(|next: char| !next.is_alphanumeric() && !matches!(next, '_' | '-'))
        .next()?;
    (!name.is_empty()).then(|| name.to_owned())
}

fn declared_names(file: &File) -> Vec<String> {
    lines(file)
        .filter_map(|line| leading_name(line.trim_start().strip_prefix("variable ")?.trim_start()))
        .collect()
}

/// The names at the file's outermost indentation.
fn assigned_names(file: &File) -> Vec<String> {
    let assignments = || {
        lines(file).filter(|line| line.contains(['=', ':', '{']) && leading_name(line.trim_start()).is_some())
    };
    let indent = |line: &str| line.len() - line.trim_start().len();
    let outermost = assignments().map(indent).min();
    assignments()
        .filter(|line| Some(indent(line)) == outermost)
        .filter_map(|line| leading_name(line.trim_start()))
        .collect()
}
