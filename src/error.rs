//! Errors that stop a whole migration. One that stops a single module is a [`crate::Failure`].

use std::io;
use std::path::PathBuf;

/// Why a migration could not be planned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A path that the caller named cannot be read.
    #[error("cannot read {}: {source}", path.display())]
    Read {
        /// The path as the caller gave it.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// An option has a value that cannot be used.
    #[error("{flag}: {reason}")]
    Option {
        /// The command-line flag that matches the option.
        flag: &'static str,
        /// What is wrong with its value.
        reason: String,
    },
    /// The folder for the copies of remote modules cannot be used.
    #[error("{}: {reason}", path.display())]
    Vendor {
        /// The folder, relative to the working folder.
        path: PathBuf,
        /// What is wrong, and what to do.
        reason: String,
    },
    /// A `tflift.toml` cannot be used.
    #[error("{}{}: {reason}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Config {
        /// The file, relative to the working folder.
        path: PathBuf,
        /// The line of the error, counted from 1, if it has one.
        line: Option<u32>,
        /// What is wrong.
        reason: String,
    },
}
