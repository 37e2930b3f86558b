//! Finds the user's Terraform or OpenTofu, and runs it with a controlled environment.

mod environment;
mod error;
mod program;
pub(crate) mod secrets;

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) use environment::Environment;
pub(crate) use error::{Error, check_interrupt};
pub(crate) use program::Program;
use secrets::{MASK, Secrets};

use crate::system::{escape, process};

/// Runs Terraform for one workspace of one root module.
#[derive(Clone)]
pub(crate) struct Runner<'a> {
    /// A private folder for the output of commands.
    pub(crate) scratch: &'a Path,
    /// Turns temporary paths in an error message into paths that the user knows.
    pub(crate) restore_paths: &'a dyn Fn(&str) -> String,
    /// The working folder of each command.
    pub(crate) folder: PathBuf,
    /// The user's repository or folder. A plugin cache inside it is not used, so that nothing is written
    /// there.
    pub(crate) tree: &'a Path,
    pub(crate) workspace: &'a str,
    pub(crate) environment: &'a Environment,
    pub(crate) secrets: &'a Secrets,
}

impl Runner<'_> {
    /// Runs `program` and returns its standard output.
    pub(crate) fn run(&self, program: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>, Error> {
        check_interrupt()?;
        // Output goes to files: a pipe would stay open while any provider outlives Terraform.
        let create = || tempfile::tempfile_in(self.scratch).map_err(Error::io("write in", self.scratch));
        let out = create()?;
        let err = create()?;
        let share = |file: &File| file.try_clone().map_err(Error::io("write in", self.scratch));
        let mut command = Command::new(program);
        self.environment.apply(&mut command, self.tree);
        command.env("TF_WORKSPACE", self.workspace).env("PWD", &self.folder).current_dir(&self.folder);
        command.args(arguments).stdin(Stdio::null()).stdout(share(&out)?).stderr(share(&err)?);
        let status = command.spawn().and_then(|mut child| process::wait(&mut child));
        check_interrupt()?;
        let status = status.map_err(Error::io("run", program))?;
        let read = |file: &File| read_from_start(file).map_err(Error::io("read in", self.scratch));
        if status.success() {
            return read(&out);
        }
        // Prefer standard error. Standard output may hold the values of a partial plan.
        let mut output = read(&err)?;
        if output.trim_ascii().is_empty() {
            output = [read(&out)?.trim_ascii_end(), format!("\n({status})").as_bytes()].concat();
        }
        let shown = |text: &str| self.secrets.scrub(&(self.restore_paths)(text));
        Err(Error::Command {
            command: shown(&quote(program, arguments)),
            output: shown(String::from_utf8_lossy(&output).trim_matches(['\r', '\n'])),
        })
    }
}

fn read_from_start(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Builds the flag `-name=value`.
pub(crate) fn flag(name: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut flag = OsString::from(format!("-{name}="));
    flag.push(value);
    flag
}

/// The command line for an error message, with the values of variables masked.
fn quote(program: &Path, arguments: &[impl AsRef<OsStr>]) -> String {
    let word = |word: &OsStr| {
        let word = word.to_string_lossy();
        match word.strip_prefix("-var=").and_then(|assignment| assignment.split_once('=')) {
            Some((name, _)) => escape::shell_word(&format!("-var={name}={MASK}")),
            None => escape::shell_word(&word),
        }
    };
    let words = [program.as_os_str()].into_iter().chain(arguments.iter().map(AsRef::as_ref));
    words.map(word).collect::<Vec<_>>().join(" ")
}
