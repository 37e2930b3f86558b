//! Why Terraform could not be found or run.

use std::io;
use std::path::{Path, PathBuf};

use super::program::Generation;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("interrupted")]
    Interrupted,
    #[error("cannot {action} {}: {source}", path.display())]
    Io { action: &'static str, path: PathBuf, source: io::Error },
    /// Known secrets are masked in both texts.
    #[error("`{command}` failed")]
    Command { command: String, output: String },
    #[error("{}: cannot find `{}`", wanted.flag(), name.display())]
    NotFound { name: PathBuf, wanted: Generation },
    #[error(
        "Terraform 0.11 is not on PATH, and only it can back up and restore a state; name it with --old-terraform"
    )]
    OldNotOnPath,
    #[error("neither `terraform` nor `tofu` is on PATH; name one with --terraform")]
    NotOnPath,
    #[error("cannot find `{}`, which plans the Terragrunt units; name it with --terragrunt", .0.display())]
    NoTerragrunt(PathBuf),
    #[error(
        "`{command}` says `{version}`, which is too old; name Terraform 1.x or OpenTofu with --terraform"
    )]
    TooOld { command: String, version: String },
    #[error("`{command}` says `{answer}`; name {} with {}", wanted.wanted(), wanted.flag())]
    WrongProgram { command: String, answer: String, wanted: Generation },
}

impl Error {
    /// The command line and its output, if the error is that a command failed.
    pub(crate) fn failed_command(&self) -> Option<(&str, &str)> {
        match self {
            Self::Command { command, output } => Some((command, output)),
            _ => None,
        }
    }

    pub(super) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }
}

/// Fails if the user has pressed Ctrl-C.
pub(crate) fn check_interrupt() -> Result<(), Error> {
    if crate::system::interrupt::is_requested() { Err(Error::Interrupted) } else { Ok(()) }
}
