//! What runs Terraform: the files that pin its version, and the scripts that call it.
//!
//! [`pins`] rewrites the first, and [`scripts`] reports what must change in the second. Both run after the
//! modules are migrated, and leave a folder alone while some of its modules stay on 0.11.

mod commands;
mod pins;
mod scripts;
mod versions;
mod words;

use std::path::{Path, PathBuf};

pub(crate) use pins::PINS;
pub(crate) use scripts::SCRIPTS;
pub(crate) use versions::Versions;

use crate::load::Scope;
use crate::rewrite::TransformDoc;
use crate::system::paths::{compare, normalize};
use crate::terraform::version::Version;
use crate::{Dialect, Migration, Options};

pub(crate) fn add_to(migration: &mut Migration, scope: &Scope, options: &Options, versions: &Versions) {
    let is_on = |doc: &TransformDoc| !options.skip.iter().any(|name| doc.is_named(name));
    let tree = Tree::of(migration, scope);
    if is_on(&PINS) {
        pins::update(migration, &tree, versions);
    }
    if is_on(&SCRIPTS) {
        let found = scripts::check(migration, &tree, versions);
        migration.findings.extend(found);
        migration
            .findings
            .sort_by(|left, right| compare(&left.path, &right.path).then(left.line.cmp(&right.line)));
    }
}

/// Where the modules are, by real path.
struct Tree<'a> {
    scope: &'a Scope,
    /// Each module or unit that is on 1.x after this run, and whether it was 0.11 code before.
    modules: Vec<(PathBuf, bool)>,
    /// The files and folders of the modules that stay on 0.11.
    left_behind: Vec<PathBuf>,
}

impl<'a> Tree<'a> {
    fn of(migration: &Migration, scope: &'a Scope) -> Self {
        let real = |shown: &Path| normalize(&scope.working_folder.join(shown));
        let modules = migration.modules.iter().map(|it| (real(&it.path), it.dialect == Dialect::Legacy));
        let units = migration
            .units
            .iter()
            .map(|unit| (real(unit), migration.roots.iter().any(|it| it.path == *unit)));
        let failed = migration.failures.iter().map(|failure| real(&failure.path));
        Self {
            scope,
            modules: modules.chain(units).collect(),
            left_behind: failed.chain(migration.left_behind.iter().cloned()).collect(),
        }
    }

    /// The first version of Terraform that can run all modules under `folder`. `None` if there is none, or if
    /// some module there still needs 0.11.
    fn first_version(&self, folder: &Path) -> Option<Version> {
        let below = self.modules.iter().filter(|(module, _)| module.starts_with(folder));
        let was_legacy = below.map(|(_, was_legacy)| *was_legacy).max()?;
        let is_done = !self.left_behind.iter().any(|path| path.starts_with(folder));
        is_done.then_some(if was_legacy { Version(1, 0, 0) } else { Version::FIRST_MODERN })
    }
}
