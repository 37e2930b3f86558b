//! Finds and reads the state to plan against. Only files are read: never a backend.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Environment, Error, paths};
use crate::analysis::Module;
use crate::state::locate::{DEFAULT_WORKSPACE, Locator, STATE, WORKSPACES};
use crate::system::files;

pub(super) struct FoundState {
    /// The path and the content of the state file, if there is one.
    pub(super) state: Option<(PathBuf, Vec<u8>)>,
    pub(super) workspace: String,
    /// The other workspaces that have a local state.
    pub(super) others: Vec<String>,
    /// The type of the backend, unless that is `local`.
    pub(super) backend: Option<String>,
}

pub(super) fn find(
    root: &Module<'_>,
    given: Option<&Path>,
    environment: &Environment,
) -> Result<FoundState, Error> {
    let locator = Locator::new(root, environment);
    let workspace = locator
        .workspace(given, environment)
        .or_else(|| locator.workspace_at(given?))
        .or_else(|| locator.selected_workspace())
        .unwrap_or(DEFAULT_WORKSPACE.into());
    check_workspace(&workspace)?;

    let mut states = locator.local_states();
    // 0.11 leaves an empty file behind when it moves a state to a backend.
    states.retain(|(_, path)| fs::metadata(path).is_ok_and(|file| file.len() > 0));
    let (own, others): (Vec<_>, Vec<_>) = states.into_iter().partition(|(name, _)| *name == workspace);
    let path = given.map(Path::to_owned).or(own.into_iter().next().map(|(_, path)| path));
    Ok(FoundState {
        state: path.map(read).transpose()?,
        workspace,
        others: others.into_iter().map(|(name, _)| name).collect(),
        backend: locator.remote,
    })
}

/// Fails if a path that holds the name of this workspace could lead out of its folder.
pub(crate) fn check_workspace(name: &str) -> Result<(), Error> {
    if name.contains(['/', '\\']) || name.chars().all(|next| next == '.') {
        return Err(Error::InvalidWorkspace(name.to_owned()));
    }
    Ok(())
}

/// The local state files of every workspace in `root`, at their default paths.
pub(super) fn in_root(root: &Path) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let folders = paths::entries(&root.join(WORKSPACES)).into_iter().chain([root.to_owned()]);
    folders
        .map(|folder| folder.join(STATE))
        .filter_map(|path| files::read(&path).ok().map(|bytes| (path, bytes)))
}

fn read(path: PathBuf) -> Result<(PathBuf, Vec<u8>), Error> {
    let bytes = files::read_argument(&path).map_err(Error::io("read", &path))?;
    let state: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let is_empty = |module: &Value| module["resources"].as_object().is_none_or(|it| it.is_empty());
    if bytes.trim_ascii().is_empty() {
        return Err(Error::EmptyState(path));
    }
    if state["backend"].is_object() && state["modules"].as_array().into_iter().flatten().all(is_empty) {
        return Err(Error::BackendSettings(path));
    }
    Ok((path, bytes))
}
