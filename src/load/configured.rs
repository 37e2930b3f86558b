//! Gives each root the backend settings, variable files and values that `tflift.toml` names for it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Scope;
use super::listing::{File, Listing};
use crate::Error;
use crate::analysis::{Disk, InitArgument, StateInputs};
use crate::config::{self, BackendConfig, Config, Workspaces};
use crate::migration::PathNote;
use crate::syntax::FileId;

/// What the `[[states]]` entries say about one root. Its variable files are among those of its listing.
#[derive(Clone, Debug, Default)]
pub(super) struct Configured {
    inits: Vec<Vec<Argument>>,
    /// All but the `inits`, which need the ids of their files.
    inputs: StateInputs,
}

#[derive(Clone, Debug)]
enum Argument {
    File(File),
    Setting { name: String, value: String },
}

impl Configured {
    pub(super) fn backend_files(&self) -> impl Iterator<Item = &File> {
        self.inits
            .iter()
            .flatten()
            .filter_map(|it| if let Argument::File(file) = it { Some(file) } else { None })
    }

    pub(super) fn inputs<'a>(&'a self, mut id_of: impl FnMut(&'a File) -> FileId) -> StateInputs {
        let mut argument = |argument: &'a Argument| match argument {
            Argument::File(file) => InitArgument::File(id_of(file)),
            Argument::Setting { name, value } => {
                InitArgument::Setting { name: name.clone(), value: value.clone() }
            }
        };
        let inits = self.inits.iter().map(|init| init.iter().map(&mut argument).collect()).collect();
        StateInputs { inits, ..self.inputs.clone() }
    }
}

/// Reads each named file once.
#[derive(Default)]
struct Reader {
    files: FxHashMap<PathBuf, Option<File>>,
    /// The real paths of the files that are given with `-var-file`.
    variable_files: FxHashSet<PathBuf>,
    /// The files that do not exist, of the roots that are being migrated.
    missing: BTreeSet<PathBuf>,
}

/// Applies the entries to `listings`, and returns a note for each named file that does not exist.
pub(super) fn attach(
    listings: &mut BTreeMap<PathBuf, Listing>,
    scope: &Scope,
) -> Result<Vec<PathNote>, Error> {
    let mut tops: BTreeSet<PathBuf> = scope.paths.iter().filter_map(|it| Config::find(&it.folder)).collect();
    tops.extend(listings.values().filter(|it| it.has_config).map(|it| it.path.clone()));
    if tops.is_empty() {
        return Ok(Vec::new());
    }
    let mut configs = BTreeMap::new();
    let mut reader = Reader::default();
    let called: FxHashSet<PathBuf> =
        listings.values().flat_map(Listing::called_folders).map(Path::to_owned).collect();
    for listing in listings.values_mut().filter(|listing| !listing.configuration.is_empty()) {
        // A glob can match child modules too.
        if called.contains(&listing.path) && !may_have_backend(listing) {
            continue;
        }
        let Some(top) = Config::find(&listing.path) else { continue };
        let is_migrated = scope.holds_folder(&listing.path);
        match configs.entry(top).or_insert_with_key(|top| Config::read(top).ok()) {
            Some(config) => reader.configure(listing, &config.states(&listing.path), is_migrated),
            // An invalid file stops only the modules that it applies to.
            None if is_migrated => drop(Config::of(&listing.path)?),
            None => {}
        }
    }
    release_named_files(listings, &reader.variable_files);
    let note = |path: &PathBuf| {
        let reason =
            format!("does not exist, although {} names it, so it was not migrated", config::FILE_NAME);
        PathNote::new(scope.display(path), &reason)
    };
    Ok(reader.missing.iter().map(note).collect())
}

fn may_have_backend(listing: &Listing) -> bool {
    let mut texts = listing.configuration.iter().flat_map(|file| &file.bytes);
    texts.any(|text| memchr::memmem::find(text, b"backend \"").is_some())
}

impl Reader {
    fn configure(&mut self, listing: &mut Listing, states: &[Workspaces], is_migrated: bool) {
        let mut configured = Configured::default();
        let mut variable_files = Vec::new();
        for workspaces in states {
            let mut init = Vec::new();
            for argument in &workspaces.backend_config {
                init.extend(match argument.clone() {
                    BackendConfig::File(path) => self.read(&path, is_migrated).map(Argument::File),
                    BackendConfig::Setting { name, value } => Some(Argument::Setting { name, value }),
                });
            }
            configured.inits.push(init);
            let variables = workspaces.known_variables();
            variable_files.extend(variables.files);
            configured.inputs.vars.extend(variables.values);
            configured.inputs.unknown_vars.extend(variables.unknown);
        }
        let files: Vec<_> = variable_files.iter().map(|path| self.read(path, is_migrated)).collect();
        configured.inputs.knows_variable_files = !files.is_empty() && files.iter().all(Option::is_some);
        for file in files.into_iter().flatten() {
            self.variable_files.insert(file.path.clone());
            if listing.variables.iter().all(|own| own.path != file.path) {
                listing.variables.push(file);
            }
        }
        listing.configured = configured;
    }

    fn read(&mut self, path: &Path, is_migrated: bool) -> Option<File> {
        let file =
            self.files.entry(path.to_owned()).or_insert_with(|| fs::canonicalize(path).ok().map(File::read));
        if file.is_none() && is_migrated {
            self.missing.insert(path.to_owned());
        }
        file.clone()
    }
}

/// A file of backend settings holds no variables, whatever its name, unless Terraform also loads it as such.
/// And a variable file that a root names is not one without a module.
fn release_named_files(listings: &mut BTreeMap<PathBuf, Listing>, variable_files: &FxHashSet<PathBuf>) {
    let named = listings.values().flat_map(|listing| listing.configured.backend_files());
    let backend_files: FxHashSet<PathBuf> = named.map(|file| file.path.clone()).collect();
    for listing in listings.values_mut() {
        if listing.configuration.is_empty() {
            listing
                .variables
                .retain(|it| !backend_files.contains(&it.path) && !variable_files.contains(&it.path));
            listing.automatic_variables = listing.automatic_variables.min(listing.variables.len());
        } else {
            let mut given = listing.variables.split_off(listing.automatic_variables);
            given.retain(|it| !backend_files.contains(&it.path) || variable_files.contains(&it.path));
            listing.variables.append(&mut given);
        }
    }
}
