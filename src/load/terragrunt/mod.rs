//! Finds Terragrunt's units, and makes each unit's code and values part of the module that it runs.
//!
//! 1. [`find`] reads the settings, and follows each unit to its parent, its module and its files.
//! 2. [`join`] moves those files to the module's listing, so that values flow as from any variable file.
//! 3. [`documents`] adds the settings to the estate, and decides which of them move to a new file.

mod documents;
mod file;
mod find;
mod join;
mod unit_root;

use std::path::PathBuf;
use std::sync::Arc;

pub(super) use documents::add_to_estate;
pub(super) use file::{SettingsFile, is_settings_name};
pub(super) use find::{Finder, Found, FoundUnit};
pub(super) use join::join;
pub(crate) use unit_root::root_or_unit;

/// What Terragrunt adds to the listing of one folder.
#[derive(Clone, Debug, Default)]
pub(super) struct Part {
    /// The names of the files here that hold nothing but settings.
    pub(super) file_names: Vec<String>,
    /// The settings here, each with the file that they move to. That is `None` for settings that stay.
    pub(super) settings: Vec<(Arc<SettingsFile>, Option<PathBuf>)>,
    pub(super) unit: Option<FoundUnit>,
    /// Whether the folder must not change, because its settings or its parent's have an error.
    pub(super) is_stopped: bool,
    /// Whether the variable files here are a 0.18 unit's, and must be migrated without their module.
    pub(super) has_lone_values: bool,
    /// Whether a unit runs the module in this folder.
    pub(super) is_run: bool,
    /// The configuration files that units add to the module in this folder.
    pub(super) joined: Vec<PathBuf>,
}

impl Part {
    pub(super) fn has_settings(&self) -> bool {
        !self.settings.is_empty() || self.unit.is_some()
    }

    /// The other folders that must be migrated together with this one.
    pub(super) fn linked_folders(&self) -> impl Iterator<Item = &std::path::Path> {
        self.unit.iter().flat_map(FoundUnit::folders)
    }
}
