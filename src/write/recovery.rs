//! Recovers from writes that were interrupted.

use std::fs::TryLockError;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::disk::{self, Disk, Locked};
use super::journal::{Folder, Journal, Marker};
use super::{Fault, folder_of};
use crate::migration::PathNote;
use crate::system::escape;
use crate::system::files;
use crate::system::journal_name::Id;

/// Undoes each unfinished write under `paths`, and clears away what a finished one left behind.
/// Returns a note for each.
pub(crate) fn recover(paths: &[PathBuf]) -> Result<Vec<PathNote>, Fault> {
    recover_on(paths, &Disk::REAL)
}

pub(super) fn recover_on(paths: &[PathBuf], disk: &Disk<'_>) -> Result<Vec<PathNote>, Fault> {
    let mut notes = Vec::new();
    for (marker, id) in paths.iter().flat_map(|path| markers(path)) {
        // This marker was removed while an earlier marker of the same journal was handled.
        if !disk::exists(&marker) {
            continue;
        }
        let folder = folder_of(&marker);
        let (journal, _lock) = load(id, folder)?;
        let action = if journal.is_active() { "undid" } else { "removed the temporary files of" };
        journal.close(disk)?;
        let message =
            format!("{action} an earlier write that was interrupted in {}", escape::slashed(folder));
        notes.push(PathNote { path: folder.to_owned(), message });
    }
    Ok(notes)
}

fn markers(path: &Path) -> Vec<(PathBuf, Id)> {
    let (folder, depth) = if path.is_file() { (folder_of(path), Some(1)) } else { (path, None) };
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .max_depth(depth)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(|entry| {
            ![".git", ".terraform", ".terragrunt-cache"].iter().any(|name| entry.file_name() == *name)
        })
        .build();
    // Unreadable folders are skipped here. Planning reports them.
    let files = walk.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.filter_map(|entry| Id::of_marker(entry.file_name()).map(|id| (entry.into_path(), id))).collect()
}

/// Reads the whole journal that has a marker in `folder`, and locks it.
fn load(id: Id, folder: &Path) -> Result<(Journal, Locked), Fault> {
    let damaged = |folder: &Path| Fault::Damaged(folder.to_owned());
    let mut path = folder.to_owned();
    let (mut marker, mut lock) = read_marker(id, folder)?;
    if let Some(leader) = marker.as_ref().and_then(|marker| marker.leader.as_ref()) {
        path = folder.join(leader);
        drop(lock);
        (marker, lock) = read_marker(id, &path).map_err(|fault| match fault {
            Fault::Busy(_) => fault,
            _ => damaged(folder),
        })?;
    }
    let is_active = disk::exists(&id.active_marker(&path));
    let marker = match marker {
        Some(marker) if marker.leader.is_none() => marker,
        // Markers are complete before any file is staged. So the run stopped while writing this marker, and
        // changed nothing.
        None if !is_active && path == folder && id.staged_files(&path).is_empty() => Marker::default(),
        _ => return Err(damaged(folder)),
    };

    let mut followers = Vec::new();
    for path in marker.followers.iter().map(|route| path.join(route)) {
        let entries = match files::read(id.marker(&path)).ok().and_then(|text| Marker::parse(&text)) {
            Some(marker) => marker.entries,
            None if is_active => return Err(damaged(&path)),
            None => Vec::new(),
        };
        followers.push(Folder { path, entries });
    }
    let new_folders = marker.new_folders.iter().map(|route| path.join(route)).collect();
    Ok((Journal { id, leader: Folder { path, entries: marker.entries }, followers, new_folders }, lock))
}

fn read_marker(id: Id, folder: &Path) -> Result<(Option<Marker>, Locked), Fault> {
    let unreadable = |source| Fault::io("read", &id.marker(folder), source);
    let mut file = files::open(&id.active_marker(folder))
        .or_else(|_| files::open(&id.marker(folder)))
        .map_err(unreadable)?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(Fault::Busy(folder.to_owned()));
    }
    let mut text = Vec::new();
    file.read_to_end(&mut text).map_err(unreadable)?;
    Ok((Marker::parse(&text), Locked(file)))
}
