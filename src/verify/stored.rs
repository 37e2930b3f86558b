//! Finds and reads the state to plan against. Only files are read: never a backend.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::configuration::Module;
use super::{Environment, Error, paths};
use crate::syntax::Item;

pub(super) const STATE: &str = "terraform.tfstate";
pub(super) const WORKSPACES: &str = "terraform.tfstate.d";
pub(super) const DEFAULT_WORKSPACE: &str = "default";

pub(super) struct Stored {
    /// The file and its content.
    pub(super) state: Option<(PathBuf, Vec<u8>)>,
    pub(super) workspace: String,
    /// The other workspaces that have a local state.
    pub(super) others: Vec<String>,
    /// The type of the backend, unless that is `local`.
    pub(super) backend: Option<String>,
}

pub(super) fn find(root: &Module, given: Option<&Path>, environment: &Environment) -> Result<Stored, Error> {
    let data = root.folder.join(environment.get("TF_DATA_DIR").unwrap_or(".terraform"));
    let block = root.backend();
    let kind = block.map_or("local", |it| if it.name() == "cloud" { "cloud" } else { it.label(0) });
    let local = block.filter(|_| kind == "local");
    let file = root.folder.join(local.and_then(|it| setting(it, "path", &data)).unwrap_or(STATE.into()));
    let folder = local.and_then(|it| setting(it, "workspace_dir", &data)).unwrap_or(WORKSPACES.into());
    let folder = root.folder.join(folder);

    let real = given.and_then(|path| fs::canonicalize(path).ok());
    let implied = real.as_deref().and_then(|real| {
        let named = real.parent().filter(|parent| parent.parent() == Some(&folder));
        named.map(|it| paths::name(it).into_owned()).or((real == file).then(|| DEFAULT_WORKSPACE.into()))
    });
    let selected = || fs::read_to_string(data.join("environment")).ok().map(|name| name.trim().to_owned());
    let workspace = environment.get("TF_WORKSPACE").map(str::to_owned).or(implied).or_else(selected);
    let workspace = workspace.filter(|name| !name.is_empty()).unwrap_or(DEFAULT_WORKSPACE.into());
    if workspace.contains(['/', '\\']) || workspace.chars().all(|next| next == '.') {
        return Err(Error::Other(format!("`{workspace}` is not a valid name for a workspace")));
    }

    let mut states: Vec<(String, PathBuf)> = vec![(DEFAULT_WORKSPACE.into(), file)];
    states.extend(paths::entries(&folder).iter().map(|it| (paths::name(it).into_owned(), it.join(STATE))));
    // 0.11 leaves an empty file behind when it moves a state to a backend.
    states.retain(|(_, path)| fs::metadata(path).is_ok_and(|file| file.len() > 0));
    let (own, others): (Vec<_>, Vec<_>) = states.into_iter().partition(|(name, _)| *name == workspace);
    let path = given.map(Path::to_owned).or(own.into_iter().next().map(|(_, path)| path));
    Ok(Stored {
        state: path.map(read).transpose()?,
        workspace,
        others: others.into_iter().map(|(name, _)| name).collect(),
        backend: (kind != "local").then(|| kind.to_owned()),
    })
}

/// The states that lie in the real folder `root` under their usual names.
pub(super) fn in_root(root: &Path) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let folders = paths::entries(&root.join(WORKSPACES)).into_iter().chain([root.to_owned()]);
    folders
        .map(|folder| folder.join(STATE))
        .filter_map(|path| fs::read(&path).ok().map(|bytes| (path, bytes)))
}

/// A setting of the local backend. `init -backend-config` leaves its own in the data folder.
fn setting(block: Item<'_>, name: &str, data: &Path) -> Option<String> {
    let saved: Value =
        serde_json::from_slice(&fs::read(data.join(STATE)).unwrap_or_default()).unwrap_or_default();
    let saved = Some(&saved["backend"]).filter(|backend| backend["type"] == "local");
    let saved = saved.and_then(|backend| backend["config"][name].as_str());
    saved.or_else(|| block.get(name)?.value.literal()).filter(|it| !it.is_empty()).map(str::to_owned)
}

fn read(path: PathBuf) -> Result<(PathBuf, Vec<u8>), Error> {
    let bytes = fs::read(&path).map_err(Error::io("read", &path))?;
    let state: Value = serde_json::from_slice(&bytes).unwrap_or_default();
    let is_empty = |module: &Value| module["resources"].as_object().is_none_or(|it| it.is_empty());
    let cause = if bytes.trim_ascii().is_empty() {
        "is empty"
    } else if state["backend"].is_object() && state["modules"].as_array().into_iter().flatten().all(is_empty)
    {
        "holds the settings of a backend, not a state"
    } else {
        return Ok((path, bytes));
    };
    Err(Error::Other(format!("{} {cause}; get the state with `terraform state pull`", path.display())))
}
