//! Checks that git could restore the files that are about to be overwritten.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{WriteError, WriteOptions, folder_of};
use crate::system::{escape, git};

/// A file as the migration names it, and its path from the top of its repository.
type Named<'a> = (&'a Path, PathBuf);

/// Fails if a file has uncommitted changes. Returns the files that need a backup: those that git ignores, or
/// that are marked assume-unchanged or skip-worktree.
pub(super) fn check<'a>(
    files: impl Iterator<Item = &'a Path>,
    options: &WriteOptions,
) -> Result<FxHashSet<&'a Path>, WriteError> {
    let mut uncommitted = Vec::new();
    let mut unprotected = FxHashSet::default();
    for (top, files) in by_repository(files) {
        let listing = match Listing::read(&top, &files) {
            Ok(listing) => listing,
            // If git fails, every file gets a backup.
            Err(_) if options.allow_dirty => Listing::default(),
            Err(message) => return Err(WriteError::Git { repository: top, message }),
        };
        for (file, inner) in files {
            let name = escape::path_bytes(&inner);
            if listing.changed.contains(&*name) {
                uncommitted.push(file.to_owned());
            } else if !listing.watched.contains(&*name) {
                unprotected.insert(file);
            }
        }
    }
    if uncommitted.is_empty() || options.allow_dirty {
        Ok(unprotected)
    } else {
        Err(WriteError::Uncommitted { files: uncommitted })
    }
}

/// The files among `files` that git ignores. If git fails, none count as ignored.
pub(crate) fn ignored<'a>(files: impl Iterator<Item = &'a Path>) -> HashSet<PathBuf> {
    let mut ignored = HashSet::new();
    for (top, files) in by_repository(files.filter(|file| file.is_file())) {
        let Ok(listing) = Listing::read(&top, &files) else { continue };
        let is_known = |name: &[u8]| listing.changed.contains(name) || listing.watched.contains(name);
        let unknown = files.into_iter().filter(|(_, inner)| !is_known(&escape::path_bytes(inner)));
        ignored.extend(unknown.map(|(file, _)| file.to_owned()));
    }
    ignored
}

fn by_repository<'a>(files: impl Iterator<Item = &'a Path>) -> BTreeMap<PathBuf, Vec<Named<'a>>> {
    let mut repositories = BTreeMap::<PathBuf, Vec<Named<'a>>>::new();
    for file in files {
        // Skip a file that was deleted after it was read. Its transaction reports that later.
        let (Ok(folder), Some(name)) = (fs::canonicalize(folder_of(file)), file.file_name()) else {
            continue;
        };
        let Some(top) = git::enclosing_repository(&folder) else { continue };
        let inner = folder.strip_prefix(top).unwrap_or(&folder).join(name);
        repositories.entry(top.to_owned()).or_default().push((file, inner));
    }
    repositories
}

#[derive(Default)]
struct Listing {
    /// Modified, staged or untracked.
    changed: FxHashSet<Vec<u8>>,
    /// Tracked, and marked neither assume-unchanged nor skip-worktree.
    watched: FxHashSet<Vec<u8>>,
}

impl Listing {
    fn read(top: &Path, files: &[Named<'_>]) -> Result<Self, String> {
        // Pass git one common folder, because a list of files could be too long for a command line.
        let holds_all = |folder: &&Path| files.iter().all(|(_, inner)| inner.starts_with(folder));
        let common = files.first().and_then(|(_, inner)| inner.ancestors().find(holds_all));
        let scope = common.filter(|path| !path.as_os_str().is_empty()).unwrap_or(Path::new("."));

        let status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"];
        let status = run(top, &status, scope)?;
        let index = run(top, &["ls-files", "-v", "-z"], scope)?;
        let changed = status.split(|&byte| byte == 0).filter_map(|record| record.get("XY ".len()..));
        let watched = index.split(|&byte| byte == 0).filter_map(|record| record.strip_prefix(b"H "));
        Ok(Self {
            changed: changed.map(<[u8]>::to_vec).collect(),
            watched: watched.map(<[u8]>::to_vec).collect(),
        })
    }
}

fn run(top: &Path, args: &[&str], scope: &Path) -> Result<Vec<u8>, String> {
    let output = git::command(top).args(args).arg("--").arg(scope).output();
    match output.map_err(|error| format!("cannot run git: {error}"))? {
        output if output.status.success() => Ok(output.stdout),
        output => Err(String::from_utf8_lossy(&output.stderr).trim().to_owned()),
    }
}
