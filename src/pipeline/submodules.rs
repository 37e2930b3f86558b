//! Points out the changes that a commit in the user's own repository would not include.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::Change;
use crate::load::Scope;
use crate::migration::PathNote;
use crate::system::{git, paths};

/// A note for each git submodule that has changes, unless tflift runs inside it.
pub(super) fn notes(changes: &[Change], scope: &Scope) -> Vec<PathNote> {
    let working_folder = &scope.working_folder;
    let mut folders: Vec<&Path> = changes.iter().filter_map(|change| change.path.parent()).collect();
    folders.dedup();
    let top =
        |folder| scope.repository_of(&paths::normalize(&working_folder.join(folder))).map(Path::to_owned);
    let tops: BTreeSet<PathBuf> = folders.into_iter().filter_map(top).collect();
    let submodules = tops.iter().filter(|top| !working_folder.starts_with(top) && git::is_submodule(top));
    let note = |submodule| {
        PathNote::new(
            submodule,
            "is a git submodule, and the migration changes files in it. Commit and push those there, then commit \
             its new revision here. Other repositories that use it must stay on the old revision until they are \
             migrated",
        )
    };
    submodules.map(|top| note(paths::relative_to(working_folder, top))).collect()
}
