//! Terragrunt units. A unit runs a module as its root, with values and a backend of its own.

mod inputs;
mod mistakes;
mod settings;

use std::path::PathBuf;

pub(crate) use inputs::{Flag, Input};
pub(crate) use mistakes::first_mistake;
pub(crate) use settings::{Settings, is_known, is_true, setting};

use super::{CallRemark, Context, Disk, Estate, Module, ModuleId};
use crate::syntax::{Document, FileId, FileKind};

#[derive(Clone, Debug)]
pub(crate) struct Unit {
    /// Absolute, with links resolved.
    pub(crate) folder: PathBuf,
    /// The unit's own settings.
    pub(crate) file: FileId,
    /// The settings that it includes.
    pub(crate) parent: Option<FileId>,
    /// The module that it runs, if that could be read. The unit's files are among that module's.
    pub(crate) module: Option<ModuleId>,
    /// The variable files that every plan reads. The last one wins.
    pub(crate) variable_files: Vec<FileId>,
    /// Whether the environment or a command chooses further variable files.
    pub(crate) has_other_variable_files: bool,
    /// The `.tf` files that the unit adds to its module, and that could not be migrated with that module.
    pub(crate) files_left: Vec<PathBuf>,
    /// The `-var` flags and `TF_VAR_` settings whose values are known, as name and value.
    pub(crate) values: Vec<(String, String)>,
    /// Whether the unit's state is still that of Terraform 0.11.
    pub(crate) was_legacy: bool,
    /// What `--vendor` has found out about the unit's `source`.
    pub(crate) source_remarks: Vec<CallRemark>,
}

impl Unit {
    pub(crate) fn settings<'a>(&'a self, estate: &'a Estate, disk: &'a dyn Disk) -> Settings<'a> {
        Settings {
            folder: &self.folder,
            own: &estate.documents[self.file.0],
            parent: self.parent.map(|parent| &estate.documents[parent.0]),
            disk,
            environment: None,
        }
    }
}

impl<'a> Context<'a> {
    pub(crate) fn settings(&self, unit: &'a Unit) -> Settings<'a> {
        unit.settings(self.estate, self.disk)
    }

    /// The units that run `module`.
    pub(crate) fn units_of(&self, module: &Module<'a>) -> impl Iterator<Item = &'a Unit> + use<'a> {
        let id = module.id;
        self.estate.units.iter().filter(move |unit| unit.module == Some(id))
    }

    /// Whether a 0.18 unit runs `module`, or a module that calls it.
    pub(crate) fn is_run_by_legacy_unit(&self, module: &Module<'a>) -> bool {
        let has_unit = |root: &Module<'a>| self.units_of(root).any(|unit| unit.was_legacy);
        !self.estate.units.is_empty() && self.with_ancestors(module).any(has_unit)
    }

    /// The 0.18 units that are being migrated.
    pub(crate) fn legacy_units(&self) -> impl Iterator<Item = &'a Unit> + use<'a> {
        let estate = self.estate;
        estate.units.iter().filter(|unit| unit.was_legacy && estate.documents[unit.file.0].writable)
    }

    /// The settings that this run moves to a new file.
    pub(crate) fn moved_settings(&self) -> impl Iterator<Item = &'a Document> + use<'a> {
        self.estate.documents.iter().filter(|it| it.kind == FileKind::Terragrunt && it.new_path.is_some())
    }
}
