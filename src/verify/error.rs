//! Why nothing could be proved.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error("cannot {action} {}: {source}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    /// A command of Terraform's failed. Known secrets are masked in both texts.
    #[error("`{command}` failed")]
    Command { command: String, output: String },
    #[error(transparent)]
    Migration(#[from] crate::Error),
    #[error("{0}")]
    Other(String),
}

impl Error {
    /// For `map_err`.
    pub(super) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }
}
