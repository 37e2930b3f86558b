//! Tells whether a state that is on 1.x already must still be fitted to today's providers.

use super::Run;
use super::survey::State;
use crate::Providers;
use crate::state::{self, Configuration, ProcessInputs};
use crate::system::threads;

/// Whether the state's content is worth pulling to decide [`is_needed`].
pub(super) fn may_be_needed(run: &Run<'_>, state: &State<'_>) -> bool {
    awaits_migration(run, state) || upgraded_code(run, state).is_some()
}

pub(super) fn is_needed(run: &Run<'_>, state: &State<'_>) -> bool {
    let is_changed_by_repair = || {
        let stored = state::State::parse(&state.whole.as_ref()?.bytes).ok()?;
        let workspace = Some(state.workspace.clone());
        let inputs = ProcessInputs { workspace, ..ProcessInputs::new(&run.tools.environment) };
        let repair = upgraded_code(run, state)?.repair(&stored, &inputs);
        Some(repair.is_upgrade || !repair.obstacles.is_empty())
    };
    state.is_on_1_x() && (awaits_migration(run, state) || is_changed_by_repair() == Some(true))
}

/// Whether this run's `--providers latest` would change the code, which is not written yet.
fn awaits_migration(run: &Run<'_>, state: &State<'_>) -> bool {
    let mut roots = run.estate.migration.roots.iter().filter(|root| root.needs_repair);
    run.options.providers == Providers::Latest
        && roots.any(|root| run.here.locate(&root.path) == state.stack().root)
}

/// The state's code as it is on disk, if that requires today's providers.
fn upgraded_code(run: &Run<'_>, state: &State<'_>) -> Option<Configuration> {
    let mut options = run.options.clone();
    state.stack().workspaces.state(&state.workspace).add_variables_to(&mut options);
    threads::on_deep_stacks(|| {
        Configuration::read(&state.stack().root, &options).ok().filter(Configuration::requires_latest)
    })
}
