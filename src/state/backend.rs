//! Where Terraform keeps the state of a root, and whether a given file is that state or a copy.

use std::path::{Path, PathBuf};

use super::Configuration;
use super::configuration::ROOT;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum StateHome {
    /// Terraform reads this very file, in the workspace with this name.
    InPlace { workspace: String },
    /// The backend is local, and its default workspace has this file.
    Elsewhere(PathBuf),
    /// The file has been pulled from a backend of this type.
    Remote(String),
}

impl Configuration {
    /// `file` has its links resolved.
    pub(crate) fn home_of(&self, file: &Path) -> StateHome {
        let cx = self.context();
        let root = cx.module(ROOT);
        let backend = root.setting("backend").last();
        match backend.map(|backend| backend.label(0)) {
            None if root.setting("cloud").next().is_some() => return StateHome::Remote("cloud".to_owned()),
            None | Some("local") => {}
            Some(kind) => return StateHome::Remote(kind.to_owned()),
        }
        let setting = |name, default| {
            self.folder().join(backend.and_then(|it| it.get(name)?.value.literal()).unwrap_or(default))
        };
        let is_file = |path: &Path| path.canonicalize().is_ok_and(|path| path == file);
        let default = setting("path", "terraform.tfstate");
        if is_file(&default) {
            return StateHome::InPlace { workspace: "default".to_owned() };
        }
        let workspaces =
            std::fs::read_dir(setting("workspace_dir", "terraform.tfstate.d")).into_iter().flatten();
        match workspaces.flatten().find(|folder| is_file(&folder.path().join("terraform.tfstate"))) {
            Some(folder) => {
                StateHome::InPlace { workspace: folder.file_name().to_string_lossy().into_owned() }
            }
            None => StateHome::Elsewhere(default),
        }
    }
}
