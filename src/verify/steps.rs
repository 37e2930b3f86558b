//! The steps of a verification, in order.

use std::path::{Path, PathBuf};

use super::commands::Commands;
use super::compare::Comparer;
use super::configuration::Configuration;
use super::mirror::Mirror;
use super::paths::{self, WorkingFolder};
use super::state_file::{self, FoundState};
use super::trace::Tracer;
use super::{Error, Request, Verification, migrated, named_paths};
use crate::runner::Runner;
use crate::runner::secrets::Secrets;
use crate::state::locate::{STATE, WORKSPACES};
use crate::state::{self, Assumption, ProcessInputs, Repair, State};
use crate::system::{git, threads};
use crate::terraform::names;
use crate::{Level, Options};

pub(super) fn run(
    request: &Request,
    mirror: &mut Mirror,
    verification: &mut Verification,
    progress: &dyn Fn(&str),
) -> Result<(), Error> {
    let here = WorkingFolder::read()?;
    let root = paths::real(&request.folder)?;
    let configuration = threads::on_deep_stacks(|| Configuration::read(&root, &request.options.var_files));
    if configuration.root().documents.is_empty() {
        return Err(Error::NoRootModule(request.folder.clone()));
    }
    let stored = state_file::find(&configuration.root(), request.state.as_deref(), &request.environment)?;
    verification.state =
        stored.state.as_ref().map(|(path, _)| request.state.clone().unwrap_or(here.show(path)));
    verification.workspace = Some(stored.workspace.clone());
    verification.notes = notes(request, &stored);

    progress("Copying the configuration");
    let entered = paths::as_entered(&request.folder, &root);
    copy(request, &configuration, &entered, mirror)?;
    verification.notes.extend(mirror.left_out.iter().map(|(path, reason)| {
        format!(
            "`{}` was not copied ({reason}); if the plan needs files from it, name them with --include",
            here.show(path).display()
        )
    }));
    let mut secrets = given_secrets(request, &configuration);
    let runner = Runner {
        scratch: mirror.top(),
        restore_paths: &|text| mirror.restore(text),
        folder: mirror.copy_of(&entered),
        tree: git::enclosing_repository(&root).unwrap_or(&root),
        workspace: &stored.workspace,
        environment: &request.environment,
        secrets: &secrets,
    };
    let program = runner.find(request.program.as_deref(), request.options.target)?;
    verification.program = Some(program.title.clone());

    progress("Migrating the copy");
    let options = Options { target: program.target, ..request.options.clone() };
    let migrated = migrated::migrate(&configuration, &options, mirror, &here)?;
    let migration = &migrated.migration;
    verification.migrated_files = migration.changes.len();
    verification.migrated_paths = migrated.paths;
    let findings = migration.findings.iter().filter(|it| it.level == Level::Manual || it.headline);
    verification.findings = findings.cloned().collect();
    verification.notes.extend(migration.notes.iter().map(|note| note.message.clone()));

    let mut options = Options { var_files: migrated.var_files, ..options };
    verification.notes.extend(rename_variables(&mut options.vars, &runner.folder));
    let commands = Commands { runner, mirror, program, request, options, progress };
    let Some((path, bytes)) = &stored.state else { return commands.validate() };

    progress("Repairing the copied state");
    let repair = repair(path, bytes, &commands, &here)?;
    verification.notes.extend(repair.notes);
    verification
        .notes
        .extend(repair.assumptions.iter().map(|value| format!("the state repair used {value}")));
    verification.repairs = repair.changes.iter().map(ToString::to_string).collect();
    verification.obstacles = repair.obstacles.iter().map(ToString::to_string).collect();
    if !verification.obstacles.is_empty() {
        return Ok(());
    }
    let state = commands.start()?;
    commands.load(&state, repair.bytes.as_ref().unwrap_or(bytes), &repair.providers)?;
    // A data source may read the state of another workspace. Those states are copied only now, because `init`
    // would offer to migrate them.
    for (path, bytes) in state_file::in_root(&root) {
        mirror.write(&path, Some(&bytes))?;
    }
    let plan = commands.plan(&state)?;

    plan.collect_secrets(&mut secrets);
    let tracer = Tracer::new(&configuration, migration, &here);
    let folder = &entered.to_string_lossy();
    let comparer =
        Comparer { secrets: &secrets, tracer: &tracer, folder, restore: &|text| mirror.restore(text) };
    verification.comparison = Some(comparer.compare(plan));
    Ok(())
}

fn repair(path: &Path, bytes: &[u8], commands: &Commands<'_>, here: &WorkingFolder) -> Result<Repair, Error> {
    let Runner { folder, workspace, environment, .. } = &commands.runner;
    let state =
        State::parse(bytes).map_err(|cause| Error::MalformedState { path: path.to_owned(), cause })?;
    // The repair reads the copy, but messages must name the user's own files.
    let show_original = |path: &mut PathBuf| {
        let original = commands.mirror.restore(&here.locate(path).to_string_lossy());
        *path = here.show(Path::new(&original));
    };
    let configuration = state::Configuration::read(folder, &commands.options).map_err(|mut error| {
        if let Some(path) = error.path_mut() {
            show_original(path);
        }
        error
    })?;
    let inputs =
        ProcessInputs { workspace: Some((*workspace).to_owned()), ..ProcessInputs::new(environment) };
    let mut repair = configuration.repair(&state, &inputs);
    for assumption in &mut repair.assumptions {
        if let Assumption::VariableFile { path, .. } = assumption {
            show_original(path);
        }
    }
    Ok(repair)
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

fn notes(request: &Request, stored: &FoundState) -> Vec<String> {
    let mut notes = Vec::new();
    match (&stored.backend, &stored.state) {
        (Some(backend), None) => notes.push(format!(
            "the state is in the `{backend}` backend, which is never read; fetch it with `terraform state pull`, \
             using the Terraform that you run today, and pass it with --state"
        )),
        (Some(backend), Some(_)) if request.state.is_none() => notes.push(format!(
            "the state file may be out of date, since the configuration keeps its state in the `{backend}` \
             backend; pass a fresh one with --state"
        )),
        _ => {}
    }
    if !stored.others.is_empty() {
        let names = stored.others.join("`, `");
        notes.push(format!("other workspaces were not checked (`{names}`); pick one with `TF_WORKSPACE`"));
    }
    let dropped = request.environment.dropped_arguments();
    notes
        .extend(dropped.map(|name| format!("`{name}` was ignored; pass variables with --var or --var-file")));
    notes
}

fn copy(
    request: &Request,
    configuration: &Configuration,
    entered: &Path,
    mirror: &mut Mirror,
) -> Result<(), Error> {
    let root = &configuration.root().folder.path;
    mirror.withheld = [".terraform", STATE, WORKSPACES].map(|name| root.join(name)).to_vec();
    mirror.add(entered)?;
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
