//! Matches remote states to the roots that write them. The order of the roots and the values that pass
//! between them both come from this match.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::state_location::{ANYTHING, StateLocation};

/// One `terraform_remote_state` block, as far as the code shows which state it reads.
#[derive(Clone, Debug, Default)]
pub(crate) struct StateRead {
    /// The block's address within its module.
    pub(crate) address: String,
    pub(crate) backend: Option<String>,
    /// The states that it may read. There are none if the code does not show enough of the state's name.
    pub(crate) locations: Vec<StateLocation>,
}

/// The states of some roots. The caller numbers the roots.
#[derive(Debug, Default)]
pub(crate) struct StateIndex {
    by_name: FxHashMap<String, Vec<(usize, StateLocation)>>,
}

impl StateIndex {
    pub(crate) fn add(&mut self, root: usize, state: &StateLocation) {
        self.by_name.entry(state.name.clone()).or_default().push((root, state.clone()));
    }

    /// The roots whose state `read` may read.
    pub(crate) fn writers(&self, read: &StateRead) -> BTreeSet<usize> {
        let mut writers = BTreeSet::new();
        for location in &read.locations {
            let candidates: Vec<_> = match location.exact_name() {
                Some(name) => self.by_name.get(name).into_iter().flatten().collect(),
                None => {
                    // Comparing the ends first rules out most names cheaply.
                    let ending = location.name.rsplit(ANYTHING).next().unwrap_or_default();
                    let likely = self.by_name.iter().filter(|(name, _)| name.ends_with(ending));
                    likely.flat_map(|(_, states)| states).collect()
                }
            };
            let matches = candidates.into_iter().filter(|(_, state)| location.may_be(state));
            writers.extend(matches.map(|(root, _)| *root));
        }
        writers
    }
}
