//! Follows each unit to its parent, its module and its files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::SettingsFile;
use crate::Options;
use crate::analysis::Disk;
use crate::analysis::terragrunt::{Input, Settings, is_known, is_true, setting};
use crate::load::Scope;
use crate::load::listing::Listing;
use crate::system::paths::normalize;
use crate::terraform::module_source::{ModuleSource, SourceKind};
use crate::terraform::state_location::{ANYTHING, fits};
use crate::terraform::terragrunt::{
    DOT_FILE, EXCLUDE, MOVE_TRANSFORM, SOURCE_TRANSFORM, UNIT_FILE, VALUES_FILE, new_file_name,
};

#[derive(Clone, Debug)]
pub(in crate::load) struct FoundUnit {
    pub(in crate::load) folder: PathBuf,
    pub(super) own: Arc<SettingsFile>,
    pub(super) parent: Option<Arc<SettingsFile>>,
    /// The folder of the module that the unit runs, if that is on this disk.
    pub(in crate::load) module: Option<PathBuf>,
    /// The real paths of the variable files that Terraform gets, in order.
    pub(in crate::load) variable_files: Vec<PathBuf>,
    /// The files that may be meant where the environment or a command gives part of a path.
    pub(super) possible_variable_files: Option<Vec<PathBuf>>,
    /// The real paths of the `.tf` files that hooks copy beside the module.
    pub(in crate::load) copied_files: Vec<PathBuf>,
    /// The `.tf` files that could not join the module.
    pub(super) files_left: Vec<PathBuf>,
    /// The `-var` flags and `TF_VAR_` settings whose values are known.
    pub(super) values: Vec<(String, String)>,
    pub(super) was_legacy: bool,
}

impl FoundUnit {
    pub(super) fn folders(&self) -> impl Iterator<Item = &Path> {
        self.module.as_deref().into_iter().chain(self.parent.as_deref().map(SettingsFile::folder))
    }
}

/// All of Terragrunt's files in a tree.
#[derive(Default)]
pub(in crate::load) struct Found {
    pub(super) units: Vec<FoundUnit>,
    /// Each file, with the path that its settings move to if they can move.
    pub(super) files: Vec<(Arc<SettingsFile>, Option<PathBuf>)>,
    pub(super) stopped_folders: Vec<PathBuf>,
}

impl Found {
    /// The folders that the units refer to, and that are not among `listings`.
    pub(in crate::load) fn folders_beyond(&self, listings: &[Listing]) -> BTreeSet<PathBuf> {
        let known: FxHashSet<&Path> = listings.iter().map(|listing| &*listing.path).collect();
        let folders = self.units.iter().flat_map(FoundUnit::folders);
        folders.filter(|folder| !known.contains(folder)).map(Path::to_owned).collect()
    }
}

pub(in crate::load) struct Finder<'a> {
    scope: &'a Scope,
    options: &'a Options,
    environment: Option<&'a BTreeMap<String, String>>,
    /// Every file that was read, by its real path.
    files: BTreeMap<PathBuf, Option<Arc<SettingsFile>>>,
}

impl<'a> Finder<'a> {
    pub(in crate::load) fn new(
        scope: &'a Scope,
        options: &'a Options,
        environment: Option<&'a BTreeMap<String, String>>,
    ) -> Self {
        Self { scope, options, environment, files: BTreeMap::new() }
    }

    pub(in crate::load) fn find_all(mut self, listings: &[Listing]) -> Found {
        let mut found = Found::default();
        if self.options.skip.iter().any(|name| name == MOVE_TRANSFORM) {
            return found;
        }
        let mut linked = BTreeSet::new();
        let mut candidates = Vec::new();
        for listing in listings {
            for file in self.files_in(listing) {
                if file.folder() != listing.path {
                    linked.insert(file.path().to_owned());
                }
            }
            let may_be_unit = !listing.variables.is_empty() || !listing.terragrunt.file_names.is_empty();
            let unit = if may_be_unit { self.unit_in(&listing.path) } else { None };
            candidates.extend(unit.map(|unit| (unit, !listing.configuration.is_empty())));
        }
        candidates.sort_by(|left, right| left.0.folder.cmp(&right.0.folder));
        let included = candidates.iter().filter_map(|(unit, _)| unit.parent.as_deref());
        let mut parents: BTreeSet<PathBuf> = included.map(|parent| parent.path().to_owned()).collect();
        let broken: Vec<_> = self.files.values().flatten().filter(|file| file.is_broken).cloned().collect();

        for (mut unit, has_code) in candidates {
            let own = unit.own.clone();
            if own.is_broken || unit.parent.as_ref().is_some_and(|parent| parent.is_broken) {
                found.stopped_folders.push(unit.folder);
                continue;
            }
            let settings = self.settings(&unit);
            // What a broken unit includes is unknown, so any settings above it may be its parent.
            let is_above_broken = broken.iter().any(|file| file.folder().starts_with(&unit.folder));
            let runs_nothing = settings.source().is_none() || is_above_broken;
            let is_lone_parent =
                own.is_legacy && !has_code && settings.include_path().is_none() && runs_nothing;
            if is_lone_parent {
                parents.insert(own.path().to_owned());
            } else if !parents.contains(own.path()) {
                found.units.push(unit);
            } else if has_code && own.is_legacy {
                // The folder is a parent and a unit, which now takes two files.
                unit.own = Arc::new(including(&own));
                unit.parent = Some(own);
                found.files.push((unit.own.clone(), Some(unit.own.path().to_owned())));
                found.units.push(unit);
            }
        }

        let mut taken = BTreeSet::new();
        for file in self.files.values().flatten() {
            let target = file.folder().join(new_file_name(file.name(), parents.contains(file.path())));
            let can_move = file.is_legacy && !file.is_broken && !linked.contains(file.path());
            let is_free = can_move && !self.scope.exists(&target) && taken.insert(target.clone());
            found.files.push((file.clone(), is_free.then_some(target)));
        }
        found
    }

    fn files_in(&mut self, listing: &Listing) -> Vec<Arc<SettingsFile>> {
        let mut files = Vec::new();
        for file in &listing.variables {
            if let Some(bytes) = file.bytes.as_ref().ok().filter(|_| !self.files.contains_key(&file.path)) {
                let settings = SettingsFile::parse(file.path.clone(), bytes.clone());
                self.files.insert(file.path.clone(), settings.map(Arc::new));
            }
            files.extend(self.files.get(&file.path).cloned().flatten());
        }
        files.extend(
            listing.terragrunt.file_names.iter().filter_map(|name| self.read(&listing.path.join(name))),
        );
        files
    }

    fn read(&mut self, path: &Path) -> Option<Arc<SettingsFile>> {
        if let Some(known) = self.files.get(path) {
            return known.clone();
        }
        let (real, bytes) = self.scope.read(path)?;
        let parse = |real: &PathBuf| SettingsFile::parse(real.clone(), bytes.into()).map(Arc::new);
        self.files.entry(real).or_insert_with_key(parse).clone()
    }

    fn settings<'u>(&self, unit: &'u FoundUnit) -> Settings<'u>
    where
        'a: 'u,
    {
        Settings {
            folder: &unit.folder,
            own: &unit.own.document,
            parent: unit.parent.as_ref().map(|parent| &parent.document),
            disk: self.scope,
            environment: self.environment,
        }
    }

    /// The unit in `folder`, if there is a file that could make it one.
    pub(in crate::load) fn unit_in(&mut self, folder: &Path) -> Option<FoundUnit> {
        let own = [UNIT_FILE, DOT_FILE, VALUES_FILE].iter().find_map(|name| self.read(&folder.join(name)))?;
        let mut unit = FoundUnit {
            folder: folder.to_owned(),
            own,
            parent: None,
            module: None,
            variable_files: Vec::new(),
            possible_variable_files: None,
            copied_files: Vec::new(),
            files_left: Vec::new(),
            values: Vec::new(),
            was_legacy: false,
        };
        unit.parent = self.parent_of(&unit);
        let awaits_module = unit.parent.iter().chain([&unit.own]).any(|file| file.has_todo(SOURCE_TRANSFORM));
        unit.was_legacy = unit.own.is_legacy || awaits_module;
        unit.module = self.module_of(self.settings(&unit));
        self.find_variable_files(&mut unit);

        let settings = self.settings(&unit);
        let copied = settings.hooks().into_iter().filter_map(|hook| settings.copied_by(hook)).flatten();
        let mut copied: Vec<PathBuf> = copied.flat_map(|path| self.matching(&path)).collect();
        copied.retain(|path| path.extension().is_some_and(|extension| extension == "tf"));
        let flags = settings.flags().into_iter().map(|flag| (flag.name, flag.value));
        let entries = settings.environment_values().into_iter();
        let values = flags.chain(entries.map(|(name, entry)| (name.to_owned(), settings.text(entry.value))));
        unit.values = values.filter(|(_, value)| is_known(value)).collect();
        unit.copied_files = copied;
        Some(unit)
    }

    fn parent_of(&mut self, unit: &FoundUnit) -> Option<Arc<SettingsFile>> {
        let settings = self.settings(unit);
        let path = normalize(&unit.folder.join(settings.text(settings.include_path()?.value)));
        let migrated = path.with_file_name(new_file_name(path.file_name()?.to_str()?, true));
        self.read(&path).or_else(|| self.read(&migrated)).filter(|parent| parent.path() != unit.own.path())
    }

    fn module_of(&self, settings: Settings<'_>) -> Option<PathBuf> {
        let Some(source) = settings.source() else { return Some(settings.folder.to_owned()) };
        let source = settings.text(source.value);
        let path = Path::new(source.strip_prefix("file://").unwrap_or(&source));
        let mapped = self.options.terragrunt_sources.iter().filter(|(prefix, _)| path.starts_with(prefix));
        let path = match mapped.max_by_key(|(prefix, _)| prefix.as_os_str().len()) {
            Some((prefix, folder)) => folder.join(path.strip_prefix(prefix).ok()?),
            None if ModuleSource(&source).kind() == SourceKind::Git => return None,
            None => settings.folder.join(path),
        };
        self.scope.real_folder(&path.components().collect::<PathBuf>())
    }

    fn find_variable_files(&self, unit: &mut FoundUnit) {
        let mut certain = Vec::new();
        let mut possible: Option<Vec<PathBuf>> = None;
        for input in self.settings(unit).inputs() {
            let Input::File(path) = input else { continue };
            // Terraform runs in a copy of the module, with the unit's files laid over it.
            let folders = [&unit.folder].into_iter().chain(&unit.module);
            let mut matches = folders.map(|folder| self.matching(&normalize(&folder.join(&path))));
            let files = matches.find(|files| !files.is_empty()).unwrap_or_default();
            if is_known(&path) {
                certain.extend(files);
            } else {
                possible.get_or_insert_default().extend(files);
            }
        }
        unit.variable_files = certain;
        unit.possible_variable_files = possible;
    }

    /// The real paths of the files that `pattern` can name. It may have unknown parts, or a shell's `*`.
    fn matching(&self, pattern: &Path) -> Vec<PathBuf> {
        let pattern = pattern.to_string_lossy().replace('*', &ANYTHING.to_string());
        let mut paths = vec![PathBuf::from(&pattern)];
        if !is_known(&pattern) {
            let is_fixed = |folder: &&Path| is_known(&folder.to_string_lossy());
            let folder =
                Path::new(&pattern).ancestors().find(is_fixed).filter(|it| self.scope.holds_folder(it));
            paths = folder.map(|folder| self.scope.files_below(folder)).unwrap_or_default();
            paths.retain(|path| {
                let is_code = path.extension().is_some_and(|it| it == "tf" || it == "tfvars");
                is_code && self.scope.is_writable(path) && fits(&pattern, &path.to_string_lossy())
            });
        }
        paths.iter().filter_map(|path| Some(self.scope.read(path)?.0)).collect()
    }
}

/// The settings of a unit that only includes `parent`, which lies in the same folder.
fn including(parent: &SettingsFile) -> SettingsFile {
    let name = new_file_name(parent.name(), true);
    let mut text = format!("include \"root\" {{\n  path = \"${{get_terragrunt_dir()}}/{name}\"\n}}\n");
    if setting(&parent.document, "skip").is_some_and(is_true) {
        text += &format!("\n{EXCLUDE}\n");
    }
    SettingsFile::generated(parent.folder().join(UNIT_FILE), &text)
}
