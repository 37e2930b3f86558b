//! Adds the settings and the units to an estate.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use super::{FoundUnit, SettingsFile};
use crate::analysis::terragrunt::Unit;
use crate::analysis::{Disk, Estate, ModuleId};
use crate::load::{Assembled, Group, Scope};
use crate::syntax::{Document, FileId, FileKind};

/// Settings that move get a `new_path`. Call this once it is known which other files can be written.
pub(in crate::load) fn add_to_estate(input: &mut Assembled, group: &Group, scope: &Scope) {
    let estate = &mut input.estate;
    let units: Vec<&FoundUnit> = group.listings.iter().filter_map(|it| it.terragrunt.unit.as_ref()).collect();
    let files = || group.listings.iter().flat_map(|listing| &listing.terragrunt.settings);
    let stopped = group.listings.iter().filter(|it| it.terragrunt.is_stopped);
    let stopped: BTreeSet<&Path> = stopped.map(|listing| &*listing.path).collect();

    input.stopped_units = stopped.iter().map(|folder| folder.to_path_buf()).collect();

    // The block must leave its variable file in the same write that creates the new file.
    let can_write = |file: &SettingsFile| {
        let values = estate.documents.iter().find(|document| document.path == file.path());
        scope.is_writable(file.path())
            && !stopped.contains(file.folder())
            && values.is_none_or(|it| it.writable)
    };
    let moving = files().filter(|(file, target)| target.is_some() && can_write(file));
    let mut moving: BTreeSet<&Path> = moving.map(|(file, _)| file.path()).collect();
    for unit in &units {
        let is_ready = match &unit.parent {
            Some(parent) => !parent.is_legacy || moving.contains(parent.path()),
            None => true,
        };
        if !is_ready {
            moving.remove(unit.own.path());
        }
    }

    for (file, target) in files() {
        let id = add_file(estate, &mut input.bytes, file);
        let document = &mut estate.documents[id.0];
        document.new_path = target.clone().filter(|_| moving.contains(file.path()));
        let is_modern = !file.is_legacy && target.is_none();
        document.writable = document.new_path.is_some() || is_modern && scope.is_writable(file.path());
        input.problems.extend(file.failure.clone().filter(|_| scope.is_writable(file.path())));
    }
    for unit in units {
        add_unit(estate, &mut input.bytes, unit, scope);
    }
}

pub(in crate::load) fn add_unit(
    estate: &mut Estate,
    bytes: &mut Vec<Arc<[u8]>>,
    found: &FoundUnit,
    scope: &Scope,
) {
    let file = add_file(estate, bytes, &found.own);
    let parent = found.parent.as_ref().map(|parent| add_file(estate, bytes, parent));
    let mut folders = estate.folders.iter();
    let module = folders.position(|it| Some(&it.path) == found.module.as_ref() && !it.files.is_empty());
    let variable_files =
        found.variable_files.iter().filter_map(|path| id_of(estate, path, FileKind::Variables));
    let unit = Unit {
        folder: found.folder.clone(),
        file,
        parent,
        module: module.map(ModuleId),
        variable_files: variable_files.collect(),
        has_other_variable_files: found.possible_variable_files.is_some(),
        files_left: found.files_left.clone(),
        values: found.values.clone(),
        was_legacy: found.was_legacy,
        source_remarks: scope.overlay.remarks.get(&found.folder).cloned().unwrap_or_default(),
    };
    estate.units.push(unit);
}

fn id_of(estate: &Estate, path: &Path, kind: FileKind) -> Option<FileId> {
    let is_it = |document: &Document| document.kind == kind && document.path.as_os_str() == path.as_os_str();
    estate.documents.iter().position(is_it).map(FileId)
}

fn add_file(estate: &mut Estate, bytes: &mut Vec<Arc<[u8]>>, file: &SettingsFile) -> FileId {
    id_of(estate, file.path(), FileKind::Terragrunt).unwrap_or_else(|| {
        let id = FileId(estate.documents.len());
        estate.documents.push(Document { id, writable: false, ..file.document.clone() });
        bytes.push(file.bytes.clone());
        id
    })
}
