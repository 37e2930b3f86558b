//! A remote module that `--vendor` copies into the tree.

use std::path::{Path, PathBuf};

use super::{Change, Migration};

/// The two steps in which a copy is reviewed. [`super::Migration::changes`] holds their combined result.
#[derive(Clone, Debug)]
pub(crate) struct ModuleCopy {
    pub(crate) folder: PathBuf,
    /// The source and its version, for a message.
    pub(crate) origin: String,
    /// The folders of the modules whose calls now point at the copy.
    pub(crate) callers: Vec<PathBuf>,
    /// The files as they were downloaded.
    pub(crate) files: Vec<Change>,
    /// What the migration changes in `files`.
    pub(crate) edits: Vec<Change>,
}

impl Migration {
    /// Whether `path`, as the migration names it, lies in a copy that does not exist yet.
    pub(crate) fn is_in_copy(&self, path: &Path) -> bool {
        self.copies.iter().any(|copy| path.starts_with(&copy.folder))
    }

    /// The folders of the copies that the modules which pass `is_caller` use, directly or through other copies.
    pub(crate) fn copies_used_by(&self, is_caller: impl Fn(&Path) -> bool) -> Vec<&Path> {
        let mut used: Vec<&Path> = Vec::new();
        loop {
            let is_reached =
                |caller: &PathBuf| is_caller(caller) || used.iter().any(|it| caller.starts_with(it));
            let mut unused = self.copies.iter().filter(|copy| !used.contains(&&*copy.folder));
            match unused.find(|copy| copy.callers.iter().any(is_reached)) {
                Some(copy) => used.push(&copy.folder),
                None => return used,
            }
        }
    }
}
