//! Runs git and the forges' clients, with no shell.

use std::process::{Command, Output};

use super::Error;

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

/// What a program said on standard error, or else its exit code.
pub(super) fn complaint(output: &Output) -> String {
    match String::from_utf8_lossy(&output.stderr).trim() {
        "" => output.status.to_string(),
        text => without_passwords(text),
    }
}

/// A remote's URL may hold a token, which must not reach a build log.
fn without_passwords(text: &str) -> String {
    let pieces = text.split("://").enumerate().map(|(at, piece)| {
        let authority = piece.split(['/', ' ', '\n']).next().unwrap_or_default();
        authority.rfind('@').filter(|_| at > 0).map_or(piece, |end| &piece[end + 1..])
    });
    pieces.collect::<Vec<_>>().join("://")
}

#[cfg(test)]
mod tests {
    #[test]
    fn passwords_are_cut_from_urls() {
        let text = "git@a: cannot reach 'https://bot:s3cret@example.com/a@b' or http://example.com me@b";
        let expected = "git@a: cannot reach 'https://example.com/a@b' or http://example.com me@b";
        assert_eq!(super::without_passwords(text), expected);
    }
}
