//! Runs `git`.

use std::path::Path;

/// The top of the git repository that holds `folder`, which must be absolute.
pub(crate) fn enclosing_repository(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|ancestor| ancestor.join(".git").exists())
}
