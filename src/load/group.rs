//! Finds the modules to read, and splits them into groups that have nothing to do with each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::listing::{File, Listing};
use super::{Scope, downloads, variable_files};
use crate::analysis::Disk;
use crate::{Error, Options};

/// Folders that call each other or share files. Nothing in it is parsed yet.
pub(crate) struct Group {
    pub(super) listings: Vec<Listing>,
    /// The files that `--var-file` names.
    pub(super) given_variables: Vec<File>,
}

/// The groups, in order of path, and a note for each path that holds nothing to migrate.
pub(crate) fn discover(scope: &Scope, options: &Options) -> Result<(Vec<Group>, Vec<String>), Error> {
    let given_variables =
        options.var_files.iter().map(|path| given_file(path)).collect::<Result<Vec<_>, _>>()?;
    let inside = scope
        .paths
        .iter()
        .flat_map(|path| if path.file.is_some() { vec![path.folder.clone()] } else { folders(&path.folder) });
    let inside: BTreeSet<PathBuf> = inside.filter(|folder| scope.holds_folder(folder)).collect();
    // Callers anywhere in the repository decide what a module's interface can become.
    let repositories: BTreeSet<&Path> =
        scope.paths.iter().filter_map(|path| repository(&path.folder)).collect();
    let around = repositories
        .into_iter()
        .chain(scope.paths.iter().filter(|path| path.file.is_none()).map(|path| &*path.folder));
    let covered = |root: &Path| {
        options.exclude.is_empty()
            && scope.paths.iter().any(|path| path.file.is_none() && path.folder == root)
    };
    let mut pending: BTreeSet<PathBuf> =
        around.filter(|root| !covered(root)).flat_map(folders).chain(inside).collect();

    let (mut listings, pins) = (BTreeMap::new(), super::signs::Pins::default());
    while !pending.is_empty() {
        let read: Vec<Listing> =
            pending.par_iter().map(|folder| Listing::read(folder, &pins, &scope.links)).collect();
        let called: Vec<_> =
            read.iter().flat_map(|listing| &listing.sources).map(|(_, folder)| folder.clone()).collect();
        listings.extend(read.into_iter().map(|listing| (listing.path.clone(), listing)));
        pending = called.into_iter().filter(|folder| !listings.contains_key(folder)).collect();
        if pending.is_empty() {
            pending = downloads::attach(&mut listings);
        }
    }
    variable_files::adopt(&mut listings);
    listings.retain(|_, listing| listing.files().next().is_some() || listing.problem.is_some());

    let holds_files = |folder: &Path| {
        listings
            .values()
            .flat_map(Listing::files)
            .any(|file| file.path.starts_with(folder) && scope.is_writable(&file.path))
    };
    let empty = scope.paths.iter().filter(|path| !holds_files(&path.folder));
    let notes = empty.map(|path| format!("{} holds no Terraform files", path.given.display())).collect();
    let wanted = |listings: &Vec<Listing>| {
        listings.iter().any(|listing| {
            scope.holds_folder(&listing.path) || listing.files().any(|file| scope.is_writable(&file.path))
        })
    };
    let groups = connected(listings.into_values().collect()).into_iter().filter(wanted);
    Ok((groups.map(|listings| Group { listings, given_variables: given_variables.clone() }).collect(), notes))
}

fn given_file(path: &Path) -> Result<File, Error> {
    let real = std::fs::canonicalize(path).map_err(|source| Error::Read { path: path.to_owned(), source })?;
    let file = File::read(real);
    match &file.bytes {
        Ok(_) => Ok(file),
        Err(reason) => {
            Err(Error::Option { flag: "--var-file", reason: format!("{}: {reason}", path.display()) })
        }
    }
}

fn repository(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|outer| outer.join(".git").exists())
}

/// The folders at and below `root`, but for hidden ones and those that git ignores.
fn folders(root: &Path) -> Vec<PathBuf> {
    let mut walk = WalkBuilder::new(root);
    walk.ignore(false)
        .git_global(false)
        .filter_entry(|entry| entry.file_type().is_some_and(|kind| kind.is_dir()));
    walk.build().flatten().map(ignore::DirEntry::into_path).collect()
}

/// Joins listings through their calls and their shared files.
fn connected(listings: Vec<Listing>) -> Vec<Vec<Listing>> {
    let mut leaders: Vec<usize> = (0..listings.len()).collect();
    fn leader(leaders: &mut [usize], mut at: usize) -> usize {
        while leaders[at] != at {
            leaders[at] = leaders[leaders[at]];
            at = leaders[at];
        }
        at
    }
    let mut holders: FxHashMap<&Path, usize> =
        listings.iter().enumerate().map(|(at, listing)| (&*listing.path, at)).collect();
    for (at, listing) in listings.iter().enumerate() {
        let called: Vec<usize> =
            listing.sources.iter().filter_map(|(_, folder)| holders.get(&**folder).copied()).collect();
        let sharing = listing.files().map(|file| *holders.entry(&file.path).or_insert(at));
        for other in called.into_iter().chain(sharing) {
            let (left, right) = (leader(&mut leaders, at), leader(&mut leaders, other));
            leaders[left.max(right)] = left.min(right);
        }
    }
    let mut groups: BTreeMap<usize, Vec<Listing>> = BTreeMap::new();
    for (at, listing) in listings.into_iter().enumerate() {
        groups.entry(leader(&mut leaders, at)).or_default().push(listing);
    }
    groups.into_values().collect()
}
