//! Finds the modules to read, and splits them into independent groups.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::{File, Listing};
use super::{Scope, configured, downloads, producers, terragrunt, variable_files};
use crate::analysis::Disk;
use crate::analysis::remote_states::RemoteStates;
use crate::migration::PathNote;
use crate::schema::Schemas;
use crate::system::git;
use crate::{Error, Options};

/// Folders that call each other or share files. The files are read but not yet parsed.
#[derive(Default)]
pub(crate) struct Group {
    pub(super) listings: Vec<Listing>,
    /// The files that `--var-file` names.
    pub(super) given_variables: Vec<File>,
    pub(super) remote_states: Arc<RemoteStates>,
}

impl Group {
    /// The total size of the group's files, in bytes.
    pub(crate) fn size(&self) -> usize {
        self.listings
            .iter()
            .flat_map(Listing::files)
            .flat_map(|file| &file.bytes)
            .map(|bytes| bytes.len())
            .sum()
    }
}

/// The groups, in order of path, and a note for each path that holds nothing to migrate.
pub(crate) fn discover(
    scope: &Scope,
    options: &Options,
    schemas: &Schemas,
) -> Result<(Vec<Group>, Vec<PathNote>), Error> {
    let given_variables =
        options.var_files.iter().map(|path| given_file(path)).collect::<Result<Vec<_>, _>>()?;
    let mut listings = BTreeMap::new();
    let read = |folder: PathBuf| Listing::read(&folder, scope, options.target);
    // Folders are read in parallel while the walk is still finding more.
    let mut new: Vec<Listing> = first_folders(scope).par_bridge().map(read).collect();
    let units = terragrunt::Finder::new(scope, options, None).find_all(&new);
    new.extend(units.folders_beyond(&new).into_iter().map(read));
    while !new.is_empty() {
        let called: Vec<_> =
            new.iter().flat_map(|listing| &listing.sources).map(|(_, folder)| folder.clone()).collect();
        listings.extend(new.into_iter().map(|listing| (listing.path.clone(), listing)));
        let mut pending: BTreeSet<_> = called.into_iter().filter(|it| !listings.contains_key(it)).collect();
        if pending.is_empty() {
            pending = downloads::attach(&mut listings);
        }
        new = pending.into_par_iter().map(read).collect();
    }
    let settled = terragrunt::join(units, &mut listings, scope);
    variable_files::adopt(&mut listings, &settled);
    let mut notes = configured::attach(&mut listings, scope)?;
    listings.retain(|_, listing| {
        listing.files().next().is_some() || listing.problem.is_some() || listing.terragrunt.has_settings()
    });

    let holds_files = |folder: &Path| {
        listings.values().any(|it| it.path.starts_with(folder) && it.terragrunt.has_settings())
            || listings
                .values()
                .flat_map(Listing::files)
                .any(|file| file.path.starts_with(folder) && scope.is_writable(&file.path))
    };
    let empty = scope.paths.iter().filter(|path| !holds_files(&path.folder));
    notes.extend(empty.map(|path| PathNote::new(path.given.clone(), "holds no Terraform files")));
    let new_group =
        |listings| Group { listings, given_variables: given_variables.clone(), ..Group::default() };
    let mut groups: Vec<Group> =
        connected(listings.into_values().collect()).into_iter().map(new_group).collect();
    notes.extend(super::encrypted::skip_where_modern(&mut groups, scope, options, schemas));
    let remote_states = Arc::new(producers::survey(&groups, scope, options, schemas));
    let is_wanted = |listing: &Listing| {
        scope.holds_folder(&listing.path) || listing.files().any(|file| scope.is_writable(&file.path))
    };
    groups.retain(|group| group.listings.iter().any(is_wanted));
    groups.iter_mut().for_each(|group| group.remote_states = remote_states.clone());
    Ok((groups, notes))
}

/// The folders under the paths, and in the repositories around them, each once.
fn first_folders(scope: &Scope) -> impl Iterator<Item = PathBuf> + Send {
    let (files, trees): (Vec<_>, Vec<_>) = scope.paths.iter().partition(|path| path.file.is_some());
    let trees: BTreeSet<&Path> = trees.into_iter().map(|path| &*path.folder).collect();
    // Read the whole repository, because any caller limits how a module's variables and outputs can change.
    let repositories = scope.paths.iter().filter_map(|path| git::enclosing_repository(&path.folder));
    let roots: BTreeSet<&Path> = repositories.chain(trees).collect();
    let modules = files.into_iter().map(|path| path.folder.clone()).filter(|it| scope.holds_folder(it));
    let mut seen = FxHashSet::default();
    roots
        .into_iter()
        .flat_map(folders)
        .chain(modules)
        .filter(move |folder| seen.insert(folder.clone().into_os_string()))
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

/// The folders at and below `root`, except hidden ones and those that git ignores. A worktree below `root` is
/// left out too, since it is a checkout of another branch.
pub(crate) fn folders(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut walk = WalkBuilder::new(root);
    walk.ignore(false).git_global(false).filter_entry(|entry| {
        entry.file_type().is_some_and(|kind| kind.is_dir()) && !git::is_linked_worktree(entry.path())
    });
    walk.build().flatten().map(ignore::DirEntry::into_path)
}

/// Groups the listings that are connected by module calls or shared files.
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
        let linked = listing.called_folders().chain(listing.terragrunt.linked_folders());
        let called: Vec<usize> = linked.filter_map(|folder| holders.get(folder).copied()).collect();
        let sharing = listing.files().map(|file| *holders.entry(&file.path).or_insert(at));
        for other in called.into_iter().chain(sharing) {
            let left = leader(&mut leaders, at);
            let right = leader(&mut leaders, other);
            leaders[left.max(right)] = left.min(right);
        }
    }
    let mut groups: BTreeMap<usize, Vec<Listing>> = BTreeMap::new();
    for (at, listing) in listings.into_iter().enumerate() {
        groups.entry(leader(&mut leaders, at)).or_default().push(listing);
    }
    groups.into_values().collect()
}
