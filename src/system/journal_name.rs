//! The file names of a write journal. `write` creates these files, and `load` must recognise them.

use std::ffi::OsStr;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

const MARKER: &str = ".tflift-journal-";
const ACTIVE: &str = ".active";

/// Whether a file of this name marks its folder as being in the middle of a write.
pub(crate) fn is_journal(file_name: &OsStr) -> bool {
    Id::of_marker(file_name).is_some()
}

/// The random number in the names of all files of one journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Id(u64);

impl Id {
    pub(crate) fn random() -> Self {
        Self(RandomState::new().hash_one(std::process::id()))
    }

    pub(crate) fn of_marker(file_name: &OsStr) -> Option<Self> {
        let digits = file_name.to_str()?.strip_prefix(MARKER)?;
        let digits = digits.strip_suffix(ACTIVE).unwrap_or(digits);
        u64::from_str_radix(digits, 16).ok().filter(|number| format!("{number:016x}") == digits).map(Self)
    }

    pub(crate) fn marker(self, folder: &Path) -> PathBuf {
        folder.join(format!("{MARKER}{:016x}", self.0))
    }

    pub(crate) fn active_marker(self, folder: &Path) -> PathBuf {
        folder.join(format!("{MARKER}{:016x}{ACTIVE}", self.0))
    }

    pub(crate) fn old(self, folder: &Path, number: usize) -> PathBuf {
        folder.join(format!(".tflift-{:016x}-{number}.old", self.0))
    }

    pub(crate) fn new_text(self, folder: &Path, number: usize) -> PathBuf {
        folder.join(format!(".tflift-{:016x}-{number}.new", self.0))
    }

    /// This journal's temporary `.old` and `.new` files in `folder`.
    pub(crate) fn staged_files(self, folder: &Path) -> Vec<PathBuf> {
        let prefix = format!(".tflift-{:016x}-", self.0);
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let ours =
            entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()));
        ours.map(|entry| entry.path()).collect()
    }
}
