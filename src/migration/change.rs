//! One changed file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::system::files::FileMode;

/// A file that the migration edits, creates or renames.
#[derive(Clone, Debug)]
pub struct Change {
    /// The real path. A linked file is changed at the link's target.
    pub(crate) path: PathBuf,
    pub(crate) renamed_from: Option<PathBuf>,
    /// `None` for a new file.
    pub(crate) before: Option<Arc<[u8]>>,
    /// `None` for a file that the migration emptied, and so removes.
    pub(crate) after: Option<Vec<u8>>,
    /// Changes with the same number are written together or not at all.
    pub(crate) group: usize,
    pub(crate) rewrites: Vec<Rewrite>,
    /// Set for a new file in the copy of a remote module.
    pub(crate) copied: Option<FileMode>,
}

/// A file that needed no change. It is checked again before writing, because an edit in the meantime would
/// leave its module half migrated.
#[derive(Clone, Debug)]
pub(crate) struct UnchangedFile {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Arc<[u8]>,
    /// The [`Change::group`] of the changes that depend on this file's content.
    pub(crate) group: usize,
}

/// One fix that a transform made, at any level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rewrite {
    pub(crate) name: &'static str,
    /// Counted from 1, in the text as it was read.
    pub(crate) line: u32,
}

impl Change {
    /// A change that creates a plain file.
    pub(crate) fn create(path: PathBuf, content: Vec<u8>, group: usize) -> Self {
        let after = Some(content);
        Self { path, renamed_from: None, before: None, after, group, rewrites: Vec::new(), copied: None }
    }

    /// The mode of a new file. A file that exists keeps its mode.
    pub(crate) fn mode(&self) -> FileMode {
        self.copied.unwrap_or_default()
    }

    /// Where the file is after the migration.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the file was before the migration, or `None` if it is not renamed.
    pub fn renamed_from(&self) -> Option<&Path> {
        self.renamed_from.as_deref()
    }

    /// The file's content before the migration, or `None` if it is new.
    pub fn before(&self) -> Option<&[u8]> {
        self.before.as_deref()
    }

    /// The file's content after the migration, or `None` if it is removed. For a link in the copy of a remote
    /// module, it is the link's target.
    pub fn after(&self) -> Option<&[u8]> {
        self.after.as_deref()
    }
}
