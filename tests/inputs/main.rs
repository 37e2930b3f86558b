//! Files as people save them, input past the limits, and mistakes.
#![cfg(test)]

mod forms;
mod limits;
mod meanwhile;
mod mistakes;
mod sizes;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use tflift::{Failure, Migration, Options, WriteOptions};

struct Tree(TempDir);

impl Tree {
    fn new(files: &[(&str, &[u8])]) -> Self {
        let tree = Self(TempDir::new().unwrap());
        for (name, bytes) in files {
            fs::create_dir_all(tree.path(name).parent().unwrap()).unwrap();
            fs::write(tree.path(name), bytes).unwrap();
        }
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn plan(&self) -> Migration {
        Migration::plan(&[self.0.path()], &Options::default()).unwrap()
    }

    fn migrated(self) -> Self {
        let migration = self.plan();
        assert!(migration.failures().is_empty(), "{:?}", migration.failures());
        migration.write(&WriteOptions::default()).unwrap();
        assert!(self.plan().changes().is_empty(), "a second run changes something");
        self
    }
}

/// Why a module that is only this file is left as it is.
fn refusal(bytes: &[u8]) -> Failure {
    let migration = Tree::new(&[("main.tf", bytes)]).plan();
    assert!(migration.changes().is_empty());
    let [failure] = migration.failures() else { panic!("{:?}", migration.failures()) };
    assert!(failure.path.ends_with("main.tf"));
    failure.clone()
}
