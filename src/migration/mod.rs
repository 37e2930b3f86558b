//! A planned migration: the library's result, and what every report is made from.

mod change;
mod copy;
mod finding;
mod location;
mod message;
mod roots;

use std::path::{Path, PathBuf};

pub use change::Change;
pub(crate) use change::{Rewrite, UnchangedFile};
pub(crate) use copy::ModuleCopy;
pub(crate) use finding::{Excerpt, TODO_MARK};
pub use finding::{Failure, Finding, Level};
pub(crate) use location::Location;
pub(crate) use message::{Detail, Message, Repetition};
pub(crate) use roots::index_of;

use crate::system::paths;
use crate::terraform::state_index::StateRead;
use crate::terraform::state_location::StateLocation;
use crate::{Dialect, Target};

/// Everything that a migration would change and report. Paths are relative to the working folder.
#[derive(Debug, Default)]
pub struct Migration {
    pub(crate) modules: Vec<Module>,
    pub(crate) changes: Vec<Change>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) failures: Vec<Failure>,
    /// Remarks about whole files or folders, such as a path with no Terraform files.
    pub(crate) notes: Vec<PathNote>,
    /// The migrated roots, each before those that read its state.
    pub(crate) roots: Vec<Root>,
    /// The folder of each Terragrunt unit, whether or not it changes.
    pub(crate) units: Vec<PathBuf>,
    pub(crate) target: Target,
    /// The real paths of the files that were only read.
    pub(crate) read_only: Vec<PathBuf>,
    /// The real folders of the 0.11 modules that were only read.
    pub(crate) left_behind: Vec<PathBuf>,
    /// Those of them that lie in the paths and are not excluded, but have a file that is.
    pub(crate) skipped: Vec<PathBuf>,
    pub(crate) unchanged: Vec<UnchangedFile>,
    /// The names of the variables that the modules declare.
    pub(crate) variables: Vec<String>,
    /// Whether some state must be repaired before the next plan, even if its root is not among `roots`.
    pub(crate) needs_state_repair: bool,
    pub(crate) copies: Vec<ModuleCopy>,
    pub(crate) calls: Vec<ModuleCall>,
}

/// A module that was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module {
    /// The module's folder.
    pub path: PathBuf,
    /// The language that tflift detected, or was told to assume.
    pub dialect: Dialect,
    /// Why tflift chose that language.
    pub evidence: String,
}

/// A call that may lead to another repository, as it was written before the migration.
#[derive(Clone, Debug)]
pub(crate) struct ModuleCall {
    /// The folder of the calling module.
    pub(crate) caller: PathBuf,
    pub(crate) source: String,
    pub(crate) version: Option<String>,
}

/// A remark about a whole file or folder.
#[derive(Clone, Debug)]
pub(crate) struct PathNote {
    pub(crate) path: PathBuf,
    /// The complete text, which names the path.
    pub(crate) message: String,
}

impl PathNote {
    /// A note whose message is the path followed by `predicate`.
    pub(crate) fn new(path: PathBuf, predicate: &str) -> Self {
        Self { message: format!("{} {predicate}", path.display()), path }
    }
}

/// A migrated root module, whose state must be upgraded along with its code.
#[derive(Clone, Debug, Default)]
pub struct Root {
    pub(crate) path: PathBuf,
    pub(crate) needs_repair: bool,
    /// Whether `path` is a Terragrunt unit, in which Terraform must run through Terragrunt.
    pub(crate) is_unit: bool,
    /// The folders that the unit lists in `dependencies`.
    pub(crate) dependencies: Vec<PathBuf>,
    /// The other roots whose state this root reads.
    pub(crate) reads: Vec<PathBuf>,
    /// The top of the git repository that holds it, if one does.
    pub(crate) repository: Option<PathBuf>,
    /// Where this root's states are stored. With `states_read`, it gives `reads` once all roots are known.
    pub(crate) own_states: Vec<StateLocation>,
    pub(crate) states_read: Vec<StateRead>,
    /// Those of `states_read` that no root is known to write.
    pub(crate) unmatched_reads: Vec<StateRead>,
}

impl Root {
    /// The folder of the root module.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether `tflift state` must repair the state before Terraform 1.x can use it.
    pub fn needs_state_repair(&self) -> bool {
        self.needs_repair
    }
}

impl Migration {
    /// Adds the migrations of other modules, and sorts everything except the findings.
    pub(crate) fn absorb(&mut self, parts: impl IntoIterator<Item = Self>) {
        for part in parts {
            self.modules.extend(part.modules);
            self.changes.extend(part.changes);
            self.findings.extend(part.findings);
            self.failures.extend(part.failures);
            self.notes.extend(part.notes);
            self.roots.extend(part.roots);
            self.units.extend(part.units);
            self.read_only.extend(part.read_only);
            self.left_behind.extend(part.left_behind);
            self.skipped.extend(part.skipped);
            self.unchanged.extend(part.unchanged);
            self.variables.extend(part.variables);
            self.needs_state_repair |= part.needs_state_repair;
            self.copies.extend(part.copies);
            self.calls.extend(part.calls);
        }
        self.modules.sort_by(|left, right| paths::compare(&left.path, &right.path));
        self.changes.sort_by(|left, right| paths::compare(&left.path, &right.path));
        self.failures.sort_by(|left, right| left.path.cmp(&right.path));
        // A root may read the state of one in another part.
        self.roots = roots::in_order(std::mem::take(&mut self.roots));
    }

    /// The modules under the paths, in order of path.
    pub fn modules(&self) -> &[Module] {
        &self.modules
    }

    /// The files that would change, in order of path.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The findings, in order of path and line. Safe rewrites are not listed.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The migrated root modules. Each comes before the roots that read its state.
    pub fn roots(&self) -> &[Root] {
        &self.roots
    }

    /// The input that could not be read, and so is not changed.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }
}
