//! Reads files without waiting forever on a named pipe or a device, and creates files and links.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

/// Opens a regular file, or a link to one.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("this is not a regular file"));
    }
    File::open(path)
}

pub(crate) fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path.as_ref())?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn read_to_string(path: impl AsRef<Path>) -> io::Result<String> {
    io::read_to_string(open(path.as_ref())?)
}

/// Reads a file that the user named. That may also be standard input, or the pipe of a shell's `<(command)`.
pub(crate) fn read_argument(path: &Path) -> io::Result<Vec<u8>> {
    let is_inherited = ["/dev/stdin", "/dev/fd", "/proc/self/fd"].iter().any(|it| path.starts_with(it));
    if is_inherited { fs::read(path) } else { read(path) }
}

/// The kinds of file that git tells apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum FileMode {
    #[default]
    Plain,
    Executable,
    /// A symbolic link. Its content is the path that it points to.
    Link,
}

impl FileMode {
    /// The mode of a regular file with these Unix permissions.
    pub(crate) fn of_bits(permissions: u32) -> Self {
        if permissions & 0o100 == 0 { Self::Plain } else { Self::Executable }
    }

    /// The mode of a regular file.
    #[cfg(unix)]
    pub(crate) fn of(metadata: &fs::Metadata) -> Self {
        Self::of_bits(std::os::unix::fs::MetadataExt::mode(metadata))
    }

    #[cfg(not(unix))]
    pub(crate) fn of(_: &fs::Metadata) -> Self {
        Self::Plain
    }

    pub(crate) fn in_git(self) -> &'static str {
        match self {
            Self::Plain => "100644",
            Self::Executable => "100755",
            Self::Link => "120000",
        }
    }
}

/// Creates a file or link that does not exist yet. Returns the open file, unless it is a link.
pub(crate) fn create(path: &Path, mode: FileMode, content: &[u8]) -> io::Result<Option<File>> {
    if mode == FileMode::Link {
        return link(&String::from_utf8_lossy(content), path).map(|()| None);
    }
    let mut options = File::options();
    #[cfg(unix)]
    if mode == FileMode::Executable {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
    }
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(content)?;
    Ok(Some(file))
}

#[cfg(unix)]
fn link(target: &str, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

#[cfg(windows)]
fn link(target: &str, path: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if path.with_file_name(target).is_dir() { symlink_dir(target, path) } else { symlink_file(target, path) }
}
