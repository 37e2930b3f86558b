//! Writes of hand-built migrations into temporary folders.

mod faults;
mod guard;
mod patch;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::system::git;
use crate::{Change, Migration};

/// Each file with its content, and each folder with `None`.
type Contents = BTreeMap<PathBuf, Option<Vec<u8>>>;

struct Tree {
    top: TempDir,
    migration: Migration,
}

impl Tree {
    fn new() -> Self {
        Self { top: tempfile::tempdir().unwrap(), migration: Migration::default() }
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.top.path().join(name)
    }

    fn put(&self, name: impl AsRef<Path>, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Plans a change, and creates the file that it starts from.
    fn plan(&mut self, name: impl AsRef<Path>, before: Option<&[u8]>, after: Option<&[u8]>) -> &mut Change {
        if let Some(text) = before {
            self.put(&name, text);
        }
        let (before, after) = (before.map(<[u8]>::to_vec), after.map(<[u8]>::to_vec));
        let change = Change {
            path: self.path(name),
            renamed_from: None,
            before: before.map(Into::into),
            after,
            group: 0,
            rewrites: Vec::new(),
        };
        self.migration.changes.push_mut(change)
    }

    fn edit(&mut self, name: &str) -> &mut Change {
        self.plan(name, Some(b"old\n"), Some(b"new\n"))
    }

    fn rename(&mut self, from: &str, to: &str, after: &[u8]) {
        let to = self.path(to);
        let change = self.plan(from, Some(b"{}\n"), Some(after));
        change.renamed_from = Some(std::mem::replace(&mut change.path, to));
    }

    fn git(&self, args: &[&str]) -> String {
        let mut command = git::command(self.top.path());
        command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        let output =
            command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(args).output();
        let output = output.unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn commit(&self) {
        self.git(&["init", "-q"]);
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "test", "--allow-empty"]);
    }

    fn contents(&self) -> Contents {
        let mut walk = ignore::WalkBuilder::new(self.top.path());
        let entries = walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git").build();
        let paths = entries.map(|entry| entry.unwrap().into_path());
        paths
            .map(|path| (path.strip_prefix(self.top.path()).unwrap().to_owned(), fs::read(&path).ok()))
            .collect()
    }
}
