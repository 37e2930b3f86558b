//! Reads files without waiting forever on a named pipe or a device.

use std::fs::{self, File};
use std::io::{self, Read};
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
