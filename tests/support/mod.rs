//! A temporary folder of files. The unit tests and each integration test include this module by path.
#![cfg(test)]
#![allow(dead_code, reason = "each test crate uses a different part")]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub(crate) struct Tree {
    /// The folder, with links resolved.
    pub(crate) top: PathBuf,
    _folder: tempfile::TempDir,
}

impl Tree {
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let tree = Self { top: fs::canonicalize(folder.path()).unwrap(), _folder: folder };
        for (name, text) in files {
            tree.put(name, text);
        }
        tree
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.top.join(name)
    }

    /// Writes a file, and creates the folders above it.
    pub(crate) fn put(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Each file with its content, and each folder with `None`. Leaves out `.git`.
    pub(crate) fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let mut walk = ignore::WalkBuilder::new(&self.top);
        let entries = walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git").build();
        let paths = entries.map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.strip_prefix(&self.top).unwrap().to_owned(), fs::read(&path).ok())).collect()
    }

    /// Each file with its content. Leaves out `.git`.
    pub(crate) fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        self.contents().into_iter().filter_map(|(path, content)| Some((path, content?))).collect()
    }

    /// Runs git without the user's settings, and returns its output.
    pub(crate) fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        // Inside a git hook, these variables would point git at the project's own repository.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_"))
        {
            git.env_remove(name);
        }
        git.current_dir(&self.top).env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        git.args(["--literal-pathspecs", "-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let output = git.args(args).output().unwrap();
        assert!(output.status.success(), "git {args:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Makes the folder a git repository, and commits every file.
    pub(crate) fn commit(&self) {
        self.git(&["init", "-q"]);
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", "test", "--allow-empty"]);
    }
}
