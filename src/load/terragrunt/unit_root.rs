//! Reads the root module of one unit, as Terragrunt puts it together in its cache.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::documents::add_unit;
use super::find::Finder;
use super::join::automatic_files;
use crate::Options;
use crate::analysis::Estate;
use crate::load::listing::{File, Listing};
use crate::load::root::{Reading, root, root_of};
use crate::load::{LoadFailure, Scope};

/// Like [`root`], but if `folder` is a unit, the estate has that unit and the root is the module that it runs.
/// That root is empty if the module is not on this disk.
pub(crate) fn root_or_unit(
    folder: &Path,
    given: &[PathBuf],
    reading: Reading,
    scope: &Scope,
    options: &Options,
    environment: &BTreeMap<String, String>,
) -> (Estate, Vec<LoadFailure>) {
    let Some(unit) = Finder::new(scope, options, Some(environment)).unit_in(folder) else {
        return root(folder, given, reading, options.target);
    };
    let mut listing = Listing { path: folder.to_owned(), ..Listing::default() };
    if let Some(module) = &unit.module {
        let home = Listing::read(folder, scope, options.target);
        listing = Listing::read(module, scope, options.target);
        let read = |path: &PathBuf| File::read_in(path.clone(), scope);
        listing.variables = automatic_files(Some(&listing), &home);
        listing.variables.extend(unit.variable_files.iter().map(read));
        listing.automatic_variables = listing.variables.len();
        if *module != folder {
            for file in home.configuration.into_iter().chain(unit.copied_files.iter().map(read)) {
                listing.configuration.retain(|own| own.name != file.name);
                listing.configuration.push(file);
            }
            listing.find_sources_again(scope);
        }
    }
    let (mut estate, mut failures) = root_of(listing, given, reading, options.target);
    add_unit(&mut estate, &mut Vec::new(), &unit, scope);
    failures.extend(unit.parent.iter().chain([&unit.own]).filter_map(|file| file.failure.clone()));
    (estate, failures)
}
