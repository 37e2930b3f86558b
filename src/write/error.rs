//! The errors of a write.

use std::io;
use std::path::{Path, PathBuf};

use super::Written;
use crate::Failure;
use crate::system::escape::path as shown;

/// Why a migration was not written, or not all of it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// Files hold changes that git has not committed. Nothing was written.
    #[error(
        "nothing was written, because these files have uncommitted changes:\n{}\
         Commit or stash them first, or pass --allow-dirty to overwrite them.",
        files.iter().map(|file| format!("  {}\n", shown(file))).collect::<String>()
    )]
    Uncommitted {
        /// The uncommitted files that the migration would overwrite.
        files: Vec<PathBuf>,
    },
    /// Git could not say whether the files are committed. Nothing was written.
    #[error(
        "nothing was written, because git cannot tell whether the files in {} are committed:\n{message}\n\
         Fix the git error, or pass --allow-dirty to write anyway.",
        shown(repository)
    )]
    Git {
        /// The top of the repository.
        repository: PathBuf,
        /// What git or the system said.
        message: String,
    },
    /// Some modules could not be written. They are unchanged, and so are the modules that must change with
    /// them.
    #[error("{}", failures.iter().map(|failure| failure.message.as_str()).collect::<Vec<_>>().join("\n"))]
    Incomplete {
        /// The changes to the other modules.
        written: Written,
        /// One failure for each group of modules that must change together.
        failures: Vec<Failure>,
    },
}

/// An error while writing or undoing one group of changes.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("cannot {action} {}: {source}", shown(path))]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error("{} has changed since tflift read it", shown(.0))]
    Changed(PathBuf),
    #[error(
        "{file} was edited after an interrupted write, so tflift cannot undo that write. Save the edits that \
         you need, replace the file with {old}, and run `tflift --write` again",
        file = shown(file),
        old = shown(old)
    )]
    Edited { file: PathBuf, old: PathBuf },
    #[error(
        "{} was created by an interrupted write and then edited, so tflift cannot undo that write. \
         Move the file elsewhere, and run `tflift --write` again",
        shown(.0)
    )]
    EditedNew(PathBuf),
    #[error(
        "{} is a link, so a backup in it could end up anywhere. Remove the link, and run `tflift --write` again",
        shown(.0)
    )]
    LinkedBackupFolder(PathBuf),
    #[error("another tflift is writing in {}; wait for it to finish, then try again", shown(.0))]
    Busy(PathBuf),
    #[error(
        "a write was interrupted in {}, and its journal is damaged. Restore the old code from git or from the \
         .tflift-*.old files, delete the .tflift-* files, and run `tflift --write` again",
        shown(.0)
    )]
    Damaged(PathBuf),
}

impl Fault {
    pub(super) fn io(action: &'static str, path: &Path, source: io::Error) -> Self {
        Self::Io { action, path: path.to_owned(), source }
    }

    pub(super) fn path(&self) -> &Path {
        match self {
            Self::Io { path, .. } | Self::Edited { file: path, .. } => path,
            Self::Changed(path)
            | Self::LinkedBackupFolder(path)
            | Self::EditedNew(path)
            | Self::Busy(path)
            | Self::Damaged(path) => path,
        }
    }
}
