//! The `tflift` command, run as a user runs it.
#![cfg(test)]

mod commands;
mod migrating;
mod providers;
mod scope;
mod several_paths;
mod writing;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

const LEGACY: &str =
    "variable \"a\" {\n  type = \"string\"\n}\n\noutput \"a\" {\n  value = \"${var.a}\"\n}\n";
const MODERN: &str = "terraform {\n  required_version = \">= 1.0\"\n}\n";
const BROKEN: &str = "variable \"a\" {\n  default = \"never closed\n}\n";
const MANUAL: &str =
    "terraform {\n  required_version = \">= 1.0\"\n}\n\n# TFLIFT-TODO(set-order): put these in order\n";

/// A temporary folder with files in it.
struct Tree(TempDir);

#[derive(Debug, PartialEq)]
struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Tree {
    fn new(files: &[(&str, &str)]) -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            tree.put(name, text);
        }
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut walk = ignore::WalkBuilder::new(self.0.path());
        let entries = walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git").build();
        let read =
            |path: &Path| Some((path.strip_prefix(self.0.path()).ok()?.to_owned(), fs::read(path).ok()?));
        entries.filter_map(|entry| read(entry.unwrap().path())).collect()
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tflift"));
        command.current_dir(self.0.path()).args(args).env_remove("CLICOLOR_FORCE");
        command
    }

    fn tflift(&self, args: &[&str]) -> Run {
        run(&mut self.command(args))
    }

    fn git(&self, args: &[&str]) {
        let mut git = Command::new("git");
        git.current_dir(self.0.path()).env("GIT_CONFIG_GLOBAL", "/dev/null");
        let run = run(git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(args));
        assert_eq!(run.code, 0, "{run:?}");
    }

    fn commit(&self) {
        self.git(&["init", "-q"]);
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "test"]);
    }
}

fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Run { code: output.status.code().unwrap(), stdout, stderr }
}

impl Run {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:#?}");
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }

    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
