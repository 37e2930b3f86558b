//! Tests that need no Terraform. Those that do are in tests/verify.

mod copies;
mod plans;
mod states;

use std::fs;
use std::path::PathBuf;

/// A temporary tree of files.
struct Tree {
    top: PathBuf,
    _folder: tempfile::TempDir,
}

impl Tree {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let top = fs::canonicalize(folder.path()).unwrap();
        for (name, text) in files {
            fs::create_dir_all(top.join(name).parent().unwrap()).unwrap();
            fs::write(top.join(name), text).unwrap();
        }
        Self { top, _folder: folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.top.join(name)
    }
}
