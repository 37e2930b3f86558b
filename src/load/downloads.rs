//! The copies of remote modules that `init` left in a root's `.terraform/modules`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::listing::Listing;
use crate::system::files;
use crate::terraform::module_source::{ModuleSource, SourceKind};
use crate::terraform::version::{Constraint, Version};

/// Where a root keeps its downloads.
pub(crate) const FOLDER: &str = ".terraform/modules";

/// Resolves the remote sources of each initialized root, and of the modules below it, to their downloaded
/// copies. Returns the folders that have not been read yet.
pub(super) fn attach(listings: &mut BTreeMap<PathBuf, Listing>) -> BTreeSet<PathBuf> {
    let roots = listings.values().filter(|listing| listing.init_evidence.initialized);
    let manifests: Vec<_> = roots.map(|root| (root.path.clone(), manifest(&root.path))).collect();
    let mut unread = BTreeSet::new();
    for (root, downloads) in manifests.into_iter().filter(|(_, downloads)| !downloads.records.is_empty()) {
        let mut pending = vec![root];
        let mut seen = BTreeSet::new();
        while let Some(folder) = pending.pop() {
            let Some(listing) = listings.get_mut(&folder) else {
                unread.insert(folder);
                continue;
            };
            resolve(listing, &downloads);
            let called = listing.sources.iter().map(|(_, folder)| folder.clone());
            pending.extend(called.filter(|folder| seen.insert(folder.clone())));
        }
    }
    unread
}

/// Resolves the remote sources of `listing` to their downloaded copies.
pub(super) fn resolve(listing: &mut Listing, downloads: &Manifest) {
    for source in std::mem::take(&mut listing.remote_sources) {
        match downloads.only_version_of(&source) {
            Some(record) => listing.sources.push((source, record.module.clone())),
            None => listing.remote_sources.push(source),
        }
    }
}

/// A root's `modules.json`, as Terraform 0.11 or a later version wrote it.
#[derive(Debug, Default)]
pub(crate) struct Manifest {
    /// The remote modules whose download still exists.
    pub(crate) records: Vec<Record>,
}

#[derive(Debug)]
pub(crate) struct Record {
    key: String,
    pub(crate) source: String,
    comparison_key: String,
    /// The exact version of a registry module. It is empty for other modules.
    pub(crate) version: String,
    /// The real path of the module's folder.
    pub(crate) module: PathBuf,
    /// The real path of the whole download. It is `None` if the record points outside `.terraform/modules`.
    pub(crate) package: Option<PathBuf>,
}

/// The calls that lead from a root to a module. Terraform keys each download by them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    /// `NAME;SOURCE|` or `NAME#VERSION;SOURCE|` for each call.
    legacy: String,
    /// `NAME.` for each call.
    modern: String,
}

/// Terraform 0.11 starts each key with the version of its format.
const LEGACY_PREFIX: &str = "1.";

impl Route {
    /// This route, followed by one more call. `version` is empty unless the call is to a registry.
    pub(crate) fn then(&self, name: &str, source: &str, version: &str) -> Self {
        let mark = if version.is_empty() { "" } else { "#" };
        Self {
            legacy: format!("{}{name}{mark}{version};{source}|", self.legacy),
            modern: format!("{}{name}.", self.modern),
        }
    }
}

impl Record {
    /// Whether Terraform 0.11 made this download.
    pub(crate) fn is_legacy(&self) -> bool {
        self.key.starts_with(LEGACY_PREFIX) && self.key.contains(';')
    }

    fn fits(&self, constraint: Option<&str>) -> bool {
        let Some(constraint) = constraint.filter(|_| !self.version.is_empty()) else { return true };
        let both = Constraint::parse(constraint).zip(Version::parse(&self.version));
        both.is_some_and(|(constraint, version)| constraint.allows(version))
    }
}

impl Manifest {
    /// The download that Terraform uses for the call `name` of the module at the end of `route`.
    pub(crate) fn find(
        &self,
        route: &Route,
        name: &str,
        source: &str,
        version: Option<&str>,
    ) -> Option<&Record> {
        let legacy_key = format!("{LEGACY_PREFIX}{}{name};{source}", route.legacy);
        let modern_key = format!("{}{name}", route.modern);
        let comparison_key = ModuleSource(source).comparison_key();
        let is_match = |record: &&Record| {
            if !record.is_legacy() {
                record.key == modern_key && record.comparison_key == comparison_key
            } else if record.version.is_empty() {
                record.key == legacy_key
            } else {
                // 0.11 takes the newest installed version that fits, whichever call installed it.
                record.source == source
            }
        };
        let matches = self.records.iter().filter(is_match).filter(|record| record.fits(version));
        matches.max_by_key(|record| (Version::parse(&record.version), record.key.starts_with(&legacy_key)))
    }

    /// Whether the module at the end of `route`, or one below it, has a download.
    pub(crate) fn has_downloads_below(&self, route: &Route) -> bool {
        let legacy = format!("{LEGACY_PREFIX}{}", route.legacy);
        self.records
            .iter()
            .any(|record| record.key.starts_with(&legacy) || record.key.starts_with(&route.modern))
    }

    /// A download of `source`. It is `None` if several versions are installed, because the source alone does
    /// not say which one a call uses.
    fn only_version_of(&self, source: &str) -> Option<&Record> {
        let key = ModuleSource(source).comparison_key();
        let mut records = self.records.iter().filter(|record| record.comparison_key == key);
        let first = records.next()?;
        records.all(|other| other.version == first.version).then_some(first)
    }
}

pub(crate) fn manifest(root: &Path) -> Manifest {
    let manifest = files::read(root.join(FOLDER).join("modules.json")).unwrap_or_default();
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap_or_default();
    let modules = manifest["Modules"].as_array().into_iter().flatten();
    Manifest { records: modules.filter_map(|module| record(root, module)).collect() }
}

fn record(root: &Path, module: &serde_json::Value) -> Option<Record> {
    let field = |name: &str| module[name].as_str().unwrap_or_default();
    let source = ModuleSource(field("Source"));
    if source.0.is_empty() || source.kind() == SourceKind::Local && source.archive_format().is_none() {
        return None;
    }
    let dir = Path::new(field("Dir"));
    Some(Record {
        key: field("Key").to_owned(),
        source: source.0.to_owned(),
        comparison_key: source.comparison_key(),
        version: field("Version").to_owned(),
        // 0.11 records a subfolder of the download separately, as `Root`.
        module: fs::canonicalize(root.join(dir).join(field("Root"))).ok()?,
        package: package(root, dir),
    })
}

/// The entry of `.terraform/modules` that holds `dir`, unless it is a link.
fn package(root: &Path, dir: &Path) -> Option<PathBuf> {
    let Some(Component::Normal(name)) = dir.strip_prefix(FOLDER).ok()?.components().next() else {
        return None;
    };
    Some(fs::canonicalize(root.join(FOLDER)).ok()?.join(name)).filter(|package| !package.is_symlink())
}
