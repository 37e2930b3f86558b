//! Finds the root modules whose state must be upgraded along with their code.

use std::collections::BTreeSet;
use std::path::Path;

use super::apply::Run;
use crate::analysis::{Disk, ModuleId};
use crate::migration::Root;
use crate::system::git;

/// The migrated roots of one estate.
pub(super) fn of(run: &Run<'_>) -> Vec<Root> {
    let cx = run.context();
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
        module.is_root() && (module.was_legacy() && changed(module) || affected.contains(&module.id))
    });
    let new_root = |module| {
        let states_read = cx.states_read(module);
        let unmatched = states_read.iter().filter(|read| !cx.estate.remote_states.has_writer(read));
        Root {
            path: run.settings.scope.display(&module.folder.path),
            needs_repair: affected.contains(&module.id),
            reads: Vec::new(),
            repository: git::enclosing_repository(&module.folder.path).map(Path::to_owned),
            own_states: cx.own_states(module),
            unmatched_reads: unmatched.cloned().collect(),
            states_read,
        }
    };
    roots.map(new_root).collect()
}
