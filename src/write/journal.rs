//! The journal: a record on disk from which one group of changes can be undone.
//!
//! Each folder of the group gets a marker file, `.tflift-journal-ID`, which lists that folder's files by name
//! only. So a marker can never affect a file in another folder. Each file's old and new text lie beside the
//! marker, as `.tflift-ID-N.old` and `.tflift-ID-N.new`.
//!
//! The first folder is the leader. Its marker is created first and removed last. The marker's name ends in
//! `.active` while the real files may be a mix of old and new, and removing that suffix commits the write.
//! Recovery undoes an active journal, and only deletes an inactive one.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Fault;
use super::disk::{self, Disk};
use crate::system::journal_name::Id;
use crate::text::fingerprint;

/// The content of a marker file. Its paths are relative to its folder, so that the tree can be moved.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Marker {
    /// The path to the leader, or `None` in the leader's marker. Only that marker fills `followers` and
    /// `new_folders`.
    pub(super) leader: Option<OsString>,
    pub(super) followers: Vec<OsString>,
    pub(super) new_folders: Vec<OsString>,
    pub(super) entries: Vec<Entry>,
}

/// One file, with fingerprints of its old and new text. `None` means that the file does not exist.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) name: OsString,
    pub(super) before: Option<u64>,
    pub(super) after: Option<u64>,
    /// Whether the write creates a link, whose text is its target. Older journals lack this field.
    #[serde(default)]
    pub(super) is_link: bool,
}

impl Marker {
    /// Returns `None` if the text is truncated or is not a valid marker.
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let is_bare = |entry: &Entry| Path::new(&entry.name).file_name() == Some(&entry.name);
        serde_json::from_slice(text).ok().filter(|marker: &Self| marker.entries.iter().all(is_bare))
    }
}

pub(super) struct Folder {
    pub(super) path: PathBuf,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Journal {
    pub(super) id: Id,
    pub(super) leader: Folder,
    pub(super) followers: Vec<Folder>,
    /// The folders that the write creates, parents first.
    pub(super) new_folders: Vec<PathBuf>,
}

impl Journal {
    pub(super) fn folders(&self) -> impl Iterator<Item = &Folder> {
        std::iter::once(&self.leader).chain(&self.followers)
    }

    pub(super) fn is_active(&self) -> bool {
        disk::exists(&self.id.active_marker(&self.leader.path))
    }

    pub(super) fn set_active(&self, disk: &Disk<'_>, active: bool) -> Result<(), Fault> {
        self.folders().for_each(|folder| disk::sync_folder(&folder.path));
        let names = (self.id.marker(&self.leader.path), self.id.active_marker(&self.leader.path));
        let (from, to) = if active { names } else { (names.1, names.0) };
        disk.rename(&from, &to)?;
        disk::sync_folder(&self.leader.path);
        Ok(())
    }

    /// Undoes the changes unless they were committed, and removes the journal. If it is interrupted, it can
    /// safely run again.
    pub(super) fn close(&self, disk: &Disk<'_>) -> Result<(), Fault> {
        if self.is_active() {
            for folder in self.folders() {
                for (number, entry) in folder.entries.iter().enumerate() {
                    self.restore(disk, &folder.path, number, entry)?;
                }
            }
            self.set_active(disk, false)?;
        }
        for folder in self.folders() {
            self.id.staged_files(&folder.path).iter().try_for_each(|file| disk.remove(file))?;
        }
        self.followers.iter().try_for_each(|folder| disk.remove(&self.id.marker(&folder.path)))?;
        self.new_folders.iter().rev().try_for_each(|folder| disk.remove_folder(folder))?;
        disk.remove(&self.id.marker(&self.leader.path))
    }

    fn restore(&self, disk: &Disk<'_>, folder: &Path, number: usize, entry: &Entry) -> Result<(), Fault> {
        let file = folder.join(&entry.name);
        let old = self.id.old(folder, number);
        if disk::exists(&self.id.new_text(folder, number)) {
            return Ok(()); // The write stopped before it replaced this file.
        }
        let target = disk::read_link(&file).filter(|_| entry.is_link);
        let text = if target.is_some() { target } else { disk::read(&file)? };
        let now = text.as_deref().map(fingerprint);
        match (entry.before, entry.after) {
            (before, _) if now == before => Ok(()),
            (None, after) if now == after => disk.remove(&file),
            (None, _) => Err(Fault::EditedNew(file)),
            (Some(_), after) if now == after => disk.rename(&old, &file),
            // The file was never removed or is already restored, so its current content is the user's.
            (Some(_), after) if after.is_none() || !disk::exists(&old) => Ok(()),
            (Some(_), _) => Err(Fault::Edited { file, old }),
        }
    }
}
