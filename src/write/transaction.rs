//! Writes one group of changes, together or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use super::disk::{self, Disk, Locked};
use super::journal::{Entry, Folder, Journal, Marker};
use super::{Fault, folder_of};
use crate::Change;
use crate::migration::UnchangedFile;
use crate::system::files::FileMode;
use crate::system::journal_name::Id;
use crate::text::fingerprint;

/// The content of one path before and after the write. A rename takes two slots.
#[derive(Clone, Copy, Default)]
struct Slot<'a> {
    before: Option<&'a [u8]>,
    after: Option<&'a [u8]>,
    /// The file whose mode and owner the new file takes.
    like: Option<&'a Path>,
    /// The mode of a new file that is not like another.
    mode: FileMode,
}

pub(super) struct Transaction<'a> {
    slots: BTreeMap<PathBuf, Slot<'a>>,
    unchanged: Vec<&'a UnchangedFile>,
}

/// How a transaction failed.
pub(super) enum CommitError {
    /// The write failed and was undone. No file has changed.
    Undone(Fault),
    /// The write failed with the first error, and undoing it failed with the second. The journal remains.
    UndoFailed(Fault, Fault),
    /// The changes are written, but the journal is still there.
    CleanupFailed(Fault),
}

/// A slot, with the paths of its file and of the temporary copies of its old and new text.
struct StagedFile<'a> {
    slot: Slot<'a>,
    file: PathBuf,
    old: PathBuf,
    new: PathBuf,
}

impl<'a> Transaction<'a> {
    pub(super) fn new(unchanged: Vec<&'a UnchangedFile>) -> Self {
        Self { slots: BTreeMap::new(), unchanged }
    }

    pub(super) fn add(&mut self, change: &'a Change) {
        let source = change.renamed_from.as_deref().unwrap_or(&change.path);
        if let Some(text) = change.before() {
            self.slots.entry(source.to_owned()).or_default().before = Some(text);
        }
        if let Some(text) = change.after() {
            self.put(change.path.clone(), text, change.before().map(|_| source));
            self.slots.entry(change.path.clone()).or_default().mode = change.mode();
        }
    }

    /// Plans to write `text` to `path`, with the mode and owner of `like`.
    pub(super) fn put(&mut self, path: PathBuf, text: &'a [u8], like: Option<&'a Path>) {
        let slot = self.slots.entry(path).or_default();
        slot.after = Some(text);
        slot.like = like;
    }

    pub(super) fn commit(&self, disk: &Disk<'_>) -> Result<(), CommitError> {
        for file in &self.unchanged {
            if disk::read(&file.path).map_err(CommitError::Undone)?.as_deref() != Some(&file.bytes) {
                return Err(CommitError::Undone(Fault::Changed(file.path.clone())));
            }
        }
        let (journal, files) = self.journal();
        let mut lock = None;
        let outcome = open(&journal, disk, &mut lock).and_then(|()| swap(&journal, &files, disk));
        match (outcome.map_err(|fault| fault.with_real_name(&journal, &files)), journal.close(disk)) {
            (Ok(()), Ok(())) => Ok(()),
            (Ok(()), Err(fault)) => Err(CommitError::CleanupFailed(fault)),
            (Err(fault), Ok(())) => Err(CommitError::Undone(fault)),
            (Err(fault), Err(second)) => Err(CommitError::UndoFailed(fault, second)),
        }
    }

    fn journal(&self) -> (Journal, Vec<StagedFile<'a>>) {
        let id = Id::random();
        let mut folders = BTreeMap::<&Path, Vec<Entry>>::new();
        let mut files = Vec::new();
        for (path, &slot) in &self.slots {
            let folder = folder_of(path);
            let entries = folders.entry(folder).or_default();
            let old = id.old(folder, entries.len());
            let new = id.new_text(folder, entries.len());
            files.push(StagedFile { slot, file: path.clone(), old, new });
            let name = path.file_name().unwrap_or_default().to_owned();
            entries.push(Entry {
                name,
                before: slot.before.map(fingerprint),
                after: slot.after.map(fingerprint),
                is_link: slot.mode == FileMode::Link,
            });
        }
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !disk::exists(folder);
        let new_folders: BTreeSet<&Path> =
            folders.keys().flat_map(|folder| folder.ancestors().take_while(is_missing)).collect();

        // The leader's marker is written first, so the leader must be a folder that already exists.
        let existing = folders.keys().copied().find(|folder| !new_folders.contains(folder));
        let leader =
            existing.or(new_folders.first().map(|folder| folder_of(folder))).unwrap_or(Path::new("."));
        let leader = Folder { path: leader.to_owned(), entries: folders.remove(leader).unwrap_or_default() };
        let followers = folders.into_iter().map(|(path, entries)| Folder { path: path.to_owned(), entries });
        let new_folders = new_folders.into_iter().map(Path::to_owned).collect();
        (Journal { id, leader, followers: followers.collect(), new_folders }, files)
    }
}

/// Writes a marker in each folder. `lock` tells other runs that this write is still in progress.
fn open(journal: &Journal, disk: &Disk<'_>, lock: &mut Option<Locked>) -> Result<(), Fault> {
    let mark = |folder: &Folder, file: &File, marker: Marker| {
        let marker = Marker { entries: folder.entries.clone(), ..marker };
        let text =
            serde_json::to_vec(&marker).map_err(|error| Fault::io("write", &folder.path, error.into()))?;
        disk.fill(&journal.id.marker(&folder.path), file, &text)
    };
    let leader = &journal.leader;
    let Locked(file) = lock.insert(Locked(disk.create(&journal.id.marker(&leader.path), None)?));
    // Some network file systems do not support locks. Write anyway.
    let _ = file.try_lock();
    let followers = journal.followers.iter().map(|folder| route(&leader.path, &folder.path)).collect();
    let new_folders = journal.new_folders.iter().map(|folder| route(&leader.path, folder)).collect();
    mark(leader, file, Marker { followers, new_folders, ..Marker::default() })?;

    journal.new_folders.iter().try_for_each(|folder| disk.create_folder(folder))?;
    journal.followers.iter().try_for_each(|folder| {
        let file = disk.create(&journal.id.marker(&folder.path), None)?;
        mark(folder, &file, Marker { leader: Some(route(&folder.path, &leader.path)), ..Marker::default() })
    })
}

fn swap(journal: &Journal, files: &[StagedFile<'_>], disk: &Disk<'_>) -> Result<(), Fault> {
    for staged in files {
        staged.check(&staged.file)?;
        if staged.slot.before.is_some() {
            disk.duplicate(&staged.file, &staged.old)?;
        }
        if let Some(text) = staged.slot.after {
            if staged.slot.mode != FileMode::Plain {
                disk.create_as(&staged.new, staged.slot.mode, text)?;
                continue;
            }
            let like =
                staged.slot.like.map(|path| fs::metadata(path).map_err(|_| Fault::Changed(path.to_owned())));
            disk.fill(&staged.new, &disk.create(&staged.new, like.transpose()?.as_ref())?, text)?;
        }
    }
    journal.set_active(disk, true)?;
    for staged in files {
        staged.check(&staged.file)?;
        match staged.slot.after {
            Some(_) => disk.rename(&staged.new, &staged.file)?,
            None => disk.remove(&staged.file)?,
        }
        // The backup is a hard link, so it shows any edit made between the check and the rename.
        staged.check(&staged.old)?;
    }
    journal.set_active(disk, false)
}

impl StagedFile<'_> {
    fn check(&self, path: &Path) -> Result<(), Fault> {
        if disk::read(path)?.as_deref() == self.slot.before {
            Ok(())
        } else {
            Err(Fault::Changed(self.file.clone()))
        }
    }
}

impl Fault {
    /// Replaces the path of a temporary file, which is deleted by now, with the user's file or folder.
    fn with_real_name(self, journal: &Journal, files: &[StagedFile<'_>]) -> Self {
        let Self::Io { action, path, source } = self else { return self };
        let file = files.iter().find(|staged| staged.old == path || staged.new == path);
        let folder = || journal.folders().find(|folder| journal.id.marker(&folder.path) == path);
        let real = file.map(|staged| &staged.file).or_else(|| folder().map(|folder| &folder.path));
        Self::io(action, real.unwrap_or(&path), source)
    }
}

/// The relative path from one folder to another. Neither needs to exist yet.
fn route(from: &Path, to: &Path) -> OsString {
    let real = |path: &Path| {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let mut known = path.ancestors().filter_map(|part| Some((fs::canonicalize(part).ok()?, part)));
        known
            .next()
            .and_then(|(real, part)| Some(real.join(path.strip_prefix(part).ok()?)))
            .unwrap_or(path.clone())
    };
    let from = real(from);
    let to = real(to);
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(to.components().skip(shared)).collect::<PathBuf>().into_os_string()
}
