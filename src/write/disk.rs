//! All operations that change the disk. They go through one type so that tests can make each one fail.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use super::Fault;
use crate::system::escape;
use crate::system::files::{self, FileMode};

pub(super) struct Disk<'a> {
    /// Called before each operation. If it returns an error, the operation fails with that error.
    pub(super) before_step: &'a dyn Fn() -> io::Result<()>,
}

impl Disk<'_> {
    pub(super) const REAL: Disk<'static> = Disk { before_step: &|| Ok(()) };

    fn step<T>(&self, path: &Path, action: impl FnOnce() -> io::Result<T>) -> Result<T, Fault> {
        (self.before_step)().and_then(|()| action()).map_err(|source| Fault::io("write", path, source))
    }

    /// Creates an empty file. It gets the mode and owner of `like` before any text is written to it.
    pub(super) fn create(&self, path: &Path, like: Option<&Metadata>) -> Result<File, Fault> {
        self.step(path, || {
            let mut options = File::options();
            #[cfg(unix)]
            if like.is_some() {
                std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            }
            let file = options.write(true).create_new(true).open(path)?;
            if let Some(like) = like {
                keep_owner(&file, like);
                if file.metadata()?.permissions() != like.permissions() {
                    file.set_permissions(like.permissions())?;
                }
            }
            Ok(file)
        })
    }

    /// Creates a new file or link with `content`.
    pub(super) fn create_as(&self, path: &Path, mode: FileMode, content: &[u8]) -> Result<(), Fault> {
        self.step(path, || files::create(path, mode, content)?.map_or(Ok(()), |file| file.sync_all()))
    }

    /// Writes `text` and syncs it, since a full disk may not be reported before the sync.
    pub(super) fn fill(&self, path: &Path, mut file: &File, text: &[u8]) -> Result<(), Fault> {
        self.step(path, || file.write_all(text).and_then(|()| file.sync_all()))
    }

    /// Creates a hard link to `from`, or a copy where hard links are not supported.
    pub(super) fn duplicate(&self, from: &Path, to: &Path) -> Result<(), Fault> {
        self.step(to, || fs::hard_link(from, to).or_else(|_| fs::copy(from, to).map(drop)))
    }

    pub(super) fn rename(&self, from: &Path, to: &Path) -> Result<(), Fault> {
        self.step(to, || fs::rename(from, to))
    }

    /// Removes a file, if it is there.
    pub(super) fn remove(&self, path: &Path) -> Result<(), Fault> {
        if exists(path) { self.step(path, || fs::remove_file(path)) } else { Ok(()) }
    }

    pub(super) fn create_folder(&self, path: &Path) -> Result<(), Fault> {
        self.step(path, || fs::create_dir(path))
    }

    /// Removes a folder, if it is there and empty.
    pub(super) fn remove_folder(&self, path: &Path) -> Result<(), Fault> {
        let is_empty = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
        if is_empty { self.step(path, || fs::remove_dir(path)) } else { Ok(()) }
    }
}

/// Unlocks a file when dropped. Closing the file is not enough, because a child process that another thread
/// is starting may hold a copy of the handle.
pub(super) struct Locked(pub(super) File);

impl Drop for Locked {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// Whether `path` exists. A dangling link counts.
pub(super) fn exists(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

/// The content of a file, or `None` if there is none.
pub(super) fn read(path: &Path) -> Result<Option<Vec<u8>>, Fault> {
    match fs::symlink_metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(Fault::Changed(path.to_owned())),
        _ => fs::read(path).map(Some).map_err(|source| Fault::io("read", path, source)),
    }
}

/// The target of a link, or `None` if `path` is not a link.
pub(super) fn read_link(path: &Path) -> Option<Vec<u8>> {
    fs::read_link(path).ok().map(|target| escape::path_bytes(&target).into_owned())
}

/// Syncs a folder so that its renames survive a power cut. Not every system supports this.
pub(super) fn sync_folder(path: &Path) {
    let _ = File::open(path).and_then(|folder| folder.sync_all());
}

/// Keeps the file's owner if permitted. This matters when tflift runs as root in a container on a user's
/// files.
#[cfg(unix)]
fn keep_owner(file: &File, like: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ =
        fchown(file, Some(like.uid()), Some(like.gid())).or_else(|_| fchown(file, None, Some(like.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}
