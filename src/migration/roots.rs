//! Orders roots by the states that they read.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Root;

/// Puts each root before those that read its state, and otherwise in order of path. Roots that read
/// each other come before those that only read them.
pub(super) fn in_order(mut roots: Vec<Root>) -> Vec<Root> {
    roots.sort_by(|left, right| left.path.cmp(&right.path));
    let sources = sources(&roots);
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

/// For each root, the others whose state it reads.
fn sources(roots: &[Root]) -> Vec<BTreeSet<usize>> {
    let stored: Vec<_> =
        roots.iter().enumerate().filter_map(|(at, root)| Some((at, root.own_state.as_ref()?))).collect();
    let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
    stored.iter().for_each(|state| by_name.entry(state.1.exact_name()).or_default().push(*state));
    let of_root = |(reader, root): (usize, &Root)| {
        let mut found = BTreeSet::new();
        for read in &root.states_read {
            let candidates =
                if read.exact_name().is_some() { by_name.get(&read.exact_name()) } else { Some(&stored) };
            found.extend(
                candidates.into_iter().flatten().filter(|(_, state)| read.may_be(state)).map(|(at, _)| *at),
            );
        }
        found.remove(&reader);
        found
    };
    roots.iter().enumerate().map(of_root).collect()
}
