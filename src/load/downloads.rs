//! The copies of remote modules that `init` left in a root's `.terraform/modules`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::listing::Listing;
use crate::system::files;
use crate::terraform::module_source::{ModuleSource, SourceKind};

/// Resolves the remote sources of each initialized root, and of the modules below it, to their downloaded
/// copies. Returns the folders that have not been read yet.
pub(super) fn attach(listings: &mut BTreeMap<PathBuf, Listing>) -> BTreeSet<PathBuf> {
    let roots = listings.values().filter(|listing| listing.init_evidence.initialized);
    let manifests: Vec<_> = roots.map(|root| (root.path.clone(), manifest(&root.path))).collect();
    let mut unread = BTreeSet::new();
    for (root, downloads) in manifests.into_iter().filter(|(_, downloads)| !downloads.is_empty()) {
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

/// The download folder of each source. It is `None` if several versions are installed, because the source
/// alone does not say which one a call uses.
type Manifest = FxHashMap<String, Option<PathBuf>>;

/// Resolves the remote sources of `listing` to their downloaded copies.
pub(super) fn resolve(listing: &mut Listing, downloads: &Manifest) {
    for source in std::mem::take(&mut listing.remote_sources) {
        match downloads.get(&ModuleSource(&source).comparison_key()) {
            Some(Some(copy)) => listing.sources.push((source, copy.clone())),
            _ => listing.remote_sources.push(source),
        }
    }
}

pub(super) fn manifest(root: &Path) -> Manifest {
    let manifest = files::read(root.join(".terraform/modules/modules.json")).unwrap_or_default();
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap_or_default();
    let mut downloads = FxHashMap::default();
    for module in manifest["Modules"].as_array().into_iter().flatten() {
        let field = |name: &str| module[name].as_str().unwrap_or_default();
        // 0.11 records a subfolder of the download separately, as `Root`.
        let folder = fs::canonicalize(root.join(field("Dir")).join(field("Root"))).ok();
        let source = ModuleSource(field("Source"));
        if folder.is_some() && !source.0.is_empty() && source.kind() != SourceKind::Local {
            let (version, known) =
                downloads.entry(source.comparison_key()).or_insert((field("Version"), folder));
            known.take_if(|_| *version != field("Version"));
        }
    }
    downloads.into_iter().map(|(address, (_, folder))| (address, folder)).collect()
}
