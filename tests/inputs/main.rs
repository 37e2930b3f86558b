//! Files as people save them, input past the limits, and mistakes.
#![cfg(test)]

mod forms;
mod library;
mod limits;
mod meanwhile;
mod mistakes;
mod sizes;
#[path = "../support/mod.rs"]
mod support;

use support::Tree;
use tflift::{Failure, Migration, Options, WriteOptions};

impl Tree {
    fn of_bytes(files: &[(&str, &[u8])]) -> Self {
        let tree = Self::new(&[]);
        for (name, bytes) in files {
            tree.put(name, bytes);
        }
        tree
    }

    fn plan(&self) -> Migration {
        Migration::plan(&[&self.top], &Options::default()).unwrap()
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
    let migration = Tree::of_bytes(&[("main.tf", bytes)]).plan();
    assert!(migration.changes().is_empty());
    let [failure] = migration.failures() else { panic!("{:?}", migration.failures()) };
    assert!(failure.path.ends_with("main.tf"));
    failure.clone()
}
