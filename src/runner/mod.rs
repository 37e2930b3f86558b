//! Finds the user's Terraform or OpenTofu, and runs it with a controlled environment.

mod environment;
mod error;
pub(crate) mod secrets;

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub(crate) use environment::Environment;
pub(crate) use error::{Error, check_interrupt};
use secrets::{MASK, Secrets};

use crate::Target;
use crate::system::{escape, process};
use crate::terraform::version::Version;

/// Runs Terraform for one workspace of one root module, one command at a time.
pub(crate) struct Runner<'a> {
    /// A private folder for the output of commands. No other runner may use it.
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

pub(crate) struct Program {
    pub(crate) path: PathBuf,
    pub(crate) target: Target,
    /// The program's name and version, such as `OpenTofu v1.11.5`.
    pub(crate) title: String,
}

impl Runner<'_> {
    /// The program that the user named, or else the first on PATH that is new enough.
    pub(crate) fn find(&self, named: Option<&Path>, target: Target) -> Result<Program, Error> {
        let usual = if target == Target::OpenTofu { ["tofu", "terraform"] } else { ["terraform", "tofu"] };
        let names = named.map_or_else(|| usual.map(Path::new).to_vec(), |name| vec![name]);
        let mut first_error = None;
        for path in names.into_iter().filter_map(|name| self.look_up(name)) {
            match self.identify(std::path::absolute(&path).map_err(Error::io("read", &path))?) {
                Err(error) => first_error = first_error.or(Some(error)),
                found => return found,
            }
        }
        let missing = named.map_or(Error::NotOnPath, |name| Error::NotFound(name.to_owned()));
        Err(first_error.unwrap_or(missing))
    }

    fn look_up(&self, name: &Path) -> Option<PathBuf> {
        let is_bare = name.components().count() == 1;
        let folders = if is_bare { self.environment.search_path() } else { vec![PathBuf::new()] };
        let spellings = |path: PathBuf| [path.with_added_extension(std::env::consts::EXE_EXTENSION), path];
        folders.iter().flat_map(|folder| spellings(folder.join(name))).find(|path| path.is_file())
    }

    fn identify(&self, path: PathBuf) -> Result<Program, Error> {
        let answer = String::from_utf8_lossy(&self.run(&path, &["version"])?).into_owned();
        let read = |line: &str| {
            let (target, version) = match line.trim().split_once(" v")? {
                ("Terraform", version) => (Target::Terraform, version),
                ("OpenTofu", version) => (Target::OpenTofu, version),
                _ => return None,
            };
            Some((line.trim().to_owned(), target, Version::parse(version)?))
        };
        let command = quote(&path, &["version"]);
        match answer.lines().find_map(read) {
            Some((title, target, version)) if version.0 >= 1 => Ok(Program { path, target, title }),
            Some((version, ..)) => Err(Error::TooOld { command, version }),
            None => Err(Error::NotTerraform {
                command,
                answer: answer.lines().next().unwrap_or_default().to_owned(),
            }),
        }
    }

    /// Runs `program` and returns its standard output.
    pub(crate) fn run(&self, program: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>, Error> {
        check_interrupt()?;
        // Output goes to files: a pipe would stay open while any provider outlives Terraform.
        let [out, err] = ["stdout", "stderr"].map(|name| self.scratch.join(name));
        let create = |path: &Path| File::create(path).map_err(Error::io("write", path));
        let mut command = Command::new(program);
        self.environment.apply(&mut command, self.tree);
        command.env("TF_WORKSPACE", self.workspace).env("PWD", &self.folder).current_dir(&self.folder);
        command.args(arguments).stdin(Stdio::null()).stdout(create(&out)?).stderr(create(&err)?);
        let status = command.spawn().and_then(|mut child| process::wait(&mut child));
        check_interrupt()?;
        let status = status.map_err(Error::io("run", program))?;
        let read = |path: &Path| fs::read(path).map_err(Error::io("read", path));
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
