//! Points out the changes that a commit in the user's own repository would not include.

use std::collections::BTreeSet;
use std::path::Path;

use crate::Change;
use crate::migration::PathNote;
use crate::system::{git, paths};

/// A note for each git submodule that has changes, unless tflift runs inside it.
pub(super) fn notes(changes: &[Change], working_folder: &Path) -> Vec<PathNote> {
    let folders: BTreeSet<&Path> = changes.iter().filter_map(|change| change.path.parent()).collect();
    let mut submodules = BTreeSet::new();
    for folder in folders {
        let folder = paths::normalize(&working_folder.join(folder));
        let submodule = git::enclosing_submodule(&folder).filter(|top| !working_folder.starts_with(top));
        submodules.extend(submodule.map(|top| paths::relative_to(working_folder, top)));
    }
    let note = |submodule| {
        PathNote::new(
            submodule,
            "is a git submodule, and the migration changes files in it. Commit and push those there, then commit \
             its new revision here. Other repositories that use it must stay on the old revision until they are \
             migrated",
        )
    };
    submodules.into_iter().map(note).collect()
}
