//! Plans a migration, from paths on disk to a [`Migration`]. Nothing here writes a file.
//!
//! 1. `load::discover` finds the modules and splits them into groups that share no module call and no
//!    file. It evaluates the outputs that remote states read, so the groups can be migrated in parallel.
//! 2. `load::assemble` parses one group into an estate, and decides the language of each module.
//! 3. [`passes`] runs the transforms stage by stage. A transform reads the estate and returns diagnostics
//!    with fixes. [`apply`] makes their edits and parses the changed files again for the next stage.
//! 4. If the input is invalid or a rewritten file does not parse, the modules concerned are set aside,
//!    and the group starts again at step 2 without them. So a module changes completely or not at all.
//! 5. [`finish`] formats the edited lines, restores each file's encoding and line endings, and merges the
//!    results of all groups in order of path.
//! 6. `tooling` updates the files that pin Terraform's version, and checks the scripts that run it.
//!
//! With `--vendor`, `vendor` first plans the copies of remote modules, and these steps see them as local.
//!
//! The command line can take many unrelated paths. [`batch`] and [`jobs`] plan those separately, so that an
//! error under one path does not stop the others.

mod apply;
pub(crate) mod batch;
mod blank_lines;
mod finish;
mod half_migrated;
pub(crate) mod jobs;
mod passes;
mod pending;
mod refusals;
mod regions_flag;
mod repeats;
mod roots;
mod submodules;
mod todo;

use std::cmp::Reverse;
use std::path::Path;

use rayon::prelude::*;

use passes::SetAside;

use crate::load::{self, Group, Scope};
use crate::rewrite::{Switch, Transform};
use crate::schema::Schemas;
use crate::system::files;
use crate::system::threads::on_deep_stacks;
use crate::text::did_you_mean;
use crate::{Error, Migration, Options, Providers, tooling, transforms, vendor};

/// The options and data that all groups of a migration share.
struct Settings<'a> {
    scope: &'a Scope,
    options: &'a Options,
    schemas: &'a Schemas,
    transforms: Vec<&'static dyn Transform>,
}

impl Migration {
    /// Works out the migration of every module under `paths`. Nothing is written.
    ///
    /// # Errors
    ///
    /// A path is missing, or an option is invalid. A module that cannot be read is not an error: it is listed
    /// in [`Migration::failures`], and the other modules are still migrated.
    pub fn plan(paths: &[impl AsRef<Path>], options: &Options) -> Result<Self, Error> {
        plan(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>(), options)
    }
}

fn plan(paths: &[&Path], options: &Options) -> Result<Migration, Error> {
    regions_flag::check(options)?;
    let scope = Scope::new(paths, options)?;
    let schemas = read_schemas(options)?;
    let transforms = chosen_transforms(options)?;
    let plan_scope = |scope: &Scope| {
        migrate_all(&Settings { scope, options, schemas: &schemas, transforms: transforms.clone() })
    };
    let versions = tooling::Versions::new(options)?;
    let mut migration = on_deep_stacks(|| match &options.vendor {
        Some(folder) => vendor::migrate(folder, &scope, options, &schemas, plan_scope),
        None => plan_scope(&scope),
    })?;
    tooling::add_to(&mut migration, &scope, options, &versions);
    Ok(migration)
}

fn migrate_all(settings: &Settings<'_>) -> Result<Migration, Error> {
    let Settings { scope, options, schemas, .. } = *settings;
    let (groups, notes) = load::discover(scope, options, schemas)?;
    // Start with the largest groups, so that the run does not end with one thread working on a large one.
    let mut groups: Vec<_> = groups.into_iter().enumerate().collect();
    groups.sort_by_cached_key(|(_, group)| Reverse(group.size()));
    let work = |(number, group)| (number, migrate(&group, number, settings));
    let mut parts: Vec<_> = groups.into_iter().par_bridge().map(work).collect();
    parts.sort_by_key(|(number, _)| *number);
    let mut migration = finish::merge(parts.into_iter().map(|(_, it)| it), notes, options);
    migration.notes.extend(submodules::notes(&migration.changes, scope));
    regions_flag::check_result(migration, options)
}

/// Migrates one group. If a module fails, the group starts again without it, so broken output is never
/// written.
fn migrate(group: &Group, number: usize, settings: &Settings<'_>) -> Migration {
    let Settings { scope, options, schemas, .. } = *settings;
    let start =
        |known: &[_]| apply::Run::new(load::assemble(group, scope, options, schemas, known), settings);
    let mut known = Vec::new();
    loop {
        let mut run = start(&known);
        match passes::run_all(&mut run) {
            Ok(()) => return finish::migration(run, number),
            Err(SetAside::Refused(problems)) => known.extend(problems),
            Err(SetAside::Failed(failure)) => known.push(refusals::root_cause(failure, &start(&known))),
        }
    }
}

pub(crate) fn read_schemas(options: &Options) -> Result<Schemas, Error> {
    let mut schemas = Schemas::default();
    for path in &options.schemas {
        let json = files::read_argument(path).map_err(|source| Error::Read { path: path.clone(), source })?;
        schemas.add(&json).map_err(|cause| Error::Option {
            flag: "--schema",
            reason: format!("{}: {cause}", path.display()),
        })?;
    }
    Ok(schemas)
}

fn chosen_transforms(options: &Options) -> Result<Vec<&'static dyn Transform>, Error> {
    for (flag, names, allowed) in
        [("--enable", &options.enable, Switch::Optional), ("--skip", &options.skip, Switch::Skippable)]
    {
        for name in names {
            let reason = match transforms::docs().find(|doc| doc.is_named(name)) {
                None => {
                    let hint = did_you_mean(name, transforms::docs().map(|doc| doc.name));
                    format!("no transform is named `{name}`.{hint} `tflift explain` lists them all.")
                }
                Some(doc)
                    if matches!(doc.switch, Switch::Always | Switch::Latest)
                        && allowed == Switch::Skippable =>
                {
                    format!("`{name}` keeps the code valid or its values the same, so it cannot be skipped")
                }
                Some(_) => continue,
            };
            return Err(Error::Option { flag, reason });
        }
    }
    let is_on = |transform: &&'static dyn Transform| {
        let doc = transform.doc();
        let named = |names: &[String]| names.iter().any(|name| doc.is_named(name));
        let is_latest = options.providers == Providers::Latest;
        let is_wanted = match doc.switch {
            Switch::Always | Switch::Skippable => true,
            Switch::Optional => named(&options.enable) || is_latest && transforms::is_implied_by_latest(doc),
            Switch::Latest => is_latest,
        };
        is_wanted && !named(&options.skip)
    };
    Ok(transforms::all().filter(is_on).collect())
}
