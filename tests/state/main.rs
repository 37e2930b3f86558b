//! `tflift state` and the order of roots, run as a user runs them. Terraform's own verdict on the same
//! behaviour comes from `tests/oracle/same-plan` and `tests/state/runbook`.
#![cfg(test)]

mod commands;
mod files;
mod names;
mod providers;
mod regions;
mod roots;
#[path = "../support/mod.rs"]
mod support;
mod triggers;

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde::Serialize;
use serde_json::{Value, json};
use support::Tree;

const FILE: &str = "terraform.tfstate";

/// An attribute of every resource, which no output may show.
const SECRET: &str = "hunter2";

/// A module's path below the root with dots, a resource's key, and its entry.
type Stored = (&'static str, &'static str, Value);

fn entry(provider: &str) -> Value {
    json!({
        "type": "any",
        "depends_on": [],
        "primary": {"id": "1", "attributes": {"id": "1", "password": SECRET}, "meta": {}, "tainted": false},
        "deposed": [],
        "provider": provider,
    })
}

fn with(mut entry: Value, attributes: Value) -> Value {
    entry["primary"]["attributes"].as_object_mut().unwrap().extend(attributes.as_object().unwrap().clone());
    entry
}

fn depending(mut entry: Value, names: &[&str]) -> Value {
    entry["depends_on"] = json!(names);
    entry
}

/// A state as 0.11 has it. An empty key gives a module without resources.
fn state(entries: &[Stored]) -> Value {
    let mut modules = BTreeMap::from([("", serde_json::Map::new())]);
    for (path, key, entry) in entries {
        modules.entry(path).or_default().extend((!key.is_empty()).then(|| (key.to_string(), entry.clone())));
    }
    let module = |(path, resources): (&str, _)| {
        let path: Vec<_> =
            ["root"].into_iter().chain(path.split('.').filter(|step| !step.is_empty())).collect();
        json!({"path": path, "outputs": {}, "resources": resources, "depends_on": []})
    };
    let modules: Vec<_> = modules.into_iter().map(module).collect();
    json!({"version": 3, "terraform_version": "0.11.14", "serial": 7, "lineage": "a-b-c", "modules": modules})
}

/// Laid out as 0.11 does it.
fn text_of(state: &Value) -> String {
    let formatter = serde_json::ser::PrettyFormatter::with_indent(b"    ");
    let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), formatter);
    state.serialize(&mut serializer).unwrap();
    String::from_utf8(serializer.into_inner()).unwrap() + "\n"
}

/// What a run printed, on both streams.
#[derive(Debug)]
struct Said(String);

impl Tree {
    fn with_state(files: &[(&str, &str)], entries: &[Stored]) -> Self {
        let tree = Self::new(files);
        tree.put(FILE, text_of(&state(entries)));
        tree
    }

    fn state(&self) -> Value {
        serde_json::from_str(&self.text(FILE)).unwrap()
    }

    #[track_caller]
    fn run(&self, args: &[&str], environment: &[(&str, &str)], code: i32) -> Said {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tflift"));
        command.current_dir(&self.top).args(args).env_remove("CLICOLOR_FORCE").env_remove("TF_WORKSPACE");
        let output = command.envs(environment.iter().copied()).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(code), "{said}");
        assert!(!said.contains(SECRET), "{said}");
        Said(said)
    }

    #[track_caller]
    fn write(&self, flags: &[&str], code: i32) -> Said {
        self.run(&[&["state", FILE, "--config", ".", "--write"], flags].concat(), &[], code)
    }

    /// Repairs the state, and sees that a second run leaves it alone.
    #[track_caller]
    fn repair(&self, flags: &[&str]) -> Said {
        let said = self.write(flags, 0);
        self.leaves(flags, 0).says("nothing to do");
        said
    }

    /// No file changes, and none is left behind.
    #[track_caller]
    fn leaves(&self, flags: &[&str], code: i32) -> Said {
        let before = self.files();
        let said = self.write(flags, code);
        assert!(self.files() == before, "{said:?}");
        said
    }

    /// The state is, byte for byte, what 0.11 would have written for `entries`.
    #[track_caller]
    fn holds(&self, entries: &[Stored]) {
        assert_eq!(self.text(FILE), text_of(&state(entries)));
    }
}

impl Said {
    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.0.contains(text), "no {text:?} in:\n{}", self.0);
        self
    }

    #[track_caller]
    fn omits(self, text: &str) -> Self {
        assert!(!self.0.contains(text), "{text:?} in:\n{}", self.0);
        self
    }
}
