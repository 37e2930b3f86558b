//! A state on the disk: Terraform's lock, the backup, and a write that happens whole or not at all.

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::State;
use crate::system::files;

/// The name of a temporary copy of a state is this, and [`DRAFT_ID_LENGTH`] random letters and digits.
const DRAFT_PREFIX: &str = ".tflift.tfstate.";
const DRAFT_ID_LENGTH: usize = 6;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot {verb} {}: {source}", path.display())]
    Io { verb: &'static str, path: PathBuf, source: io::Error },
    #[error("{} is not a regular file; tflift takes the state itself, or a copy from `state pull`", .0.display())]
    NotAFile(PathBuf),
    #[error(
        "{} only records the backend's settings. Fetch the state with `terraform state pull` of 0.11",
        .0.display()
    )]
    BackendSettings(PathBuf),
    #[error(
        "Terraform has locked this state{holder}. Wait for that run to finish. If it has crashed, remove {}",
        lock.display()
    )]
    Locked { lock: PathBuf, holder: String },
    #[error("{} changed while it was being repaired, so nothing was written. Stop other Terraform runs and try again", .0.display())]
    Changed(PathBuf),
}

/// A state as it was read.
pub(crate) struct StateFile {
    given: PathBuf,
    /// The file's path with links resolved, so that a write does not replace a link.
    pub(crate) path: PathBuf,
    pub(crate) bytes: Vec<u8>,
    metadata: Metadata,
}

fn failed(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |source| Error::Io { verb, path: path.to_owned(), source }
}

impl StateFile {
    pub(crate) fn read(given: &Path) -> Result<Self, Error> {
        let metadata = fs::metadata(given).map_err(failed("read", given))?;
        if !metadata.is_file() {
            return Err(Error::NotAFile(given.to_owned()));
        }
        let path = fs::canonicalize(given).map_err(failed("read", given))?;
        let mut file = Self { given: given.to_owned(), path, bytes: Vec::new(), metadata };
        file.check_lock()?;
        file.bytes = fs::read(&file.path).map_err(failed("read", given))?;
        if file.path.ends_with(".terraform/terraform.tfstate") && has_backend(&file.bytes) {
            return Err(Error::BackendSettings(file.given));
        }
        Ok(file)
    }

    /// Terraform describes its lock on `NAME` in `.NAME.lock.info`.
    fn check_lock(&self) -> Result<(), Error> {
        let beside = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            path.with_file_name(format!(".{}.lock.info", name.strip_prefix('.').unwrap_or(&name)))
        };
        let Some(lock) = [beside(&self.given), beside(&self.path)].into_iter().find(|lock| lock.exists())
        else {
            return Ok(());
        };
        let info: serde_json::Value =
            serde_json::from_slice(&files::read(&lock).unwrap_or_default()).unwrap_or_default();
        let holder = [("for", "Who"), ("since", "Created")]
            .map(|(word, key)| info[key].as_str().map(|text| format!(" {word} {text}")).unwrap_or_default());
        Err(Error::Locked { lock, holder: holder.concat() })
    }

    /// Replaces the file's content with `bytes`. Returns the path of the backup.
    pub(crate) fn replace(&self, bytes: &[u8]) -> Result<PathBuf, Error> {
        let new = self.draft(bytes).map_err(failed("write beside", &self.given))?;
        let backup = self.draft(&self.bytes).map_err(failed("back up", &self.given))?;
        self.check_untouched()?;
        let backup = self.keep(backup).map_err(failed("back up", &self.given))?;
        self.install(new).map(|()| backup)
    }

    /// As [`Self::replace`], for a caller that keeps its own backup.
    pub(crate) fn replace_without_backup(&self, bytes: &[u8]) -> Result<(), Error> {
        let new = self.draft(bytes).map_err(failed("write beside", &self.given))?;
        self.check_untouched()?;
        self.install(new)
    }

    /// Fails if the state was locked or changed after it was read.
    fn check_untouched(&self) -> Result<(), Error> {
        self.check_lock()?;
        if !self.is_unchanged().map_err(failed("read", &self.given))? {
            return Err(Error::Changed(self.given.clone()));
        }
        Ok(())
    }

    fn install(&self, draft: NamedTempFile) -> Result<(), Error> {
        draft.persist(&self.path).map_err(|error| failed("write", &self.given)(error.error))?;
        // Not every system can sync a folder. The state is complete either way.
        let _ = File::open(self.folder()).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// A file beside the state that holds `bytes`. Only its owner can read it until it has the state's permissions.
    fn draft(&self, bytes: &[u8]) -> io::Result<NamedTempFile> {
        let mut file = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .rand_bytes(DRAFT_ID_LENGTH)
            .tempfile_in(self.folder())?;
        // The lock tells other runs that the file is in use. Some network file systems have no locks.
        let _ = file.as_file().try_lock();
        file.write_all(bytes)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may change the owner, so fall back to changing the group.
            let owner = Some(self.metadata.uid());
            let group = Some(self.metadata.gid());
            let _ = fchown(&file, owner, group).or_else(|_| fchown(&file, None, group));
        }
        file.as_file().set_permissions(self.metadata.permissions())?;
        file.as_file().sync_all()?;
        Ok(file)
    }

    /// The temporary copies that killed runs have left in the state's folder. They hold the state's secrets.
    pub(crate) fn abandoned_drafts(&self) -> Vec<PathBuf> {
        let is_draft = |entry: &fs::DirEntry| {
            let name = entry.file_name();
            let id = name.to_str().and_then(|name| name.strip_prefix(DRAFT_PREFIX)).unwrap_or_default();
            id.len() == DRAFT_ID_LENGTH
                && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
                && entry.file_type().is_ok_and(|kind| kind.is_file())
        };
        let is_in_use = |path: &Path| {
            File::open(path).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
        };
        let entries = fs::read_dir(self.folder()).into_iter().flatten().flatten();
        let mut drafts: Vec<PathBuf> = entries.filter(is_draft).map(|entry| entry.path()).collect();
        drafts.retain(|path| !is_in_use(path));
        drafts.sort();
        drafts
    }

    /// The usual `.gitignore` patterns for states cover this name.
    fn backup_path(&self, number: u32) -> PathBuf {
        let number = if number == 1 { String::new() } else { format!("-{number}") };
        self.path.with_added_extension(format!("tflift{number}.backup"))
    }

    pub(crate) fn has_backup(&self) -> bool {
        self.backup_path(1).exists()
    }

    /// Whether `state`, the content of this file, got its serial from [`State::for_legacy_push`].
    pub(crate) fn is_ready_for_legacy_push(&self, state: &State<'_>) -> bool {
        let latest = (1..).map(|number| self.backup_path(number)).take_while(|path| path.exists()).last();
        let pulled = latest.and_then(|path| State::parse(&files::read(path).ok()?).ok()?.serial());
        pulled.zip(state.serial()).is_some_and(|(pulled, own)| own < pulled)
    }

    /// Gives the backup its final name, without replacing an earlier backup.
    fn keep(&self, mut backup: NamedTempFile) -> io::Result<PathBuf> {
        let mut number = 1_u32;
        loop {
            let name = self.backup_path(number);
            match backup.persist_noclobber(&name) {
                Ok(_) => return Ok(name),
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => backup = taken.file,
                Err(other) => return Err(other.error),
            }
            number += 1;
        }
    }

    fn is_unchanged(&self) -> io::Result<bool> {
        let mut file = File::open(&self.path)?;
        let mut buffer = vec![0; 1 << 16];
        if file.metadata()?.len() != self.bytes.len() as u64 {
            return Ok(false);
        }
        for chunk in self.bytes.chunks(buffer.len()) {
            file.read_exact(&mut buffer[..chunk.len()])?;
            if buffer[..chunk.len()] != *chunk {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn has_backend(bytes: &[u8]) -> bool {
    #[derive(serde::Deserialize)]
    struct Settings {
        backend: Option<serde::de::IgnoredAny>,
    }
    serde_json::from_slice(bytes).is_ok_and(|settings: Settings| settings.backend.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_that_is_changed_or_locked_after_it_was_read_is_left_alone() {
        for (name, text) in [("a.tfstate", "two"), (".a.tfstate.lock.info", "{}")] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("a.tfstate");
            fs::write(&path, "one").unwrap();
            let file = StateFile::read(&path).unwrap();
            fs::write(folder.path().join(name), text).unwrap();
            let before = fs::read(&path).unwrap();
            let entries = fs::read_dir(&folder).unwrap().count();
            assert!(matches!(file.replace(b"new"), Err(Error::Changed(_) | Error::Locked { .. })));
            assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (before, entries));
        }
    }
}
