//! The root module and the local modules below it, as the user wrote them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Error, paths};
use crate::Options;
use crate::Target;
use crate::analysis::terragrunt::Settings;
use crate::analysis::{Estate, Module, ModuleId};
use crate::load::{self, Reading, Scope};
use crate::syntax::{Document, FileKind};
use crate::system::{process, threads};

/// A file that does not parse is empty here. The migration reports it.
pub(crate) struct Configuration(Estate, Option<Surroundings>);

/// What the settings of a Terragrunt unit can read.
struct Surroundings {
    disk: Scope,
    environment: BTreeMap<String, String>,
}

impl Configuration {
    pub(crate) fn read(root: &Path, var_files: &[PathBuf]) -> Self {
        let var_files: Vec<_> = var_files.iter().filter_map(|path| path.canonicalize().ok()).collect();
        Self(load::root(root, &var_files, Reading::AsWritten, Target::Terraform).0, None)
    }

    /// The module that the Terragrunt unit in `folder` runs, with the unit's own files and values.
    pub(crate) fn read_unit(folder: &Path, options: &Options) -> Result<Self, Error> {
        let var_files: Vec<_> =
            options.var_files.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let disk = Scope::new(&[folder], &Options::default())?;
        let environment = process::environment();
        let read =
            || load::root_or_unit(folder, &var_files, Reading::AsWritten, &disk, options, &environment).0;
        Ok(Self(threads::on_deep_stacks(read), Some(Surroundings { disk, environment })))
    }

    pub(crate) fn unit(&self) -> Option<Settings<'_>> {
        let Surroundings { disk, environment } = self.1.as_ref()?;
        Some(Settings { environment: Some(environment), ..self.0.units.first()?.settings(&self.0, disk) })
    }

    /// The folder in which the user runs Terraform or Terragrunt.
    pub(crate) fn folder(&self) -> &Path {
        self.0.units.first().map_or(&self.0.folders[0].path, |unit| &unit.folder)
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
        let settings = self.0.documents.iter().filter(|document| document.kind == FileKind::Terragrunt);
        self.modules()
            .into_iter()
            .flat_map(|module| module.documents)
            .chain(self.variable_files())
            .chain(settings)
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
