//! Finds the local state files of a root module, and the workspace that a state file belongs to.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::analysis::Module;
use crate::analysis::terragrunt::Settings;
use crate::runner::Environment;
use crate::syntax::Item;
use crate::system::files;

pub(crate) const STATE: &str = "terraform.tfstate";
pub(crate) const WORKSPACES: &str = "terraform.tfstate.d";
pub(crate) const DEFAULT_WORKSPACE: &str = "default";

/// Whether a file is the state that Terraform reads, or a copy of it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum StateHome {
    /// Terraform reads this file, in the named workspace.
    InPlace { workspace: String },
    /// The file is a copy. The local backend keeps the default workspace's state at this path.
    Elsewhere(PathBuf),
    /// The file was pulled from a backend of this type.
    Remote(String),
}

/// Where a root module keeps its states.
pub(crate) struct Locator {
    /// The type of the backend, unless it is `local`.
    pub(crate) remote: Option<String>,
    default_state: PathBuf,
    workspace_dir: PathBuf,
    data_dir: PathBuf,
}

impl Locator {
    pub(crate) fn new(module: &Module<'_>, environment: &Environment) -> Self {
        let root = &module.folder.path;
        let settings = module.settings.iter().flat_map(|block| block.items());
        let block = settings.rev().find(|item| matches!(item.name(), "backend" | "cloud"));
        let data_dir = root.join(environment.get("TF_DATA_DIR").unwrap_or(".terraform"));
        let kind = block.map_or("local", |it| if it.name() == "cloud" { "cloud" } else { it.label(0) });
        let local = block.filter(|_| kind == "local");
        let path = |name, default: &str| {
            root.join(local.and_then(|it| setting(it, name, &data_dir)).unwrap_or(default.to_owned()))
        };
        Self {
            remote: (kind != "local").then(|| kind.to_owned()),
            default_state: path("path", STATE),
            workspace_dir: path("workspace_dir", WORKSPACES),
            data_dir,
        }
    }

    /// Takes in the `remote_state` of a Terragrunt unit, which wins over the `backend` block.
    pub(crate) fn in_unit(self, unit: Settings<'_>) -> Self {
        let Some(kind) = unit.backend_kind() else { return self };
        let path = |name| Some(unit.folder.join(unit.text(unit.backend_argument(name)?.value)));
        Self {
            remote: (kind != "local").then_some(kind),
            default_state: path("path").unwrap_or(self.default_state),
            workspace_dir: path("workspace_dir").unwrap_or(self.workspace_dir),
            ..self
        }
    }

    /// The name of each workspace, and the path of its local state. The file need not exist.
    pub(crate) fn local_states(&self) -> Vec<(String, PathBuf)> {
        let folders = fs::read_dir(&self.workspace_dir).into_iter().flatten().flatten();
        let mut states: Vec<_> = folders
            .map(|it| (it.file_name().to_string_lossy().into_owned(), it.path().join(STATE)))
            .collect();
        states.sort();
        states.insert(0, (DEFAULT_WORKSPACE.to_owned(), self.default_state.clone()));
        states
    }

    pub(crate) fn home_of(&self, file: &Path) -> StateHome {
        if let Some(backend) = &self.remote {
            return StateHome::Remote(backend.clone());
        }
        match self.workspace_at(file) {
            Some(workspace) => StateHome::InPlace { workspace },
            None => StateHome::Elsewhere(self.default_state.clone()),
        }
    }

    /// The workspace that `file` belongs to. A file that the local backend reads belongs to the workspace
    /// that its path names, whatever `TF_WORKSPACE` says. For any other file, `TF_WORKSPACE` decides.
    pub(crate) fn workspace(&self, file: Option<&Path>, environment: &Environment) -> Option<String> {
        match file.map(|file| self.home_of(file)) {
            Some(StateHome::InPlace { workspace }) => Some(workspace),
            _ => environment.get("TF_WORKSPACE").map(str::to_owned),
        }
    }

    /// The workspace whose local state has the same real path as `file`.
    pub(crate) fn workspace_at(&self, file: &Path) -> Option<String> {
        let file = file.canonicalize().ok()?;
        let mut states = self.local_states().into_iter();
        states.find(|(_, path)| path.canonicalize().is_ok_and(|path| path == file)).map(|(name, _)| name)
    }

    /// The settings that the last `init` saved for a backend of this type, or null.
    pub(crate) fn saved_settings(&self, backend: &str) -> Value {
        saved_settings(&self.data_dir, backend)
    }

    /// The workspace that `terraform workspace select` last chose.
    pub(crate) fn selected_workspace(&self) -> Option<String> {
        let name = files::read_to_string(self.data_dir.join("environment")).ok()?;
        Some(name.trim().to_owned()).filter(|name| !name.is_empty())
    }
}

/// The `config` that the last `init` saved in the folder `data`, if it was for this type of backend.
fn saved_settings(data: &Path, backend: &str) -> Value {
    let mut saved: Value =
        serde_json::from_slice(&files::read(data.join(STATE)).unwrap_or_default()).unwrap_or_default();
    let is_same = saved["backend"]["type"] == backend;
    saved.pointer_mut("/backend/config").filter(|_| is_same).map(Value::take).unwrap_or_default()
}

/// An argument of the local backend. A value that `init -backend-config` saved wins over the one in `block`.
fn setting(block: Item<'_>, name: &str, data: &Path) -> Option<String> {
    let saved = saved_settings(data, "local");
    saved[name]
        .as_str()
        .or_else(|| block.get(name)?.value.literal())
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
}
