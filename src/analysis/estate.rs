//! The modules that call each other or share files, and so are migrated as one.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::Dialect;
use crate::syntax::{Document, FileId};

/// A module's place in its estate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ModuleId(pub(crate) usize);

#[derive(Clone, Debug, Default)]
pub(crate) struct Estate {
    pub(crate) folders: Vec<Folder>,
    pub(crate) documents: Vec<Document>,
}

/// What stays true of a module from pass to pass.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    /// Absolute, with links resolved.
    pub(crate) path: PathBuf,
    /// In the order in which Terraform loads them. A linked file belongs to several folders.
    pub(crate) files: Vec<FileId>,
    /// Those that Terraform loads by itself come first, in its order.
    pub(crate) variable_files: Vec<FileId>,
    /// How many of the variable files Terraform loads by itself.
    pub(crate) automatic_variable_files: usize,
    /// The module that each `source` names, where that could be read.
    pub(crate) sources: FxHashMap<String, ModuleId>,
    /// It is migrated. Other modules are only read.
    pub(crate) writable: bool,
    /// It is a download in `.terraform/modules`.
    pub(crate) installed: bool,
    /// A module that could not be read calls it.
    pub(crate) has_unread_caller: bool,
    /// The dialect that it was in when it was read.
    pub(crate) dialect: Dialect,
    pub(crate) evidence: String,
    /// Nothing showed the dialect.
    pub(crate) guessed: bool,
    pub(crate) init_evidence: InitEvidence,
}

/// What the files around a module's code say about it.
#[derive(Clone, Debug, Default)]
pub(crate) struct InitEvidence {
    /// It has a state, a lock file or a `.terraform` folder.
    pub(crate) initialized: bool,
    /// The dialect that a state, a lock file or a version file shows, and that file's name.
    pub(crate) dialect: Option<(Dialect, String)>,
    /// The release of each provider, from the lock file or `.terraform/plugins`.
    pub(crate) providers: Vec<(String, String)>,
}

/// The only way for analysis and transforms to see files beyond the estate's documents.
pub(crate) trait Disk: Sync {
    /// The file's real path and its bytes.
    fn read(&self, path: &Path) -> Option<(PathBuf, Vec<u8>)>;
    fn exists(&self, path: &Path) -> bool;
    /// The files in `folder` and in the folders below it, in order.
    fn files_below(&self, folder: &Path) -> Vec<PathBuf>;
    /// Whether the migration may change or create the file.
    fn is_writable(&self, path: &Path) -> bool;
    /// Whether the file is itself one of the paths to migrate.
    fn is_named(&self, path: &Path) -> bool;
    /// The path as messages show it.
    fn display(&self, path: &Path) -> PathBuf;
}

impl Folder {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self {
            path,
            files: Vec::new(),
            variable_files: Vec::new(),
            automatic_variable_files: 0,
            sources: FxHashMap::default(),
            writable: true,
            installed: false,
            has_unread_caller: false,
            dialect: Dialect::Legacy,
            evidence: String::new(),
            guessed: false,
            init_evidence: InitEvidence::default(),
        }
    }

    /// The key of a module source in [`Folder::sources`], which the `./` that 1.x wants does not change.
    pub(crate) fn source_key(source: &str) -> &str {
        source.strip_prefix("./").unwrap_or(source).trim_end_matches('/')
    }

    pub(crate) fn all_files(&self) -> impl Iterator<Item = FileId> {
        self.files.iter().chain(&self.variable_files).copied()
    }
}
