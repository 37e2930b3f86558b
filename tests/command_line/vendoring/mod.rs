//! `--vendor`, with git repositories on disk that stand in for `https://example.com/`.

mod copying;
mod downloads;
mod guards;
mod terragrunt;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use super::{LEGACY, Run, Tree, run};

/// A git repository of the user's, and the host of the modules that it calls.
struct Estate {
    own: Tree,
    host: Tree,
}

fn call(name: &str, source: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"{source}\"\n  a      = \"${{terraform.workspace}}\"\n}}\n")
}

const POOL: &str = "git::https://example.com/pool.git?ref=v1";

impl Estate {
    fn new(files: &[(&str, &str)]) -> Self {
        let own = Tree::new(files);
        own.commit();
        Self { own, host: Tree::new(&[]) }
    }

    /// An estate that calls [`POOL`], which is not published yet.
    fn calling_pool() -> Self {
        let estate = Self::new(&[("main.tf", &call("pool", POOL))]);
        estate.host.put("pool.git/main.tf", LEGACY);
        estate
    }

    /// Commits the host's folder `NAME.git` with a tag, and returns the commit.
    fn publish(&self, name: &str, tag: &str) -> String {
        let folder = format!("{name}.git");
        let git = |args: &[&str]| self.host.git(&[&["-C", &folder], args].concat());
        git(&["init", "-q", "-b", "master"]);
        git(&["add", "-Af"]);
        git(&["commit", "-qm", tag, "--allow-empty"]);
        git(&["tag", tag]);
        git(&["rev-parse", "HEAD"]).trim().to_owned()
    }

    fn command(&self, args: &[&str]) -> std::process::Command {
        let mut command = self.own.command(args);
        command
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_ALLOW_PROTOCOL", "file")
            .env("GIT_CONFIG_COUNT", "1");
        command.env("GIT_CONFIG_KEY_0", format!("url.{}/.insteadOf", self.host.top.display()));
        command.env("GIT_CONFIG_VALUE_0", "https://example.com/");
        command
    }

    fn tflift(&self, args: &[&str]) -> Run {
        run(&mut self.command(args))
    }

    fn write(&self) -> Run {
        self.tflift(&["--write", "--allow-dirty", "--vendor", "vendor"])
    }

    /// The names of the copies.
    fn copies(&self) -> Vec<String> {
        let entries = fs::read_dir(self.own.path("vendor")).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Lays out a download as `terraform init` would, and returns its record for `modules.json`.
    fn download(&self, root: &str, key: &str, source: &str, version: &str, code: &str) -> serde_json::Value {
        let dir = format!(".terraform/modules/{}", key.replace(|it: char| !it.is_alphanumeric(), "_"));
        self.own.put(format!("{root}/{dir}/main.tf"), code);
        serde_json::json!({ "Key": key, "Source": source, "Version": version, "Dir": dir, "Root": "" })
    }

    fn record(&self, root: &str, records: &[serde_json::Value]) {
        let manifest = serde_json::json!({ "Modules": records }).to_string();
        self.own.put(format!("{root}/.terraform/modules/modules.json"), manifest);
    }

    fn snapshot(&self) -> BTreeMap<PathBuf, Entry> {
        let describe = |(name, content): (PathBuf, _)| {
            let path = self.own.path(&name);
            let is_executable = path.symlink_metadata().unwrap().permissions().mode() & 0o100 != 0;
            (name, (is_executable, fs::read_link(path).ok(), content))
        };
        self.own.contents().into_iter().map(describe).collect()
    }

    fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.host.path(name)).unwrap();
    }
}

/// Whether a file is executable, its target if it is a link, and its content.
type Entry = (bool, Option<PathBuf>, Option<Vec<u8>>);
