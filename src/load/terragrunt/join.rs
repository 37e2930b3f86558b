//! Moves the files of each unit to the listing of the module that it runs, as Terragrunt copies them there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{Found, FoundUnit};
use crate::Dialect;
use crate::load::Scope;
use crate::load::listing::{File, Listing, load_order};
use crate::syntax::{FileKind, read_either};
use crate::terraform::terragrunt::MOVE_TRANSFORM;
use crate::terraform::version::{Constraint, Version};

type Listings = BTreeMap<PathBuf, Listing>;

/// Returns the variable files whose module is now settled, so that no other module may adopt them.
pub(in crate::load) fn join(found: Found, listings: &mut Listings, scope: &Scope) -> BTreeSet<PathBuf> {
    let mut settled = BTreeSet::new();
    if found.files.is_empty() {
        return settled;
    }
    let mut in_use: BTreeSet<PathBuf> =
        listings.values().flat_map(Listing::called_folders).map(Path::to_owned).collect();
    in_use.extend(found.units.iter().filter_map(|unit| unit.module.clone()));
    let of_units = found.units.iter().flat_map(|unit| unit.module.iter().chain([&unit.folder]));
    let original: Listings =
        of_units.filter_map(|folder| Some((folder.clone(), listings.get(folder)?.clone()))).collect();
    let mut moved = BTreeSet::new();
    for mut unit in found.units {
        let Some(home) = original.get(&unit.folder) else { continue };
        let module = unit.module.as_ref().and_then(|folder| original.get(folder));
        let module = module.filter(|module| !module.configuration.is_empty());
        let owner = module.filter(|module| can_join(&unit, module, scope));
        let read = |path: &PathBuf| File::read_in(path.clone(), scope);

        let mut values = automatic_files(owner, home);
        values.extend(unit.variable_files.iter().map(read));
        unit.variable_files = values.iter().map(|file| file.path.clone()).collect();
        values.extend(unit.possible_variable_files.iter().flatten().map(read));
        values.extend(home.variables.iter().cloned());
        let mut code: Vec<File> = unit.copied_files.iter().map(read).collect();
        if unit.module.as_ref() != Some(&unit.folder) {
            code.extend(home.configuration.iter().cloned());
        }

        if owner.is_some() || unit.was_legacy {
            settled.extend(values.iter().map(|file| file.path.clone()));
            moved.extend(values.iter().chain(&code).map(|file| file.path.clone()));
        }
        match owner.and_then(|owner| listings.get_mut(&owner.path)) {
            Some(owner) => give(owner, &unit, values, code, home, scope),
            None if unit.was_legacy => {
                unit.files_left = code.into_iter().map(|file| file.path).collect();
                if let Some(home) = listings.get_mut(&unit.folder) {
                    home.terragrunt.has_lone_values = true;
                    add_new(&mut home.variables, values);
                }
            }
            None => {}
        }
        if let Some(home) = listings.get_mut(&unit.folder) {
            home.terragrunt.unit = Some(unit);
        }
    }
    for listing in listings.values_mut().filter(|listing| !in_use.contains(&listing.path)) {
        give_up(listing, &moved);
    }
    for (file, target) in found.files {
        settled.insert(file.path().to_owned());
        if let Some(listing) = listings.get_mut(file.folder()) {
            listing.terragrunt.settings.push((file, target));
        }
    }
    for folder in found.stopped_folders {
        if let Some(listing) = listings.get_mut(&folder) {
            listing.terragrunt.is_stopped = true;
            settled.extend(listing.variables.iter().map(|file| file.path.clone()));
        }
    }
    settled
}

/// The variable files that Terraform loads by itself, once the files of `unit` are laid over `module`.
pub(in crate::load) fn automatic_files(module: Option<&Listing>, unit: &Listing) -> Vec<File> {
    let all = module.into_iter().chain([unit]).flat_map(|it| &it.variables[..it.automatic_variables]);
    let by_name: BTreeMap<_, _> = all.map(|file| ((load_order(&file.name), &file.name), file)).collect();
    by_name.into_values().cloned().collect()
}

/// Whether the unit's files are in the same language as `module`, and are migrated in the same run.
fn can_join(unit: &FoundUnit, module: &Listing, scope: &Scope) -> bool {
    // tflift 0.1.0 migrated a unit's values with its module, and left only the settings.
    let has_legacy_values = unit.own.is_legacy && !unit.own.has_todo(MOVE_TRANSFORM);
    module.path == unit.folder
        || scope.holds_folder(&module.path) && !(has_legacy_values && is_migrated(module))
}

fn is_migrated(module: &Listing) -> bool {
    module.configuration.iter().any(|file| {
        let mut document = file.document(FileKind::Configuration);
        if !document.text.contains("required_version") || read_either(&mut document).is_err() {
            return false;
        }
        let blocks = document.items().filter(|block| block.name() == "terraform");
        let mut constraints =
            blocks.filter_map(|it| Constraint::parse(it.get("required_version")?.value.literal()?));
        constraints.any(|constraint| constraint.lowest >= Version(0, 12, 0))
    })
}

fn give(
    module: &mut Listing,
    unit: &FoundUnit,
    values: Vec<File>,
    code: Vec<File>,
    home: &Listing,
    scope: &Scope,
) {
    module.terragrunt.is_run = true;
    add_new(&mut module.variables, values);
    let own_files = module.configuration.len();
    add_new(&mut module.configuration, code);
    if module.configuration.len() > own_files {
        module
            .terragrunt
            .joined
            .extend(module.configuration[own_files..].iter().map(|file| file.path.clone()));
        module.find_sources_again(scope);
    }
    // Terragrunt 0.18 cannot run a later Terraform.
    if unit.own.is_legacy && module.init_evidence.dialect.is_none() {
        let evidence = format!("the Terragrunt 0.18 settings in {}", unit.own.name());
        module.init_evidence.dialect =
            home.init_evidence.dialect.clone().or(Some((Dialect::Legacy, evidence)));
    }
}

fn add_new(files: &mut Vec<File>, more: Vec<File>) {
    for file in more {
        if files.iter().all(|known| known.path != file.path) {
            files.push(file);
        }
    }
}

/// Removes the files that now belong to a unit's module from a folder in which Terraform never runs.
fn give_up(listing: &mut Listing, moved: &BTreeSet<PathBuf>) {
    listing.configuration.retain(|file| !moved.contains(&file.path));
    if !listing.configuration.is_empty() {
        return;
    }
    listing.sources.clear();
    if !listing.terragrunt.has_lone_values {
        listing.variables.retain(|file| !moved.contains(&file.path));
        listing.automatic_variables =
            listing.variables.iter().filter(|file| load_order(&file.name) < 2).count();
    }
}
