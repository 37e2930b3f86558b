//! The backups of one state. They are a stored format, which docs/cutover.md describes.
//!
//! Each hand-over adds a numbered folder, which appears whole or not at all and is never overwritten.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::rehearse::Proof;
use super::snapshot::Snapshot;
use super::survey::State;
use super::{Error, instances};
use crate::system::paths::relative_to;
use crate::system::{escape, files};
use crate::verify::paths;

/// The folder at the top of the estate that holds all backups.
pub(super) const FOLDER: &str = ".tflift";
const BEFORE: &str = "before.tfstate";
const BRIDGE: &str = "repaired.tfstate";
const AFTER: &str = "after.tfstate";
const REFRESHED: &str = "refreshed.tfstate";
/// This file exists from the start of a push until tflift knows that no lock was left.
const PUSHING: &str = "pushing";

pub(super) struct Backups {
    top: PathBuf,
    folder: PathBuf,
}

/// The record of one hand-over.
pub(super) struct Backup {
    folder: PathBuf,
    /// The state as 0.11, or 1.x with the old providers, left it.
    pub(super) before: Snapshot,
    /// The repaired state that 0.11 pushes first, with the serial that it gets in the backend.
    bridge: Option<Snapshot>,
    /// The state that 1.x pushes.
    pub(super) after: Snapshot,
    /// `after` as the rehearsal's refresh left it, if there was one.
    pub(super) refreshed: Option<Snapshot>,
}

impl Backups {
    pub(super) fn of(top: &Path, state: &State<'_>) -> Self {
        let root = relative_to(top, &state.stack().root);
        let env = state.name.env.as_deref().unwrap_or_default();
        // States that were split or copied share a lineage, and a workspace that was made again has a new one.
        let parts = [&*escape::slashed(&root), env, &state.workspace, &state.pulled.header.lineage];
        let [root, env, workspace, lineage] = parts.map(|part| escape::url_part(part.as_bytes()));
        let top = top.join(FOLDER);
        Self {
            folder: top
                .join("backups")
                .join(format!("{root}@{env}@{workspace}"))
                .join(format!("lineage-{lineage}")),
            top,
        }
    }

    fn last_number(&self) -> Option<u32> {
        paths::entries(&self.folder).iter().filter_map(|path| paths::name(path).parse().ok()).max()
    }

    pub(super) fn latest(&self) -> Result<Option<Backup>, Error> {
        let Some(number) = self.last_number() else { return Ok(None) };
        let folder = self.folder.join(number.to_string());
        let read = |name: &str| {
            let path = folder.join(name);
            let bytes = files::read(&path).map_err(Error::io("read", &path))?;
            Snapshot::parse(bytes).map_err(|_| Error::DamagedBackup(path))
        };
        let bridge = folder.join(BRIDGE).exists().then(|| read(BRIDGE)).transpose()?;
        let refreshed = folder.join(REFRESHED).exists().then(|| read(REFRESHED)).transpose()?;
        Ok(Some(Backup { before: read(BEFORE)?, bridge, after: read(AFTER)?, refreshed, folder }))
    }

    /// Records that `pulled` is about to be handed over. Returns the file that holds the old state.
    pub(super) fn add(&self, pulled: &Snapshot, proof: &Proof) -> Result<PathBuf, Error> {
        let latest = self.latest()?;
        // After a kill between the two pushes, the backend holds our own repair, which the old code cannot use.
        let before = latest.as_ref().filter(|it| it.is_halfway(pulled)).map_or(pulled, |it| &it.before);
        let bridge = proof.bridge.as_ref().map(|it| it.with_serial(pulled.header.serial.saturating_add(1)));
        // If this run is killed before its push, the next one must still recognise that repair.
        let earlier_bridge = latest.as_ref().filter(|it| it.is_halfway(pulled)).map(|_| pulled.bytes.clone());
        let bridge = bridge.or(earlier_bridge);

        let folder =
            self.folder.join(self.last_number().map_or(1, |last| last.saturating_add(1)).to_string());
        let write = || {
            self.create()?;
            let draft = tempfile::Builder::new().prefix("draft-").tempdir_in(&self.folder)?;
            write_new(&draft.path().join(BEFORE), &before.bytes)?;
            write_new(&draft.path().join(AFTER), &proof.converted.bytes)?;
            proof.refreshed.iter().try_for_each(|it| write_new(&draft.path().join(REFRESHED), &it.bytes))?;
            bridge.map_or(Ok(()), |bytes| write_new(&draft.path().join(BRIDGE), &bytes))?;
            sync_folder(draft.path());
            // Renaming fails if another run has taken this number.
            fs::rename(draft.path(), &folder)?;
            self.folder.ancestors().take_while(|it| it.starts_with(&self.top)).for_each(sync_folder);
            Ok(())
        };
        write().map_err(Error::io("write the backup", &folder))?;
        Ok(folder.join(BEFORE))
    }

    /// Makes the folders, which only their owner can enter and which git ignores.
    fn create(&self) -> io::Result<()> {
        let ignore = self.top.join(".gitignore");
        let mut own = self.folder.ancestors().take_while(|it| it.starts_with(&self.top)).chain([&*ignore]);
        if let Some(link) = own.find(|path| path.is_symlink()) {
            let cause = format!("{} is a link, which could lead states out of this folder", link.display());
            return Err(io::Error::other(cause));
        }
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        if files::read(&ignore).is_ok_and(|text| text == b"*\n") { Ok(()) } else { fs::write(&ignore, "*\n") }
    }

    /// Runs `push`. If it is killed or fails, [`Self::was_push_unfinished`] tells the next run to look for a lock.
    pub(super) fn while_pushing(&self, push: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        let marker = self.folder.join(PUSHING);
        fs::write(&marker, "").map_err(Error::io("write", &marker))?;
        push()?;
        // A marker that stays costs the next run only a look at the lock.
        let _ = fs::remove_file(&marker);
        Ok(())
    }

    pub(super) fn was_push_unfinished(&self) -> bool {
        self.folder.join(PUSHING).exists()
    }
}

impl Backup {
    /// The file that holds the state as 0.11 left it.
    pub(super) fn path(&self) -> PathBuf {
        self.folder.join(BEFORE)
    }

    /// Whether `pulled` is the repair that this hand-over pushed first. 0.11 reorders a state when it stores it.
    pub(super) fn is_halfway(&self, pulled: &Snapshot) -> bool {
        self.bridge.as_ref().is_some_and(|bridge| {
            pulled.is_legacy()
                && bridge.header.serial == pulled.header.serial
                && instances::of(bridge) == instances::of(pulled)
        })
    }

    /// Whether `now` is the 1.x state from before this hand-over. A push changes only its header.
    pub(super) fn is_restored(&self, now: &Snapshot) -> bool {
        !self.before.is_legacy() && instances::of(&self.before) == instances::of(now)
    }

    /// Keeps the state that an undo is about to replace.
    pub(super) fn keep_undone(&self, state: &Snapshot) -> Result<(), Error> {
        let name = format!("undone-{}-", state.header.serial);
        let write = || {
            let mut file =
                tempfile::Builder::new().prefix(&name).suffix(".tfstate").tempfile_in(&self.folder)?;
            file.write_all(&state.bytes)?;
            file.keep()?.0.sync_all()
        };
        write().map_err(Error::io("write a backup in", &self.folder))
    }
}

/// Writes a file that only its owner can read, and waits until it is on the disk.
fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Not every system can sync a folder.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
