//! The `tflift` command, run as a user runs it.
#![cfg(test)]

mod commands;
mod configuration;
#[cfg(target_os = "linux")]
mod limits;
mod migrating;
mod odd_inputs;
mod provider_versions;
mod providers;
mod remote_states;
mod scope;
mod scripts;
mod several_paths;
mod suggest;
#[path = "../support/mod.rs"]
mod support;
#[cfg(unix)]
mod vendoring;
mod version_pins;
mod writing;

use std::process::Command;

use support::Tree;

const LEGACY: &str =
    "variable \"a\" {\n  type = \"string\"\n}\n\noutput \"a\" {\n  value = \"${var.a}\"\n}\n";
const MODERN: &str = "terraform {\n  required_version = \">= 1.0\"\n}\n";
const BROKEN: &str = "variable \"a\" {\n  default = \"never closed\n}\n";
const MANUAL: &str =
    "terraform {\n  required_version = \">= 1.0\"\n}\n\n# TFLIFT-TODO(set-order): put these in order\n";

#[derive(Debug, PartialEq)]
struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Tree {
    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tflift"));
        command.current_dir(&self.top).args(args).env_remove("CLICOLOR_FORCE");
        command
    }

    fn tflift(&self, args: &[&str]) -> Run {
        run(&mut self.command(args))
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
