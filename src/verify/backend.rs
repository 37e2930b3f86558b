//! Gives the copy a local backend of its own, whatever the configuration names.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::mirror::Mirror;
use super::{Error, paths};
use crate::state::locate::{DEFAULT_WORKSPACE, STATE};

/// Overrides any `backend` or `cloud` block in `folder`, and gives the path of the workspace's state.
pub(super) fn replace(folder: &Path, workspace: &str, mirror: &Mirror) -> Result<PathBuf, Error> {
    let default = mirror.private(STATE);
    let workspaces = mirror.private("workspaces");
    let file = override_file(folder, "tf.json");
    let settings =
        json!({ "path": default.to_string_lossy(), "workspace_dir": workspaces.to_string_lossy() });
    let text = json!({ "terraform": { "backend": { "local": settings } } }).to_string();
    fs::write(&file, text).map_err(Error::io("write", &file))?;
    if workspace == DEFAULT_WORKSPACE {
        return Ok(default);
    }
    let folder = workspaces.join(workspace);
    fs::create_dir_all(&folder).map_err(Error::io("create", &folder))?;
    Ok(folder.join(STATE))
}

/// A path for a new override file in `folder` that wins over the others. They apply in order of name.
pub(crate) fn override_file(folder: &Path, extension: &str) -> PathBuf {
    let names = paths::entries(folder).into_iter().map(|path| paths::name(&path).into_owned());
    let last = names.filter(|name| name.contains("override") && !name.starts_with('.')).max();
    folder.join(format!("{}_tflift_override.{extension}", last.unwrap_or_default()))
}

/// Checks that `init` took that backend, before any command that writes a state. A wrapper around
/// Terraform may have added flags of its own.
pub(super) fn confirm(folder: &Path, mirror: &Mirror) -> Result<(), Error> {
    let saved = fs::read(folder.join(".terraform").join(STATE)).unwrap_or_default();
    let backend = &serde_json::from_slice::<Value>(&saved).unwrap_or_default()["backend"];
    let is_private = |name: &str, private: &str| {
        backend["config"][name].as_str().map(Path::new) == Some(&mirror.private(private))
    };
    if backend["type"] == "local" && is_private("path", STATE) && is_private("workspace_dir", "workspaces") {
        return Ok(());
    }
    Err(Error::BackendNotReplaced)
}
