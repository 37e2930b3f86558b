//! Finds the modules that a variable file belongs to when it lies in a folder of its own, as
//! `envs/prod.tfvars` does.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{File, Listing};

/// Assigns each variable file outside a module to the nearest module above it that declares any of its
/// variables. Failing that, it goes to the root modules that declare the most of them, if that is at least
/// half.
pub(super) fn adopt(listings: &mut BTreeMap<PathBuf, Listing>) {
    let strays: Vec<(PathBuf, File)> = (listings.values().filter(|listing| listing.configuration.is_empty()))
        .flat_map(|listing| listing.variables.iter().map(|file| (listing.path.clone(), file.clone())))
        .collect();
    if strays.is_empty() {
        return;
    }
    let called: FxHashSet<_> =
        listings.values().flat_map(|listing| &listing.sources).map(|(_, folder)| folder.clone()).collect();
    let mut declarers: FxHashMap<String, Vec<PathBuf>> = FxHashMap::default();
    for listing in listings.values() {
        for name in listing.configuration.iter().flat_map(declared_names) {
            declarers.entry(name).or_default().push(listing.path.clone());
        }
    }
    for (folder, file) in strays {
        let names = assigned_names(&file);
        let mut scores: BTreeMap<&PathBuf, usize> = BTreeMap::new();
        for module in names.iter().filter_map(|name| declarers.get(name)).flatten() {
            *scores.entry(module).or_default() += 1;
        }
        let above =
            scores.keys().rfind(|module| folder.starts_with(module)).map(|module| vec![(*module).clone()]);
        scores.retain(|module, _| !called.contains(*module));
        let best = scores.values().copied().max().unwrap_or(0).max(names.len().div_ceil(2));
        let owners = above.unwrap_or_else(|| {
            scores.iter().filter(|(_, score)| **score == best).map(|(it, _)| (*it).clone()).collect()
        });
        for owner in &owners {
            listings.get_mut(owner).into_iter().for_each(|listing| listing.variables.push(file.clone()));
        }
        if let Some(listing) = listings.get_mut(&folder).filter(|_| !owners.is_empty()) {
            listing.variables.retain(|other| other.name != file.name);
            listing.automatic_variables = 0;
        }
    }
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
