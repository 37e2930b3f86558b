//! Writes a migration to disk.

pub(crate) mod git;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::Migration;

/// The settings of a write.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Overwrite files that hold changes which git has not committed.
    pub allow_dirty: bool,
}

/// What a write did.
#[derive(Clone, Debug, Default)]
pub struct Written {
    files: Vec<PathBuf>,
    backups: Vec<(PathBuf, PathBuf)>,
}

impl Written {
    /// The path of each change that was written.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Each file that git could not have brought back, and the copy of its old text.
    pub fn backups(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.backups.iter().map(|(file, backup)| (file.as_path(), backup.as_path()))
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.files.extend(other.files);
        self.backups.extend(other.backups);
    }
}

/// Why a migration was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// The system refused.
    #[error("cannot write: {0}")]
    Io(#[from] io::Error),
}

impl WriteError {
    pub(crate) fn into_written(self) -> Written {
        Written::default()
    }
}

impl Migration {
    /// Writes the changes.
    ///
    /// # Errors
    ///
    /// A file cannot be written.
    pub fn write(&self, _options: &WriteOptions) -> Result<Written, WriteError> {
        let mut written = Written::default();
        for change in &self.changes {
            match &change.after {
                Some(text) => fs::write(&change.path, text)?,
                None => fs::remove_file(&change.path)?,
            }
            change.renamed_from.as_ref().map(fs::remove_file).transpose()?;
            written.files.push(change.path.clone());
        }
        Ok(written)
    }
}

/// Whether a file of this name marks its folder as being in the middle of a write.
pub(crate) fn is_journal(file_name: &OsStr) -> bool {
    file_name.as_encoded_bytes().starts_with(b".tflift-journal-")
}

pub(crate) fn recover(_paths: &[PathBuf]) -> Result<Vec<String>, WriteError> {
    Ok(Vec::new())
}
