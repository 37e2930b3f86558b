//! Resolves links, with a cache for each folder. `fs::canonicalize` would check every parent folder again for
//! each file.

use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use rustc_hash::FxHashMap;

/// Longer paths bypass the cache. It stores every parent folder, so its cost is quadratic in path length.
const MAX_CACHED_LENGTH: usize = 1024;

#[derive(Default)]
pub(super) struct Links(Mutex<FxHashMap<OsString, Option<PathBuf>>>);

impl Links {
    /// The real path of a file or folder, and its metadata.
    pub(super) fn resolve(&self, path: &Path) -> Option<(PathBuf, fs::Metadata)> {
        let found = fs::symlink_metadata(path).ok()?;
        match (path.components().next_back(), path.parent()) {
            (Some(Component::Normal(name)), Some(parent))
                if !found.is_symlink()
                    && path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()) =>
            {
                Some((self.folder(parent)?.join(name), found))
            }
            _ => Some((fs::canonicalize(path).ok()?, fs::metadata(path).ok()?)),
        }
    }

    /// The real path of a folder, or `None` if `path` is not a folder.
    pub(super) fn folder(&self, path: &Path) -> Option<PathBuf> {
        if path.as_os_str().len() > MAX_CACHED_LENGTH {
            return fs::canonicalize(path).ok().filter(|real| real.is_dir());
        }
        if let Some(known) = self.0.lock().ok()?.get(path.as_os_str()) {
            return known.clone();
        }
        let real = match (path.components().next_back(), path.parent()) {
            (Some(Component::ParentDir), Some(inner)) if cfg!(unix) && path.is_absolute() => {
                self.folder(inner).map(|real| real.parent().map_or_else(|| real.clone(), Path::to_owned))
            }
            (_, Some(_)) if path.is_absolute() => {
                self.resolve(path).filter(|(_, it)| it.is_dir()).map(|it| it.0)
            }
            _ => fs::canonicalize(Path::new(".").join(path)).ok().filter(|real| real.is_dir()),
        };
        self.0.lock().ok()?.insert(path.into(), real.clone());
        real
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_leads_where_the_system_says() {
        let top = tempfile::tempdir().unwrap();
        fs::create_dir_all(top.path().join("a/b")).unwrap();
        fs::write(top.path().join("a/file"), "").unwrap();
        for (link, target) in [("deep", "a/b"), ("a/b/linked", "../file"), ("loop", "loop")] {
            std::os::unix::fs::symlink(target, top.path().join(link)).unwrap();
        }
        let links = Links::default();
        for spelling in [
            "a/file",
            "deep",
            "deep/",
            "deep/.",
            "deep/..",
            "deep/../file",
            "./deep/linked",
            "a/b/../../a//b",
            "a/file/..",
            "missing/..",
            "loop",
            "loop/file",
        ] {
            let path = top.path().join(spelling);
            let real = fs::canonicalize(&path).ok();
            assert_eq!(links.resolve(&path).map(|(real, _)| real), real, "{spelling}");
            assert_eq!(links.folder(&path), real.filter(|it| it.is_dir()), "{spelling}");
        }
    }
}
