//! The root module and the local modules below it, as the user wrote them.

use std::path::{Path, PathBuf};

use super::paths;
use crate::Target;
use crate::analysis::{Estate, Module, ModuleId};
use crate::load::{self, Reading};
use crate::syntax::Document;

/// A file that does not parse is empty here. The migration reports it.
pub(crate) struct Configuration(Estate);

impl Configuration {
    pub(crate) fn read(root: &Path, var_files: &[PathBuf]) -> Self {
        let var_files: Vec<_> = var_files.iter().filter_map(|path| path.canonicalize().ok()).collect();
        Self(load::root(root, &var_files, Reading::AsWritten, Target::Terraform).0)
    }

    pub(super) fn module(&self, id: ModuleId) -> Module<'_> {
        Module::new(&self.0, id)
    }

    pub(crate) fn root(&self) -> Module<'_> {
        self.module(ModuleId(0))
    }

    /// The root, then each module that it calls at any depth.
    pub(crate) fn modules(&self) -> Vec<Module<'_>> {
        let mut found = vec![self.root()];
        let mut next = 0;
        while let Some(module) = found.get(next) {
            let callees: Vec<_> = module.calls.values().filter_map(|call| module.callee(call)).collect();
            for id in callees {
                if found.iter().all(|known| known.id != id) {
                    found.push(self.module(id));
                }
            }
            next += 1;
        }
        found
    }

    /// The variable files that the plan will load, in Terraform's order.
    pub(super) fn variable_files(&self) -> impl Iterator<Item = &Document> {
        self.root().folder.variable_files.iter().map(|file| &self.0.documents[file.0])
    }

    pub(super) fn documents(&self) -> impl Iterator<Item = &Document> {
        self.modules().into_iter().flat_map(|module| module.documents).chain(self.variable_files())
    }

    /// The real path of each module and each file.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let folders = self.modules().into_iter().map(|module| module.folder.path.clone());
        folders.chain(self.documents().map(|document| document.path.clone())).collect()
    }
}

pub(super) fn is_configuration(path: &Path) -> bool {
    let name = paths::name(path);
    let name = name.trim_end_matches(".json");
    !name.starts_with('.') && (name.ends_with(".tf") || name.ends_with(".tofu"))
}
