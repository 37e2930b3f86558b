//! Why a verification could not be finished.

use std::io;
use std::path::{Path, PathBuf};

use crate::{runner, state};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot {action} {}: {source}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    #[error(transparent)]
    Runner(#[from] runner::Error),
    #[error(transparent)]
    Configuration(#[from] state::Error),
    #[error(transparent)]
    Migration(#[from] crate::Error),
    #[error("{} is not a folder with Terraform files; name the folder of a root module", .0.display())]
    NoRootModule(PathBuf),
    /// `location` is a path, with a line and a column if they are known.
    #[error("{location}: {message}")]
    NotMigratable { location: String, message: String },
    #[error("`{0}` is not a valid name for a workspace")]
    InvalidWorkspace(String),
    #[error("{} is empty; get the state with `terraform state pull`", .0.display())]
    EmptyState(PathBuf),
    #[error("{} holds the settings of a backend, not a state; get the state with `terraform state pull`", .0.display())]
    BackendSettings(PathBuf),
    #[error("{}: {cause}", path.display())]
    MalformedState { path: PathBuf, cause: state::Malformed },
    #[error(
        "`init` did not set up the copy's own local backend, so tflift stopped to protect your state; \
         if --terraform names a wrapper script, name Terraform itself"
    )]
    BackendNotReplaced,
    #[error("the unit includes {} by an absolute path, so tflift cannot plan a copy of it; use a relative path", .0.display())]
    SettingsOutsideCopy(PathBuf),
    #[error("tflift cannot read the plan that `show -json` printed (line {line}, column {column})")]
    UnreadablePlan { line: usize, column: usize },
    #[error("the plan is in JSON format {0}, which this tflift cannot read; upgrade tflift")]
    PlanFormat(String),
    #[error("Terraform reports that the plan is incomplete, so it cannot show that nothing changes")]
    IncompletePlan,
}

impl Error {
    /// The command line and its output, if the error is that a Terraform command failed.
    pub(crate) fn failed_command(&self) -> Option<(&str, &str)> {
        match self {
            Self::Runner(error) => error.failed_command(),
            _ => None,
        }
    }

    /// Returns a function for `map_err` that adds the action and the path to an I/O error.
    pub(super) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }
}
