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
use crate::{Change, Dialect, Migration, Options};

pub(super) struct Migrated {
    /// The migration, reduced to the changes and findings that concern this root and its modules.
    pub(super) migration: Migration,
    /// The PATH arguments with which `tflift --write` makes the same migration.
    pub(super) paths: Vec<PathBuf>,
    /// The copies of the files that `--var-file` names.
    pub(super) var_files: Vec<PathBuf>,
}

pub(super) fn migrate(
    configuration: &Configuration,
    options: &Options,
    mirror: &Mirror,
    here: &WorkingFolder,
) -> Result<Migrated, Error> {
    let given: Vec<PathBuf> = options.var_files.iter().map(|it| paths::real(it)).collect::<Result<_, _>>()?;
    let paths: Vec<PathBuf> = scope(configuration, &given).iter().map(|path| here.show(path)).collect();
    let mut migration = Migration::plan(&paths, options)?;
    let source = |change: &Change| here.locate(change.renamed_from.as_ref().unwrap_or(&change.path));

    // Every root in the repository reads the `--var-file` files and may rewrite them. Keep only the rewrites
    // made for this root.
    let folders: HashSet<&Path> = configuration.modules().iter().map(|module| &*module.folder.path).collect();
    let in_module =
        |path: &Path| is_configuration(path) && path.parent().is_some_and(|it| folders.contains(it));
    let groups: HashSet<usize> =
        migration.changes.iter().filter(|it| in_module(&source(it))).map(|it| it.group).collect();
    let all_modern = migration.modules.iter().all(|module| module.dialect != Dialect::Legacy);
    migration.changes.retain(|it| all_modern || groups.contains(&it.group) || !given.contains(&source(it)));

    for change in &migration.changes {
        if change.renamed_from.is_some() {
            mirror.write(&source(change), None)?;
        }
        mirror.write(&here.locate(&change.path), change.after())?;
    }
    let var_file = |path: &PathBuf| {
        let change = migration.changes.iter().find(|change| source(change) == *path);
        mirror.copy_of(&change.map_or_else(|| path.clone(), |change| here.locate(&change.path)))
    };
    let var_files = given.iter().map(var_file).collect();

    let files: HashSet<&Path> = configuration.documents().map(|document| &*document.path).collect();
    let concerns = |shown: &Path| {
        let path = here.locate(shown);
        files.contains(&*path) || folders.contains(&*path) || in_module(&path)
    };
    let is_template = |shown: &Path| {
        let path = here.locate(shown);
        !is_configuration(&path) && !paths::name(&path).contains(".tfvars") && mirror.holds(&path)
    };
    if let Some(failure) = migration.failures.iter().find(|failure| concerns(&failure.path)) {
        let location = place(&failure.path, failure.line, failure.column);
        return Err(Error::NotMigratable { location, message: failure.message.clone() });
    }
    migration.findings.retain(|finding| concerns(&finding.path) || is_template(&finding.path));
    migration.changes.retain(|it| concerns(&source(it)) || is_template(&it.path));
    migration.notes.retain(|note| folders.contains(&*here.locate(&note.path)));
    Ok(Migrated { migration, paths, var_files })
}

/// The paths to migrate: the whole repository, because other roots affect the modules that they share with
/// this one, and any module or file outside the repository that this root uses.
fn scope(configuration: &Configuration, var_files: &[PathBuf]) -> Vec<PathBuf> {
    let repository = git::enclosing_repository(&configuration.root().folder.path);
    let mut folders: Vec<&Path> = configuration.modules().iter().map(|module| &*module.folder.path).collect();
    folders.extend(repository);
    folders.sort();
    folders.dedup_by(|inner, outer| inner.starts_with(outer));
    let files = configuration.documents().map(|document| &document.path).chain(var_files);
    let mut outside: Vec<&Path> = files.map(PathBuf::as_path).collect();
    outside.retain(|file| !folders.iter().any(|folder| file.starts_with(folder)));
    outside.sort();
    outside.dedup();
    folders.into_iter().chain(outside).map(Path::to_owned).collect()
}
