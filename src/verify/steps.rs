//! The steps of a verification, in order.

use super::paths::{self, WorkingFolder};
use super::state_file::{self, FoundState};
use super::{Commands, Configuration, Error, Request, Sandbox, Verification, migrated};
use crate::config::Config;
use crate::system::threads;
use crate::terraform::names;
use crate::{Migration, Options};

pub(super) fn run(
    request: &Request,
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

    let for_plan = with_configured_variables(request, &configuration, &stored.workspace)?;
    let configuration = if for_plan.options.var_files == request.options.var_files {
        configuration
    } else {
        threads::on_deep_stacks(|| Configuration::read(&root, &for_plan.options.var_files))
    };

    progress("Copying the configuration");
    Sandbox::with(&for_plan, &configuration, &stored.workspace, verification, |sandbox| {
        let program = sandbox.find_program()?;
        sandbox.verification.program = Some(program.title.clone());

        progress("Migrating the copy");
        let options = Options { target: program.target, ..request.options.clone() };
        let paths = migrated::scope(&root, &configuration.paths(), &here);
        sandbox.migrate(&Migration::plan(&paths, &options)?, program.target)?;
        sandbox.verification.migrated_paths = paths;

        let commands = Commands { program: &program, progress };
        let Some((path, bytes)) = &stored.state else { return commands.validate(sandbox) };
        progress("Repairing the copied state");
        let Some(repair) = sandbox.repair(path, bytes)? else { return Ok(()) };
        let state = commands.load(sandbox, &commands.convert(sandbox, bytes, &repair)?)?;
        let plan = commands.plan(sandbox, &state)?;
        sandbox.compare(plan);
        Ok(())
    })
}

/// `request`, with the variables that `tflift.toml` has for the root's state in `workspace`.
fn with_configured_variables(
    request: &Request,
    configuration: &Configuration,
    workspace: &str,
) -> Result<Request, Error> {
    let root = configuration.root();
    let config = Config::of(&root.folder.path)?;
    let mut request = request.clone();
    if let Some(state) = config.only_state(&root.folder.path, Some(workspace)) {
        state.add_variables_to(&mut request.options);
    }
    // The file's values are meant for several roots, and 1.x stops at one that this root does not declare.
    request.options.vars.retain(|(given, _)| {
        !config.sets_variable(given)
            || root.variables.keys().any(|name| given == name || names::may_become(given, name))
    });
    Ok(request)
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
