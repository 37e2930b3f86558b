//! Runs git and the forges' clients, with no shell.

use std::process::{Command, Output};

use super::Error;
pub(super) use crate::system::git::complaint;

/// Runs `command`, whatever its exit code.
pub(super) fn output(command: &mut Command) -> Result<Output, Error> {
    let program = command.get_program().to_string_lossy().into_owned();
    command.output().map_err(|source| Error::Missing { program, source })
}

/// The standard output of `command`, without its last line end. `action` completes "cannot ...".
pub(super) fn text(command: &mut Command, action: &str) -> Result<String, Error> {
    let output = output(command)?;
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches(['\r', '\n']).to_owned())
    } else {
        Err(Error::Failed { action: action.to_owned(), output: complaint(&output) })
    }
}
