//! Finds the root modules and their backends, from the code and `tflift.toml`. Nothing here runs Terraform.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::backend::Backend;
use super::outcome::{Name, Row, Status};
use super::settings::{self, Reader};
use super::units::{Unit, Units};
use super::{Error, Request, Tools};
use crate::analysis::Module;
use crate::config::{Config, FILE_NAME, Workspaces};
use crate::report::place;
use crate::state::locate::DEFAULT_WORKSPACE;
use crate::system::{escape, paths::relative_to, threads};
use crate::text::spell;
use crate::verify::paths::{self, WorkingFolder};
use crate::verify::{self, Configuration};
use crate::{Migration, Options};

/// A root module with one set of backend settings. It has a state for each of its workspaces.
pub(super) struct Stack {
    /// With links resolved.
    pub(super) root: PathBuf,
    pub(super) name: Name,
    pub(super) workspaces: Workspaces,
    /// The backend as the user's files have it now.
    pub(super) written: Backend,
    /// The backend as the migration leaves it.
    pub(super) migrated: Backend,
    /// Set if `root` is a Terragrunt unit.
    pub(super) unit: Option<Unit>,
}

impl Stack {
    pub(super) fn depends_on(&self, other: &Self) -> bool {
        self.root != other.root
            && self.unit.as_ref().is_some_and(|unit| unit.dependencies.contains(&other.root))
    }
}

pub(super) struct Estate {
    /// The folder of `tflift.toml`, or else the repository, or else DIR. Backups are kept here.
    pub(super) top: PathBuf,
    pub(super) migration: Migration,
    /// Every stack under `top`. The selected ones may read the others.
    pub(super) stacks: Vec<Stack>,
    pub(super) selection: Selection,
}

/// The states that DIR, `--only` and `--env` choose.
pub(super) struct Selection {
    folder: PathBuf,
    roots: Vec<PathBuf>,
    envs: Vec<String>,
}

impl Selection {
    /// Whether a state is chosen. With no workspace in `name`, whether some state of the stack may be.
    pub(super) fn includes(&self, root: &Path, name: &Name) -> bool {
        let has_root = root.starts_with(&self.folder)
            && (self.roots.is_empty() || self.roots.iter().any(|it| it == root));
        has_root
            && (self.envs.is_empty()
                || name.environment().is_none_or(|env| self.envs.iter().any(|it| it == env)))
    }
}

/// Returns the estate, and a row for each selected stack whose backend is not known.
pub(super) fn find(
    request: &Request,
    options: &Options,
    tools: &Tools,
    top: PathBuf,
) -> Result<(Estate, Vec<Row>), Error> {
    let here = WorkingFolder::read()?;
    let selection = Selection {
        folder: paths::real(&request.folder)?,
        roots: request.only.iter().map(|root| paths::real(root)).collect::<Result<_, _>>()?,
        envs: request.envs.clone(),
    };
    let config = Config::of(&selection.folder)?;
    let var_files: Vec<_> =
        options.var_files.iter().map(|path| paths::real(path)).collect::<Result<_, _>>()?;
    let mut scope = verify::scope(&top, &var_files, &here);
    let mut migration = Migration::plan(&scope, options)?;
    let modules = threads::on_deep_stacks(|| modules(&migration, &top, &here));

    // A root may call a module outside the repository, which must be migrated with it.
    let used: Vec<PathBuf> = modules.iter().flat_map(Configuration::paths).chain(var_files).collect();
    let first_scope = std::mem::replace(&mut scope, verify::scope(&top, &used, &here));
    if scope != first_scope {
        migration = Migration::plan(&scope, options)?;
    }

    let callees = modules.iter().flat_map(|it| it.modules().into_iter().skip(1));
    let called: BTreeSet<&Path> = callees.map(|module| &*module.folder.path).collect();
    let finder = Finder { top: &top, config: &config, migration: &migration, here: &here, called };
    let mut stacks = Vec::new();
    let mut rows = Vec::new();
    let mut roots = BTreeSet::new();
    let units = Units { request, options, tools, config: &config, migration: &migration, here: &here };
    let (mut by_folder, run_by_units) = units.find(&top)?;
    for module in modules.iter().map(Configuration::root) {
        // Without its unit, a module lacks its values and its backend.
        if !run_by_units.contains(&module.folder.path) {
            by_folder.entry(module.folder.path.clone()).or_insert_with(|| finder.stacks(&module));
        }
    }
    for (folder, all) in by_folder {
        for found in all {
            roots.insert(folder.clone());
            match found {
                Ok(stack) => stacks.push(stack),
                Err(row) if selection.includes(&folder, &row.name) => rows.push(*row),
                Err(_) => {}
            }
        }
    }
    roots.retain(|root| root.starts_with(&selection.folder));
    if let Some((given, _)) =
        request.only.iter().zip(&selection.roots).find(|(_, real)| !roots.contains(*real))
    {
        return Err(Error::UnknownRoot(given.clone()));
    }
    if roots.is_empty() {
        return Err(Error::NoRoots(request.folder.clone()));
    }
    Ok((Estate { top, migration, stacks, selection }, rows))
}

/// Every module under `top` that is not excluded, also one that the migration failed on or had to leave alone.
fn modules(migration: &Migration, top: &Path, here: &WorkingFolder) -> Vec<Configuration> {
    let migrated = migration.modules().iter().map(|module| &module.path);
    let failed = migration.failures().iter().map(|failure| &failure.path);
    let noted = migration.notes.iter().map(|note| &note.path).filter(|path| path.is_dir());
    let left_alone = noted.chain(&migration.skipped);
    let mut folders = BTreeSet::new();
    for path in migrated.chain(failed).chain(left_alone).filter(|path| !migration.is_in_copy(path)) {
        folders.insert(folder_of(&here.locate(path)).to_owned());
    }
    folders.iter().filter(|it| it.starts_with(top)).map(|folder| Configuration::read(folder, &[])).collect()
}

fn folder_of(path: &Path) -> &Path {
    if path.is_dir() { path } else { path.parent().unwrap_or(path) }
}

struct Finder<'a> {
    top: &'a Path,
    config: &'a Config,
    migration: &'a Migration,
    here: &'a WorkingFolder,
    /// The modules that another module calls.
    called: BTreeSet<&'a Path>,
}

impl Finder<'_> {
    fn stacks(&self, module: &Module<'_>) -> Vec<Result<Stack, Box<Row>>> {
        let root = &module.folder.path;
        if module.documents.is_empty() {
            return Vec::new();
        }
        let mut entries = self.config.states(root);
        let has_entry = !entries.is_empty();
        if !has_entry {
            entries.push(Workspaces::default());
        }
        let has_backend = settings::block(module).is_some();
        let is_called = self.called.contains(&**root);
        let mut found: Vec<_> =
            entries.into_iter().map(|workspaces| self.stack(module, workspaces)).collect();
        // A module for reuse may match the glob of an entry, have an empty `backend` block, or not parse.
        found.retain(|found| match found {
            Ok(stack) => has_backend || has_entry && !is_called || has_local_state(stack),
            Err(_) => !is_called || has_entry && has_backend,
        });
        found
    }

    fn stack(&self, module: &Module<'_>, workspaces: Workspaces) -> Result<Stack, Box<Row>> {
        let root = module.folder.path.clone();
        let name = Name {
            root: self.here.show(&root),
            env: workspaces.env.clone(),
            workspace: workspaces.only.clone(),
        };
        let failed = |error| Box::new(Row::failed(name.clone(), error));
        // The file that does not parse may be the one with the backend. Otherwise the rehearsal reports it.
        let mut failures = self.migration.failures().iter();
        if settings::block(module).is_none()
            && let Some(failure) = failures.find(|it| folder_of(&self.here.locate(&it.path)) == root)
        {
            let location = place(&failure.path, failure.line, failure.column);
            return Err(failed(Error::Unreadable { location, message: failure.message.clone() }));
        }
        let read =
            |migration| Reader { migration, here: self.here }.backend(module, &workspaces.backend_config);
        let written = read(None).map_err(failed)?;
        let migrated = read(Some(self.migration)).map_err(failed)?;
        if !written.exists_in_0_11() {
            let detail = format!("0.11 has no `{}` backend, so there is nothing to move", written.kind);
            return Err(Box::new(Row::new(name, Status::Skipped, detail)));
        }
        match &*written.missing_arguments() {
            [] => Ok(Stack { root, name, workspaces, written, migrated, unit: None }),
            missing => Err(Box::new(self.not_located(name, &root, missing))),
        }
    }

    fn not_located(&self, name: Name, root: &Path, missing: &[&str]) -> Row {
        let arguments: Vec<String> = missing.iter().map(|name| format!("\"{name}=...\"")).collect();
        let glob = spell::quoted(&escape::slashed(&relative_to(self.top, root)));
        let mut row =
            Row::new(name, Status::Manual, format!("the backend has no `{}`", missing.join("` and no `")));
        row.notes.push(format!(
            "add a `[[states]]` entry to {FILE_NAME}, with `roots = [{glob}]` and what you pass to `init`, as in \
             `backend-config = [{}]`. `tflift cutover --suggest` drafts it",
            arguments.join(", ")
        ));
        row
    }
}

fn has_local_state(Stack { root, written, .. }: &Stack) -> bool {
    written.local_file(root, DEFAULT_WORKSPACE).exists() || written.local_workspaces(root).exists()
}
