//! The record on disk of one group of changes, from which it can be undone.
//!
//! Each folder of the group gets a marker, `.tflift-journal-ID`, which lists that folder's files by
//! bare name. So a marker from elsewhere can never reach a file in a folder that has none. Beside it
//! lie each file's old and new text, as `.tflift-ID-N.old` and `.tflift-ID-N.new`.
//!
//! The first folder leads. Its marker is created first and removed last, and its name ends in
//! `.active` for as long as the real files may be a mix of old and new. That one rename is the
//! commit: an active journal is undone, and any other is only cleared away.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Fault;
use super::disk::{self, Disk};
use crate::system::journal_name::Id;

/// What a marker holds. Its paths start from its own folder, so the tree may be moved.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Marker {
    /// The leading folder; `None` in that folder itself, which alone has the next two.
    pub(super) leader: Option<OsString>,
    pub(super) followers: Vec<OsString>,
    pub(super) new_folders: Vec<OsString>,
    pub(super) entries: Vec<Entry>,
}

/// One file, with the fingerprints of its texts. `None` stands for no file.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) name: OsString,
    pub(super) before: Option<u64>,
    pub(super) after: Option<u64>,
}

impl Marker {
    /// `None` if the text is cut short, or is not ours.
    pub(super) fn parse(text: &[u8]) -> Option<Self> {
        let is_bare = |entry: &Entry| Path::new(&entry.name).file_name() == Some(&entry.name);
        serde_json::from_slice(text).ok().filter(|marker: &Self| marker.entries.iter().all(is_bare))
    }
}

/// FNV-1a, since the library hashers may change between the run that was killed and the next.
pub(super) fn fingerprint(text: &[u8]) -> u64 {
    text.iter()
        .fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

pub(super) struct Folder {
    pub(super) path: PathBuf,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Journal {
    pub(super) id: Id,
    pub(super) leader: Folder,
    pub(super) followers: Vec<Folder>,
    /// Parents first.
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

    /// Undoes the changes unless they were committed, and removes the journal. It may itself be
    /// cut short at any step and run again.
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
        let (file, old) = (folder.join(&entry.name), self.id.old(folder, number));
        if disk::exists(&self.id.new_text(folder, number)) {
            return Ok(()); // Its turn had not come.
        }
        let now = disk::read(&file)?.as_deref().map(fingerprint);
        match (entry.before, entry.after) {
            (before, _) if now == before => Ok(()),
            (None, after) if now == after => disk.remove(&file),
            (None, _) => Err(Fault::EditedNew(file)),
            (Some(_), after) if now == after => disk.rename(&old, &file),
            // Never removed, or restored already: whatever is there now is a person's.
            (Some(_), after) if after.is_none() || !disk::exists(&old) => Ok(()),
            (Some(_), _) => Err(Fault::Edited { file, old }),
        }
    }
}
