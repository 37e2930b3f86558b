//! What can stop the pull request of one repository.

use std::io;
use std::time::Duration;

use crate::WriteError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot rehearse: {0}")]
    Rehearsal(Box<crate::cutover::Error>),
    #[error("cannot run `{program}`: {source}. Install it, and put it on PATH")]
    Missing { program: String, source: io::Error },
    #[error("cannot {action}:\n{}", indented(output))]
    Failed { action: String, output: String },
    /// `wait` is the time after which the forge said to try again.
    #[error("cannot {action}, because the forge limits the rate of requests:\n{}", indented(output))]
    RateLimited { action: String, output: String, wait: Option<Duration> },
    #[error("{forge} did not accept the login:\n{}\nLog in with `{command}`.", indented(output))]
    Login { forge: String, output: String, command: String },
    #[error("{0}")]
    Remote(String),
    #[error("cannot use a temporary folder: {0}")]
    Scratch(#[from] io::Error),
    #[error(transparent)]
    Plan(#[from] crate::Error),
    #[error(transparent)]
    Write(#[from] WriteError),
}

fn indented(output: &str) -> String {
    let lines = output.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n")
}
