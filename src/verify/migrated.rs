//! Puts the migration into the copy. It is planned on the user's own files, which are only read, so that
//! it is the very one that `tflift --write` makes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Error;
use super::configuration::{Configuration, is_configuration};
use super::mirror::Mirror;
use super::paths::{self, WorkingFolder};
use crate::report::place;
use crate::system::git;
use crate::{Change, Dialect, Migration, tooling};

pub(super) struct Migrated {
    /// The migration, reduced to the changes and findings that concern this root and its modules.
    pub(super) migration: Migration,
    /// The copies of the files that `--var-file` names.
    pub(super) var_files: Vec<PathBuf>,
}

pub(super) fn apply(
    whole: &Migration,
    configuration: &Configuration,
    var_files: &[PathBuf],
    mirror: &Mirror,
    here: &WorkingFolder,
) -> Result<Migrated, Error> {
    let given: Vec<PathBuf> = var_files.iter().map(|it| paths::real(it)).collect::<Result<_, _>>()?;
    let source = |change: &Change| here.locate(change.renamed_from.as_ref().unwrap_or(&change.path));

    // Every root in the repository reads the `--var-file` files and may rewrite them. Keep only the rewrites
    // made for this root.
    let folders: HashSet<&Path> = configuration.modules().iter().map(|module| &*module.folder.path).collect();
    let in_module =
        |path: &Path| is_configuration(path) && path.parent().is_some_and(|it| folders.contains(it));
    let groups: HashSet<usize> =
        whole.changes.iter().filter(|it| in_module(&source(it))).map(|it| it.group).collect();
    let all_modern = whole.modules.iter().all(|module| module.dialect != Dialect::Legacy);
    let mut changes: Vec<&Change> = whole.changes.iter().collect();
    changes.retain(|it| all_modern || groups.contains(&it.group) || !given.contains(&source(it)));

    for change in &changes {
        if change.renamed_from.is_some() {
            mirror.write(&source(change), None)?;
        }
        match change.copied.zip(change.after()) {
            Some((mode, content)) => mirror.create(&here.locate(&change.path), mode, content)?,
            None => mirror.write(&here.locate(&change.path), change.after())?,
        }
    }
    let var_file = |path: &PathBuf| {
        let change = changes.iter().find(|change| source(change) == *path);
        mirror.copy_of(&change.map_or_else(|| path.clone(), |change| here.locate(&change.path)))
    };
    let var_files = given.iter().map(var_file).collect();

    let files: HashSet<&Path> = configuration.documents().map(|document| &*document.path).collect();
    let copies = whole.copies_used_by(|caller| folders.contains(&*here.locate(caller)));
    let concerns = |shown: &Path| {
        let path = here.locate(shown);
        let is_in_copy = copies.iter().any(|copy| shown.starts_with(copy));
        files.contains(&*path) || folders.contains(&*path) || in_module(&path) || is_in_copy
    };
    let is_template = |shown: &Path| {
        let path = here.locate(shown);
        !is_configuration(&path) && !paths::name(&path).contains(".tfvars") && mirror.holds(&path)
    };
    if let Some(failure) = whole.failures.iter().find(|failure| concerns(&failure.path)) {
        let location = place(&failure.path, failure.line, failure.column);
        return Err(Error::NotMigratable { location, message: failure.message.clone() });
    }
    changes.retain(|it| concerns(&source(it)) || is_template(&it.path));
    let findings = whole.findings.iter().filter(|finding| {
        // The user's scripts play no part in this plan.
        finding.name != tooling::SCRIPTS.name
            && finding.places().any(|(path, _)| concerns(path) || is_template(path))
    });
    let notes = whole.notes.iter().filter(|note| folders.contains(&*here.locate(&note.path)));
    let migration = Migration {
        changes: changes.into_iter().cloned().collect(),
        findings: findings.cloned().collect(),
        notes: notes.cloned().collect(),
        ..Migration::default()
    };
    Ok(Migrated { migration, var_files })
}

/// The paths to migrate for the roots in `folder`: the whole repository, because other roots affect the modules
/// that they share with these, and each module or file in `used` that is outside the repository.
pub(crate) fn scope(folder: &Path, used: &[PathBuf], here: &WorkingFolder) -> Vec<PathBuf> {
    let mut paths: Vec<&Path> = used.iter().map(PathBuf::as_path).collect();
    paths.push(git::enclosing_repository(folder).unwrap_or(folder));
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths.into_iter().map(|path| here.show(path)).collect()
}
