//! Plans one state on a copy, against copies of the states that it reads. No backend is written or locked.

use std::collections::BTreeMap;
use std::path::Path;

use super::outputs::Outputs;
use super::snapshot::Snapshot;
use super::survey::State;
use super::{Error, Run, redirect};
use crate::system::threads;
use crate::terraform::names;
use crate::verify::{self, Commands, Configuration, Sandbox, Verdict, Verification};

/// What the readers of a state will see.
#[derive(Clone)]
pub(super) struct Views {
    /// The hand-over keeps the outputs as 0.11 stored them.
    pub(super) handed_over: Outputs,
    /// The first refresh or apply works them out anew, with types.
    pub(super) refreshed: Outputs,
}

impl Views {
    /// For a state that was not planned.
    pub(super) fn stored_in(state: &State<'_>) -> Self {
        let outputs = Outputs::stored_in(state.content());
        Self { handed_over: outputs.clone(), refreshed: outputs }
    }
}

/// A state whose plan is empty.
pub(super) struct Proof {
    /// The very state that was planned, in the format of 1.x.
    pub(super) converted: Snapshot,
    /// The repaired 0.11 state, if it must be pushed first because 1.x cannot read the stored one.
    pub(super) bridge: Option<Snapshot>,
    /// `converted` after a refresh, if the plan had one. An undo compares with it.
    pub(super) refreshed: Option<Snapshot>,
    /// Whether the state must be pushed. One that is on 1.x may need no repair.
    pub(super) is_changed: bool,
    pub(super) views: Views,
}

/// Plans `states[index]`. `sources` has the views of each state that it reads, by index. Returns `None` if
/// `verification` shows changes or manual work.
pub(super) fn rehearse(
    run: &Run<'_>,
    states: &[State<'_>],
    index: usize,
    sources: &BTreeMap<usize, Views>,
    verification: &mut Verification,
) -> Result<Option<Proof>, Error> {
    let state = &states[index];
    let stack = state.stack();
    let mut options = run.options.clone();
    stack.workspaces.state(&state.workspace).add_variables_to(&mut options);
    let mut terragrunt = None;
    let configuration = if stack.unit.is_some() {
        terragrunt = Some(run.tools.runner().find_terragrunt(run.request.programs.terragrunt.as_deref())?);
        Configuration::read_unit(&stack.root, &options)?
    } else {
        threads::on_deep_stacks(|| Configuration::read(&stack.root, &options.var_files))
    };
    // 0.11 ignores a variable that the root does not declare, and 1.x stops.
    let root = configuration.root();
    options.vars.retain(|(given, _)| {
        root.variables.keys().any(|name| given == name || names::may_become(given, name))
    });
    let request = verify::Request {
        folder: stack.name.root.clone(),
        terragrunt,
        plugin_dirs: run.request.programs.plugin_dirs.clone(),
        includes: run.request.programs.includes.clone(),
        refresh: run.request.programs.refresh,
        options,
        environment: run.tools.environment.clone(),
        ..verify::Request::default()
    };

    Sandbox::with(&request, &configuration, &state.workspace, verification, |sandbox| {
        sandbox.migrate(&run.estate.migration, run.program.target)?;
        let is_migrated = sandbox.verification.migrated_files == 0 && stack.written == stack.migrated;
        if run.request.write && state.is_pending() && !is_migrated {
            return Err(Error::NotMigrated);
        }
        let stored = &state.content().bytes;
        let Some(repair) = sandbox.repair(Path::new("the state"), stored)? else { return Ok(None) };
        let commands = Commands { program: run.program, progress: &|_| {} };
        let converted = Snapshot::parse(commands.convert(sandbox, stored, &repair)?)?;
        let is_changed = state.is_legacy() || repair.bytes.is_some();
        let mut bridge = None;
        let legacy_bytes = if repair.is_upgrade { repair.legacy_bytes } else { repair.bytes };
        if let Some(repaired) =
            legacy_bytes.filter(|_| run.request.write && state.store.is_remote() && state.is_legacy())
            && !commands.can_read(sandbox, stored)?
        {
            bridge = Some(Snapshot::parse(repaired)?);
        }

        let file = commands.load(sandbox, &converted.bytes)?;
        redirect::install(sandbox, &state.reads, run.program.target)?;
        let mut plan_against = |view: fn(&Views) -> &Outputs| -> Result<Option<Outputs>, Error> {
            for (index, views) in sources {
                redirect::supply(sandbox, *index, &states[*index], view(views))?;
            }
            let plan = commands.plan(sandbox, &file)?;
            let outputs = Outputs::new(plan.outputs().clone());
            sandbox.compare(plan);
            Ok((sandbox.verification.verdict() == Verdict::Unchanged).then_some(outputs))
        };
        let Some(mut refreshed) = plan_against(|views| &views.handed_over)? else { return Ok(None) };
        if sources.values().any(|views| views.handed_over != views.refreshed) {
            let Some(outputs) = plan_against(|views| &views.refreshed)? else {
                sandbox.verification.notes.push(CHANGES_AFTER_REFRESH.to_owned());
                return Ok(None);
            };
            refreshed = outputs;
        }
        let views = Views { handed_over: Outputs::stored_in(&converted), refreshed };
        let refreshed = Commands::refreshed_state(sandbox).and_then(|bytes| Snapshot::parse(bytes).ok());
        Ok(Some(Proof { converted, bridge, refreshed, is_changed, views }))
    })
}

const CHANGES_AFTER_REFRESH: &str = "the plan is empty at first. These changes appear once 1.x has refreshed a \
                                     state that this one reads, which gives types to its outputs";
