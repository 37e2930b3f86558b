//! Writes of hand-built migrations into temporary folders.

mod faults;
mod guard;

use std::ops::Deref;
use std::path::Path;

use crate::support::Tree;
use crate::{Change, Migration};

/// A temporary folder, and a hand-built migration of its files.
pub(crate) struct PlannedTree {
    tree: Tree,
    pub(crate) migration: Migration,
}

impl Deref for PlannedTree {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        &self.tree
    }
}

impl PlannedTree {
    pub(crate) fn new() -> Self {
        Self { tree: Tree::new(&[]), migration: Migration::default() }
    }

    /// Plans a change, and creates the file that it starts from.
    pub(crate) fn plan(
        &mut self,
        name: impl AsRef<Path>,
        before: Option<&[u8]>,
        after: Option<&[u8]>,
    ) -> &mut Change {
        if let Some(text) = before {
            self.put(&name, text);
        }
        let change = Change {
            path: self.path(name),
            renamed_from: None,
            before: before.map(Into::into),
            after: after.map(<[u8]>::to_vec),
            group: 0,
            rewrites: Vec::new(),
            copied: None,
        };
        self.migration.changes.push_mut(change)
    }

    pub(crate) fn edit(&mut self, name: &str) -> &mut Change {
        self.plan(name, Some(b"old\n"), Some(b"new\n"))
    }

    pub(crate) fn rename(&mut self, from: &str, to: &str, after: &[u8]) {
        let to = self.path(to);
        let change = self.plan(from, Some(b"{}\n"), Some(after));
        change.renamed_from = Some(std::mem::replace(&mut change.path, to));
    }
}
