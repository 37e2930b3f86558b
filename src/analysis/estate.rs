//! An estate is a group of modules that call each other or share files, and so are migrated together.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::StateInputs;
use super::remote_states::RemoteStates;
use super::terragrunt::Unit;
use crate::migration::Message;
use crate::syntax::{Document, FileId};
use crate::{Dialect, Level};

/// A module's index in [`Estate::folders`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ModuleId(pub(crate) usize);

#[derive(Clone, Debug, Default)]
pub(crate) struct Estate {
    pub(crate) folders: Vec<Folder>,
    pub(crate) documents: Vec<Document>,
    pub(crate) remote_states: Arc<RemoteStates>,
    pub(crate) units: Vec<Unit>,
}

/// The facts about a module that do not change between passes.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    /// Absolute, with links resolved.
    pub(crate) path: PathBuf,
    /// The configuration files, in Terraform's load order. A symlinked file belongs to several folders.
    pub(crate) files: Vec<FileId>,
    /// Those of `files` that Terragrunt copies here from a unit or with a hook.
    pub(crate) joined_files: Vec<FileId>,
    /// Whether a Terragrunt unit runs the module.
    pub(crate) is_run_by_unit: bool,
    /// The files that Terraform loads automatically come first, in its load order.
    pub(crate) variable_files: Vec<FileId>,
    /// How many of the variable files Terraform loads automatically.
    pub(crate) automatic_variable_files: usize,
    /// The module that each `source` refers to. Modules that could not be read are absent.
    pub(crate) sources: FxHashMap<String, ModuleId>,
    /// Whether the module is being migrated. Other modules are only read.
    pub(crate) writable: bool,
    /// Whether the module is a download in `.terraform/modules`.
    pub(crate) installed: bool,
    /// The callers that could not be read.
    pub(crate) unread_callers: Vec<ModuleId>,
    /// For a module under the given paths that is not migrated, the file of it that cannot be changed.
    pub(crate) held_back_by: Option<FileId>,
    /// The module's dialect before the migration.
    pub(crate) dialect: Dialect,
    pub(crate) evidence: String,
    /// Whether `dialect` is a guess, made without evidence.
    pub(crate) guessed: bool,
    pub(crate) init_evidence: InitEvidence,
    pub(crate) state_inputs: StateInputs,
    pub(crate) call_remarks: Vec<CallRemark>,
}

/// What `--vendor` has found out about the calls with this `source` and `version`.
#[derive(Clone, Debug)]
pub(crate) struct CallRemark {
    pub(crate) source: String,
    pub(crate) version: Option<String>,
    /// [`Level::Safe`] means that 1.x can load the remote module, so that there is nothing to report.
    pub(crate) level: Level,
    pub(crate) message: Message,
}

/// What a module's state, lock file, version file and `.terraform` folder reveal.
#[derive(Clone, Debug, Default)]
pub(crate) struct InitEvidence {
    /// Whether the folder has `.tofu` files, which only OpenTofu reads.
    pub(crate) has_tofu_files: bool,
    /// Whether the module has a state, a lock file or a `.terraform` folder.
    pub(crate) initialized: bool,
    /// The dialect that a state, a lock file or a version file shows, and that file's name.
    pub(crate) dialect: Option<(Dialect, String)>,
    /// The name and version of each provider, from the lock file or `.terraform/plugins`.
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
    /// Whether the user named this very file as a path to migrate.
    fn is_named(&self, path: &Path) -> bool;
    /// Whether `path` enters a copy that `--vendor` makes, and climbs out of it with `..`. From the download,
    /// it led somewhere else, so it does not name the user's file.
    fn leaves_copy(&self, path: &Path) -> bool;
    /// The path as messages show it.
    fn display(&self, path: &Path) -> PathBuf;
}

impl Folder {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self {
            path,
            files: Vec::new(),
            joined_files: Vec::new(),
            is_run_by_unit: false,
            variable_files: Vec::new(),
            automatic_variable_files: 0,
            sources: FxHashMap::default(),
            writable: true,
            installed: false,
            unread_callers: Vec::new(),
            held_back_by: None,
            dialect: Dialect::Legacy,
            evidence: String::new(),
            guessed: false,
            init_evidence: InitEvidence::default(),
            state_inputs: StateInputs::default(),
            call_remarks: Vec::new(),
        }
    }

    /// The key of a source in [`Folder::sources`]. It stays the same when a transform adds a leading `./`.
    pub(crate) fn source_key(source: &str) -> &str {
        source.strip_prefix("./").unwrap_or(source).trim_end_matches('/')
    }

    pub(crate) fn all_files(&self) -> impl Iterator<Item = FileId> {
        self.files.iter().chain(&self.variable_files).copied().chain(self.state_inputs.backend_files())
    }
}
