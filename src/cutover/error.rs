//! Why a state, or the whole run, could not be finished.

use std::io;
use std::path::{Path, PathBuf};

use crate::state::store;
use crate::{runner, verify};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot {action} {}: {source}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error(transparent)]
    Runner(#[from] runner::Error),
    #[error(transparent)]
    Sandbox(#[from] verify::Error),
    #[error(transparent)]
    Migration(#[from] crate::Error),
    #[error(transparent)]
    LocalState(#[from] store::Error),
    #[error("there is no root module with a backend or a state under {}", .0.display())]
    NoRoots(PathBuf),
    #[error("--only: {} is not a root module with a backend or a state under DIR", .0.display())]
    UnknownRoot(PathBuf),
    #[error("--env: no state has the environment or workspace `{0}`")]
    UnknownEnv(String),
    /// `location` is a path, with a line if it is known.
    #[error("{location}: {message}")]
    Unreadable { location: String, message: String },
    #[error("{program} cannot reach the backend; check its settings and your credentials")]
    Backend { program: String, cause: runner::Error },
    #[error("`init` did not set up the backend; if a flag names a wrapper script, name Terraform itself")]
    BackendNotSetUp,
    #[error("the backup {} is damaged", .0.display())]
    DamagedBackup(PathBuf),
    #[error("the backend holds something that is not a Terraform state")]
    NotAState,
    #[error("the code is not migrated yet; run `tflift --write` first, with the same options")]
    NotMigrated,
    #[error(
        "someone wrote this state after tflift read it, so tflift left it as it is; run the command again"
    )]
    ChangedMeanwhile,
    #[error(
        "the state is locked{holder}. If that run is over, run `init` in the root module, and then `{unlock}`"
    )]
    Locked { holder: String, unlock: String },
    #[error("tflift refuses to push a state that {0} did not write")]
    WrongFormat(&'static str),
}

impl Error {
    /// The error in a few words, for a table.
    pub(super) fn summary(&self) -> &'static str {
        match self {
            Self::Runner(runner::Error::Interrupted)
            | Self::Sandbox(verify::Error::Runner(runner::Error::Interrupted)) => "interrupted",
            Self::Backend { .. } => "cannot reach the backend",
            Self::NotMigrated => "the code is not migrated",
            Self::ChangedMeanwhile | Self::LocalState(store::Error::Changed(_)) => "written meanwhile",
            Self::Locked { .. } | Self::LocalState(store::Error::Locked { .. }) => "locked",
            _ if self.failed_command().is_some() => "Terraform failed",
            _ => "could not be finished",
        }
    }

    /// The command line and its output, if a Terraform command failed.
    pub(super) fn failed_command(&self) -> Option<(&str, &str)> {
        match self {
            Self::Runner(cause) | Self::Backend { cause, .. } => cause.failed_command(),
            Self::Sandbox(cause) => cause.failed_command(),
            _ => None,
        }
    }

    /// For `map_err`.
    pub(super) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }
}
