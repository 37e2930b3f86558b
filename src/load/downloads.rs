//! The copies of remote modules that `init` left in a root's `.terraform/modules`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::listing::Listing;

/// Gives each module below an initialized root the downloads that its remote sources lead to. Returns
/// the folders that are yet to be read.
pub(super) fn attach(listings: &mut BTreeMap<PathBuf, Listing>) -> BTreeSet<PathBuf> {
    let roots = listings.values().filter(|listing| listing.init_evidence.initialized);
    let manifests: Vec<_> = roots.map(|root| (root.path.clone(), manifest(&root.path))).collect();
    let mut unread = BTreeSet::new();
    for (root, downloads) in manifests.into_iter().filter(|(_, downloads)| !downloads.is_empty()) {
        let (mut pending, mut seen) = (vec![root], BTreeSet::new());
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

/// The folder of each address; `None` if several releases of it are installed, as a source names none.
type Manifest = FxHashMap<String, Option<PathBuf>>;

/// Leads the remote sources of `listing` to their copies.
pub(super) fn resolve(listing: &mut Listing, downloads: &Manifest) {
    for source in std::mem::take(&mut listing.remote_sources) {
        match downloads.get(&plain_address(&source)) {
            Some(Some(copy)) => listing.sources.push((source, copy.clone())),
            _ => listing.remote_sources.push(source),
        }
    }
}

pub(super) fn manifest(root: &Path) -> Manifest {
    let manifest = fs::read(root.join(".terraform/modules/modules.json")).unwrap_or_default();
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap_or_default();
    let mut downloads = FxHashMap::default();
    for module in manifest["Modules"].as_array().into_iter().flatten() {
        let field = |name: &str| module[name].as_str().unwrap_or_default();
        // 0.11 names the folder inside the download apart, as `Root`.
        let folder = fs::canonicalize(root.join(field("Dir")).join(field("Root"))).ok();
        if folder.is_some() && !field("Source").is_empty() && !field("Source").starts_with('.') {
            let (version, known) =
                downloads.entry(plain_address(field("Source"))).or_insert((field("Version"), folder));
            known.take_if(|_| *version != field("Version"));
        }
    }
    downloads.into_iter().map(|(address, (_, folder))| (address, folder)).collect()
}

/// 0.11 records a source as it is written, and 1.x with its host, its protocol and `.git` spelled out.
fn plain_address(source: &str) -> String {
    let prefixes =
        ["git::", "https://", "ssh://", "git@", "registry.terraform.io/", "registry.opentofu.org/"];
    let rest = prefixes.iter().fold(source, |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
    let (address, query) = rest.split_once('?').unwrap_or((rest, ""));
    let parts = address.split(['/', ':']).filter(|part| !part.is_empty());
    let parts: Vec<_> = parts.map(|part| part.trim_end_matches(".git")).collect();
    format!("{}?{}", parts.join("/"), query.replace("%2F", "/"))
}

#[cfg(test)]
mod tests {
    use super::plain_address;

    #[test]
    fn both_spellings_of_a_source_are_one_address() {
        for (written, recorded) in [
            ("acme/vpc/aws//modules/a", "registry.terraform.io/acme/vpc/aws//modules/a"),
            ("github.com/acme/vpc//a?ref=v1", "git::https://github.com/acme/vpc.git//a?ref=v1"),
            ("git@github.com:acme/vpc.git?ref=r/1", "git::ssh://git@github.com/acme/vpc.git?ref=r%2F1"),
        ] {
            assert_eq!(plain_address(written), plain_address(recorded));
        }
        assert_ne!(plain_address("github.com/acme/vpc?ref=v1"), plain_address("github.com/acme/vpc?ref=v2"));
    }
}
