//! Remembers what each listed folder holds, so that looking there for a file that is absent costs no system call.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;

/// For each folder, the names in it other than those of Terraform files.
#[derive(Default)]
pub(super) struct ListedNames(RwLock<FxHashMap<OsString, Vec<String>>>);

impl ListedNames {
    pub(super) fn remember(&self, folder: &Path, names: Vec<String>) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(folder.into(), names);
    }

    /// False if `folder` was listed and lacks `name`. Case is ignored, as some file systems do.
    pub(super) fn may_list(&self, folder: &Path, name: &str) -> bool {
        let listed = self.0.read().unwrap_or_else(PoisonError::into_inner);
        listed
            .get(folder.as_os_str())
            .is_none_or(|names| names.iter().any(|it| it.eq_ignore_ascii_case(name)))
    }
}
