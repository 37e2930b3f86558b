//! Finds the root modules whose state must be upgraded along with their code.

use std::collections::BTreeSet;
use std::path::Path;

use super::apply::Run;
use crate::analysis::{Context, Disk, ModuleId};
use crate::migration::Root;

/// The migrated roots of one estate.
pub(super) fn of(run: &Run<'_>, cx: &Context<'_>) -> Vec<Root> {
    let mut affected: BTreeSet<ModuleId> = BTreeSet::new();
    let mut pending: Vec<ModuleId> = run.state_changes.iter().copied().collect();
    while let Some(id) = pending.pop() {
        if affected.insert(id) {
            pending.extend(cx.module(id).callers.iter().map(|(caller, _)| *caller));
        }
    }
    let changed = |module: &&crate::analysis::Module<'_>| {
        module.documents.iter().any(|document| !document.history.is_empty())
    };
    let roots = cx.modules().filter(|module| {
        module.is_root()
            && !module.folder.is_run_by_unit
            && (module.was_legacy() && changed(module) || affected.contains(&module.id))
    });
    let new_root = |module| {
        let states_read = cx.states_read(module);
        let unmatched = states_read.iter().filter(|read| !cx.estate.remote_states.has_writer(read));
        Root {
            path: run.settings.scope.display(&module.folder.path),
            needs_repair: affected.contains(&module.id),
            repository: run.settings.scope.repository_of(&module.folder.path).map(Path::to_owned),
            own_states: cx.own_states(module),
            unmatched_reads: unmatched.cloned().collect(),
            states_read,
            ..Root::default()
        }
    };
    let mut roots: Vec<Root> = roots.map(new_root).collect();
    for unit in &cx.estate.units {
        let settings = cx.settings(unit);
        let module = unit.module.map(|module| cx.module(module));
        let is_changed = |module: &crate::analysis::Module<'_>| {
            module.was_legacy() && changed(&module) || affected.contains(&module.id)
        };
        if settings.is_skipped() || settings.own.new_path.is_none() && !module.is_some_and(is_changed) {
            continue;
        }
        let shown = |path: &std::path::PathBuf| run.settings.scope.display(path);
        let of_module = module.map(new_root).unwrap_or_default();
        roots.push(Root {
            path: shown(&unit.folder),
            is_unit: true,
            repository: run.settings.scope.repository_of(&unit.folder).map(Path::to_owned),
            dependencies: settings.dependencies().iter().map(shown).collect(),
            own_states: settings.state().map_or(of_module.own_states.clone(), |state| vec![state]),
            ..of_module
        });
    }
    roots
}
