//! Orders roots by the states that they read.

use std::collections::BTreeSet;

use super::Root;
use crate::system::paths::compare;
use crate::terraform::state_index::StateIndex;

/// Puts each root before those that read its state, and otherwise in order of path. Roots that read
/// each other come before those that only read them.
pub(super) fn in_order(mut roots: Vec<Root>) -> Vec<Root> {
    roots.sort_by(|left, right| compare(&left.path, &right.path));
    let index = index_of(&roots);
    let paths: Vec<_> = roots.iter().map(|root| root.path.clone()).collect();
    let mut sources = Vec::new();
    for (reader, root) in roots.iter_mut().enumerate() {
        let writers = root.states_read.iter().flat_map(|read| index.writers(read));
        let writers = writers.chain(
            root.dependencies.iter().filter_map(|path| paths.binary_search_by(|it| compare(it, path)).ok()),
        );
        sources.push(writers.filter(|writer| *writer != reader).collect::<BTreeSet<_>>());
        root.unmatched_reads.retain(|read| index.writers(read).is_empty());
    }
    let mut readers = vec![Vec::new(); roots.len()];
    for (reader, sources) in sources.iter().enumerate() {
        sources.iter().for_each(|source| readers[*source].push(reader));
        let found = sources.iter().map(|source| roots[*source].path.clone());
        let all: BTreeSet<_> = found.chain(roots[reader].reads.clone()).collect();
        roots[reader].reads = all.into_iter().collect();
    }

    let mut awaited: Vec<usize> = sources.iter().map(BTreeSet::len).collect();
    let (mut ready, mut waiting): (BTreeSet<_>, BTreeSet<_>) =
        (0..roots.len()).partition(|at| awaited[*at] == 0);
    let mut order = Vec::new();
    while !ready.is_empty() || !waiting.is_empty() {
        let wave =
            if ready.is_empty() { [in_cycle(&waiting, &sources)].into() } else { std::mem::take(&mut ready) };
        for root in wave {
            waiting.remove(&root);
            order.push(root);
            for &reader in &readers[root] {
                awaited[reader] -= 1;
                if awaited[reader] == 0 && waiting.remove(&reader) {
                    ready.insert(reader);
                }
            }
        }
    }
    let mut roots: Vec<_> = roots.into_iter().map(Some).collect();
    order.into_iter().filter_map(|at| roots[at].take()).collect()
}

/// Finds a root on a dependency cycle. Following the sources of any waiting root leads to one.
fn in_cycle(waiting: &BTreeSet<usize>, sources: &[BTreeSet<usize>]) -> usize {
    let mut seen = BTreeSet::new();
    let mut at = waiting.first().copied().unwrap_or_default();
    while seen.insert(at) {
        at = sources[at].iter().copied().find(|source| waiting.contains(source)).unwrap_or(at);
    }
    at
}

/// The states of `roots`, which are numbered in order.
pub(crate) fn index_of<'r>(roots: impl IntoIterator<Item = &'r Root>) -> StateIndex {
    let mut index = StateIndex::default();
    for (at, root) in roots.into_iter().enumerate() {
        root.own_states.iter().for_each(|state| index.add(at, state));
    }
    index
}
