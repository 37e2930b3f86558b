//! What `--vendor` is going to write. The migration reads it as if it were on disk already.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{FileTree, TreeFile};
use crate::analysis::{CallRemark, InitEvidence};

#[derive(Debug, Default)]
pub(crate) struct Overlay {
    /// The copied files, and the callers with their new `source`, by real path.
    pub(crate) files: FileTree,
    /// The top folder of each copy, with what its download shows about its language.
    pub(crate) copies: BTreeMap<PathBuf, InitEvidence>,
    /// What to report about the calls of the module in each folder.
    pub(crate) remarks: BTreeMap<PathBuf, Vec<CallRemark>>,
}

impl Overlay {
    pub(super) fn is_empty(&self) -> bool {
        self.files.0.is_empty()
    }

    /// Whether the real `path` lies in a copy.
    pub(super) fn is_in_copy(&self, path: &Path) -> bool {
        self.evidence(path).is_some()
    }

    /// The evidence of the copy that holds the real `path`. The files around a copy say nothing about it.
    pub(super) fn evidence(&self, path: &Path) -> Option<&InitEvidence> {
        self.copies.iter().find(|(copy, _)| path.starts_with(copy)).map(|(_, evidence)| evidence)
    }

    /// The real path of `path`, which may lead through both the disk and the overlay.
    pub(super) fn resolve(&self, path: &Path) -> Option<PathBuf> {
        if self.is_empty() {
            return None;
        }
        self.files.resolve_or(path, &|on_disk| fs::canonicalize(on_disk).ok())
    }

    /// The file of the overlay that `path` leads to, with its real path.
    pub(super) fn file(&self, path: &Path) -> Option<(&PathBuf, &TreeFile)> {
        self.files.0.get_key_value(&self.resolve(path)?)
    }

    /// The files of the overlay at any depth below `folder`. Their paths start with `folder` as it is given.
    pub(super) fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        let Some(real) = self.folder(folder) else { return Vec::new() };
        let files = self.files.below(&real).filter(|(path, _)| self.file(path).is_some());
        files.filter_map(|(path, _)| Some(folder.join(path.strip_prefix(&real).ok()?))).collect()
    }

    /// The real path of the folder that `path` leads to. It is always `None` if the overlay is empty.
    pub(super) fn folder(&self, path: &Path) -> Option<PathBuf> {
        self.resolve(path).filter(|real| self.files.has_folder(real) || real.is_dir())
    }
}
