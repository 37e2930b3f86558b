//! `tflift.toml`: a repository's options for the migration, and how the states of its roots are reached.
//!
//! The file is a stored format. docs/configuration.md describes it.

mod flags;
mod mounts;
mod pattern;
mod source;
mod states;

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) use flags::{Assignment, MigrationFlags, Program};
use source::Source;
use states::Entry;
pub(crate) use states::{BackendConfig, StateSettings, Workspaces};

use crate::Error;
use crate::system::{git, paths};

pub(crate) const FILE_NAME: &str = "tflift.toml";

/// The content of one `tflift.toml`. The default stands for a repository that has none.
#[derive(Debug, Default)]
pub(crate) struct Config {
    /// The file's folder, with links resolved. Paths and globs in the file start from here.
    top: PathBuf,
    /// The file's path, as messages show it.
    shown: PathBuf,
    flags: MigrationFlags,
    /// The key of each option that the file sets, with its line.
    flag_lines: Vec<(String, u32)>,
    entries: Vec<Entry>,
    terragrunt_sources: Vec<(PathBuf, PathBuf)>,
}

impl Config {
    /// Reads the file that applies to `path`, which is a folder or a file.
    pub(crate) fn of(path: &Path) -> Result<Self, Error> {
        Self::find(path).map_or_else(|| Ok(Self::default()), |top| Self::read(&top))
    }

    /// The folder of the nearest file at or above `path`. The search ends at the top of the repository.
    pub(crate) fn find(path: &Path) -> Option<PathBuf> {
        let real = fs::canonicalize(path).ok()?;
        let repository = git::enclosing_repository(&real).unwrap_or(Path::new(""));
        let mut folders = real.ancestors().take_while(|folder| folder.starts_with(repository));
        folders.find(|folder| folder.join(FILE_NAME).symlink_metadata().is_ok()).map(Path::to_owned)
    }

    /// Reads the file in `top`, a folder that [`Self::find`] returned.
    pub(crate) fn read(top: &Path) -> Result<Self, Error> {
        let working_folder = fs::canonicalize(".").unwrap_or_default();
        let path = top.join(FILE_NAME);
        let source = Source::read(&path, paths::relative_to(&working_folder, &path))?;

        let mut table = source.parse()?;
        let keys = MigrationFlags::keys();
        source.check_keys(table.get_ref(), keys.iter().map(String::as_str).chain(["states", mounts::KEY]))?;
        let entries = match table.get_mut().remove("states") {
            Some(states) => Entry::read_all(states, &source)?,
            None => Vec::new(),
        };
        let mounts = table.get_mut().remove(mounts::KEY).map(|table| mounts::read(table, top, &source));
        let terragrunt_sources = mounts.transpose()?.unwrap_or_default();
        let keys = table.get_ref().keys();
        let flag_lines = keys.map(|key| (key.get_ref().to_string(), source.line(key.span()))).collect();
        let mut flags: MigrationFlags = source.deserialize(table)?;
        flags.start_paths_from(&paths::relative_to(&working_folder, top));
        Ok(Self { top: top.to_owned(), shown: source.shown, flags, flag_lines, entries, terragrunt_sources })
    }

    /// The states of the root module in `root`, a path with links resolved. Empty if no entry names that root.
    pub(crate) fn states(&self, root: &Path) -> Vec<Workspaces> {
        let Ok(below) = root.strip_prefix(&self.top) else { return Vec::new() };
        let mut states = Vec::new();
        for entry in self.entries.iter().filter(|entry| entry.names(below)) {
            for workspaces in entry.states(root) {
                if !states.contains(&workspaces) {
                    states.push(workspaces);
                }
            }
        }
        states
    }

    /// The state of `root` in `workspace`, if the entries leave no doubt about which one that is.
    pub(crate) fn only_state(&self, root: &Path, workspace: Option<&str>) -> Option<StateSettings> {
        let mut candidates = self.states(root);
        candidates.retain(|it| it.only.is_none() || workspace.is_none() || it.only.as_deref() == workspace);
        let [only] = candidates.as_slice() else { return None };
        match workspace.or(only.only.as_deref()) {
            Some(workspace) => Some(only.state(workspace)),
            None if only.variables_depend_on_workspace() => None,
            None => Some(only.state(states::DEFAULT_WORKSPACE)),
        }
    }

    /// Whether the file gives a value to a variable of this name, for any root.
    pub(crate) fn sets_variable(&self, name: &str) -> bool {
        self.flags.sets_variable(name) || self.entries.iter().any(|entry| entry.sets_variable(name))
    }

    fn error(&self, line: Option<u32>, reason: String) -> Error {
        Error::Config { path: self.shown.clone(), line, reason }
    }
}
