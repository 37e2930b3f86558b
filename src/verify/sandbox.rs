//! A private copy of one root module, which is migrated there so that Terraform can plan it.

use std::path::{Path, PathBuf};

use super::compare::Comparer;
use super::mirror::Mirror;
use super::paths::{self, WorkingFolder};
use super::plan::Plan;
use super::trace::Tracer;
use super::{Configuration, Error, Request, Verification, migrated, named_paths, terragrunt};
use crate::runner::secrets::Secrets;
use crate::runner::{Program, Runner};
use crate::state::locate::{STATE, WORKSPACES};
use crate::state::{self, Assumption, ProcessInputs, Repair, State};
use crate::system::{git, threads};
use crate::terraform::names;
use crate::{Level, Migration, Options, Providers, Target, vendor};

pub(crate) struct Sandbox<'a> {
    pub(super) request: &'a Request,
    configuration: &'a Configuration,
    pub(super) workspace: &'a str,
    /// What has been learned so far.
    pub(crate) verification: &'a mut Verification,
    pub(super) mirror: &'a Mirror,
    here: WorkingFolder,
    /// The user's root module, as a shell would have entered it.
    entered: PathBuf,
    secrets: Secrets,
    /// The request's options. After the migration, they name the migrated variables and variable files.
    pub(super) options: Options,
    /// The part of the migration that concerns this root.
    migration: Migration,
}

impl Sandbox<'_> {
    /// Copies the root of `configuration`, runs `work` on the copy, and removes the copy.
    pub(crate) fn with<T, E: From<Error>>(
        request: &Request,
        configuration: &Configuration,
        workspace: &str,
        verification: &mut Verification,
        work: impl FnOnce(&mut Sandbox<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        // Today's providers fill in attributes that the old ones did not store. Without them, a plan replaces resources.
        verification.refreshed = request.refresh || request.options.providers == Providers::Latest;
        let here = WorkingFolder::read()?;
        let entered = paths::as_entered(&request.folder, configuration.folder());
        let mut mirror = Mirror::new()?;
        copy(request, configuration, &entered, &mut mirror)?;
        for (path, reason) in &mirror.left_out {
            verification.notes.push(format!(
                "`{}` was not copied ({reason}); if the plan needs files from it, name them with --include",
                here.show(path).display()
            ));
        }
        let result = work(&mut Sandbox {
            request,
            configuration,
            workspace,
            verification,
            mirror: &mirror,
            here,
            entered,
            secrets: given_secrets(request, configuration),
            options: request.options.clone(),
            migration: Migration::default(),
        });
        verification.notes.extend(mirror.remove().err().map(|error| error.to_string()));
        result
    }

    /// The user's root module, with links resolved.
    pub(super) fn root(&self) -> &Path {
        self.configuration.folder()
    }

    /// The user's repository, or the root module if it is in none.
    pub(super) fn tree(&self) -> &Path {
        git::enclosing_repository(self.root()).unwrap_or(self.root())
    }

    /// The copy of the root module.
    pub(crate) fn folder(&self) -> PathBuf {
        self.mirror.copy_of(&self.entered)
    }

    /// The folder in which Terraform has run `init`. For a Terragrunt unit, that is in the unit's cache.
    pub(crate) fn working_folder(&self) -> PathBuf {
        let cached =
            self.request.terragrunt.as_ref().and_then(|_| terragrunt::working_folder(&self.folder()));
        cached.unwrap_or_else(|| self.folder())
    }

    /// A path beside the copied tree, which is removed with it.
    pub(crate) fn private(&self, name: &str) -> PathBuf {
        self.mirror.private(name)
    }

    /// Whether the real `path` is inside the sandbox.
    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.mirror.top().canonicalize().is_ok_and(|top| path.starts_with(top))
    }

    /// Gives the copy of the user's file at the real `path` new content.
    pub(crate) fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.mirror.write(path, Some(bytes))
    }

    pub(super) fn with_runner<T>(&self, folder: PathBuf, work: impl FnOnce(&Runner<'_>) -> T) -> T {
        work(&Runner {
            scratch: self.mirror.top(),
            restore_paths: &|text| self.mirror.restore(text),
            folder,
            tree: self.tree(),
            workspace: self.workspace,
            environment: &self.request.environment,
            secrets: &self.secrets,
        })
    }

    pub(super) fn find_program(&self) -> Result<Program, Error> {
        let named = self.request.program.as_deref();
        Ok(self.with_runner(self.folder(), |runner| runner.find(named, self.options.target))?)
    }

    /// Makes the changes of `migration` in the copy. It may cover other roots too.
    pub(crate) fn migrate(&mut self, migration: &Migration, target: Target) -> Result<(), Error> {
        let var_files = &self.options.var_files;
        let migrated = migrated::apply(migration, self.configuration, var_files, self.mirror, &self.here)?;
        self.migration = migrated.migration;
        self.options.var_files = migrated.var_files;
        self.options.target = target;
        for (_, folder) in &mut self.options.terragrunt_sources {
            *folder = self.mirror.copy_of(folder);
        }

        self.verification.migrated_files = self.migration.changes.len();
        let findings = self.migration.findings.iter().filter(|it| it.level == Level::Manual || it.headline);
        self.verification.findings = findings.cloned().collect();
        self.verification.notes.extend(self.migration.notes.iter().map(|note| note.message.clone()));
        let folder = self.folder();
        self.verification.notes.extend(rename_variables(&mut self.options.vars, &folder));
        Ok(())
    }

    /// Fits the state in `bytes` to the migrated copy. Returns `None` if an obstacle prevents that. `path` names
    /// the state in errors.
    pub(crate) fn repair(&mut self, path: &Path, bytes: &[u8]) -> Result<Option<Repair>, Error> {
        let state =
            State::parse(bytes).map_err(|cause| Error::MalformedState { path: path.to_owned(), cause })?;
        // The repair reads the copy, but messages must name the user's own files.
        let show_original = |path: &mut PathBuf| {
            let original = self.mirror.restore(&self.here.locate(path).to_string_lossy());
            *path = self.here.show(Path::new(&original));
        };
        let configuration =
            state::Configuration::read(&self.folder(), &self.options).map_err(|mut error| {
                if let Some(path) = error.path_mut() {
                    show_original(path);
                }
                error
            })?;
        let workspace = Some(self.workspace.to_owned());
        let inputs = ProcessInputs { workspace, ..ProcessInputs::new(&self.request.environment) };
        let mut repair = configuration.repair(&state, &inputs);
        for assumption in &mut repair.assumptions {
            if let Assumption::VariableFile { path, .. } = assumption {
                show_original(path);
            }
        }

        let verification = &mut *self.verification;
        verification.refreshed |= repair.is_upgrade;
        verification.notes.extend(repair.notes.iter().map(ToString::to_string));
        let assumptions = repair.assumptions.iter();
        verification.notes.extend(assumptions.map(|value| format!("the state repair used {value}")));
        verification.repairs = repair.changes.iter().map(ToString::to_string).collect();
        verification.obstacles = repair.obstacles.iter().map(ToString::to_string).collect();
        Ok(repair.obstacles.is_empty().then_some(repair))
    }

    /// Records what `plan` changes, traced to the user's files. This replaces the result of an earlier plan.
    pub(crate) fn compare(&mut self, plan: Plan) {
        plan.collect_secrets(&mut self.secrets);
        let comparer = Comparer {
            secrets: &self.secrets,
            tracer: &Tracer::new(self.configuration, &self.migration, &self.here),
            folder: &self.entered.to_string_lossy(),
            restore: &|text| self.mirror.restore(text),
        };
        self.verification.comparison = Some(comparer.compare(plan));
    }
}

/// Gives each `--var` the name that its variable has after the migration, and a note for each new name.
fn rename_variables(vars: &mut [(String, String)], copy: &Path) -> Vec<String> {
    let migrated = threads::on_deep_stacks(|| Configuration::read(copy, &[]));
    let declared: Vec<&str> = migrated.root().variables.keys().copied().collect();
    let rename = |(name, _): &mut (String, String)| {
        let new = declared.iter().find(|new| !declared.contains(&&**name) && names::may_become(name, new))?;
        let old = std::mem::replace(name, (*new).to_owned());
        Some(format!("`--var {old}` was passed on as `{new}`, its new name; rename it wherever you set it"))
    };
    vars.iter_mut().filter_map(rename).collect()
}

fn copy(
    request: &Request,
    configuration: &Configuration,
    entered: &Path,
    mirror: &mut Mirror,
) -> Result<(), Error> {
    let root = configuration.folder();
    mirror.withheld = [".terraform", STATE, WORKSPACES].map(|name| root.join(name)).to_vec();
    mirror.add(entered)?;
    if let Some(given) = &request.options.vendor {
        // The migration may point a call at a copy that an earlier run made.
        let working_folder = paths::real(Path::new("."))?;
        mirror.add_if_small(&vendor::locate(given, &working_folder, git::enclosing_repository(root)))?;
    }
    if let Some(unit) = configuration.unit() {
        terragrunt::copy(unit, configuration, mirror)?;
    }
    for module in configuration.modules() {
        // Copy the source as it is written, so that the links on the way to the module are copied too.
        let local_calls = module.calls.values().filter(|call| module.callee(call).is_some());
        for source in local_calls.filter_map(|call| call.literal("source")) {
            mirror.add(&module.folder.path.join(source))?;
        }
    }
    for path in request.options.var_files.iter().chain(&request.includes) {
        paths::real(path)?;
        mirror.add(&paths::absolute(path)?)?;
    }
    let values = request.options.vars.iter().map(|(_, value)| &**value);
    let values = values.chain(request.environment.variables().map(|(_, value)| value));
    named_paths::find(configuration, values).iter().try_for_each(|path| mirror.add_if_small(path))
}

/// The secrets that are known before there is a plan. Terraform could quote them in an error.
fn given_secrets(request: &Request, configuration: &Configuration) -> Secrets {
    let mut secrets = Secrets::default();
    let items = configuration.documents().flat_map(|it| it.nodes()).filter_map(|node| node.as_item());
    let written = items.filter_map(|item| match item.parent().filter(|it| it.name() == "variable") {
        Some(variable) if item.name() == "default" => Some((variable.label(0), item.value.literal()?)),
        _ => Some((item.name(), item.value.literal()?)),
    });
    let given = request.options.vars.iter().map(|(name, value)| (&**name, &**value));
    let all = written.chain(given).chain(request.environment.variables());
    all.for_each(|(name, value)| secrets.add_named(name, value));
    secrets
}
