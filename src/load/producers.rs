//! Evaluates the outputs that other roots read through `terraform_remote_state`, before any root is migrated.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::listing::Listing;
use super::remote_reads::Read;
use super::{Group, Scope, assemble};
use crate::Options;
use crate::analysis::Context;
use crate::analysis::remote_states::{LegacyReader, OutputsRead, Producer, RemoteStates};
use crate::schema::Schemas;
use crate::terraform::state_index::StateRead;

/// A value crosses one more state in each round. Only roots that feed each other can need this many.
const MAX_ROUNDS: usize = 24;

/// The producers and the unmigrated readers of one group, with the modules that they call.
#[derive(Default)]
struct Survey {
    group: Group,
    producers: Vec<Producer>,
    /// The states that the producers' outputs depend on.
    consulted: Vec<StateRead>,
    legacy_readers: Vec<LegacyReader>,
    is_stale: bool,
}

/// `groups` must include those outside the given paths, since a root there can read or write a state too.
pub(super) fn survey(groups: &[Group], scope: &Scope, options: &Options, schemas: &Schemas) -> RemoteStates {
    let (read, needed) = outputs_read(groups);
    let mut states = RemoteStates::new(Arc::new(read), Vec::new());
    if needed.is_empty() {
        return states;
    }
    let mut surveys: Vec<Survey> =
        groups.par_iter().filter_map(|group| Survey::new(group, &needed, scope)).collect();
    for _ in 0..MAX_ROUNDS {
        let before = Arc::new(states);
        let stale = surveys.par_iter_mut().filter(|survey| survey.is_stale);
        stale.for_each(|survey| survey.evaluate(&before, scope, options, schemas));
        let producers = surveys.iter().flat_map(|survey| survey.producers.iter().cloned());
        states = RemoteStates::new(before.read.clone(), producers.collect());
        for survey in &mut surveys {
            let has_changed = |read: &StateRead| before.producers_of(read) != states.producers_of(read);
            survey.is_stale = survey.consulted.iter().any(has_changed);
        }
        if !surveys.iter().any(|survey| survey.is_stale) {
            break;
        }
    }
    surveys.iter().flat_map(|survey| &survey.legacy_readers).for_each(|it| states.add_legacy_reader(it));
    states
}

/// The outputs that are read, and the names of those whose values the migration of 0.11 code may need.
fn outputs_read(groups: &[Group]) -> (OutputsRead, FxHashSet<&str>) {
    let listings = groups.par_iter().flat_map(|group| &group.listings);
    let reads: Vec<Read<'_>> = listings.flat_map_iter(Listing::remote_reads).collect();
    let mut outputs = OutputsRead::default();
    let mut needed = FxHashSet::default();
    for read in reads {
        match read {
            Read::All => outputs.all = true,
            Read::Modern(name) => drop(outputs.names.insert(name.to_owned())),
            Read::Legacy(name) => {
                outputs.names.insert(name.to_owned());
                needed.insert(name);
            }
        }
    }
    (outputs, needed)
}

impl Survey {
    /// `None` if no root in `group` has a `needed` output, and none may go on reading states with 0.11.
    fn new(group: &Group, needed: &FxHashSet<&str>, scope: &Scope) -> Option<Self> {
        let by_path: FxHashMap<&Path, &Listing> = group.listings.iter().map(|it| (&*it.path, it)).collect();
        let called: FxHashSet<&Path> = group.listings.iter().flat_map(Listing::called_folders).collect();
        let is_left_behind = |listing: &Listing| !scope.holds_folder(&listing.path);
        let mut reads = group.listings.iter().filter(|it| is_left_behind(it)).flat_map(Listing::remote_reads);
        let has_legacy_reader = reads.any(|read| matches!(read, Read::Legacy(_)));
        let is_wanted = |listing: &&Listing| {
            has_legacy_reader && is_left_behind(listing)
                || listing.may_have_output(|name| needed.contains(name))
        };
        let roots = group.listings.iter().filter(|listing| !called.contains(&*listing.path));
        let mut pending: Vec<&Listing> = roots.filter(is_wanted).collect();
        let mut kept: FxHashSet<&Path> = pending.iter().map(|listing| &*listing.path).collect();
        while let Some(listing) = pending.pop() {
            let new = listing.called_folders().filter(|folder| kept.insert(folder));
            pending.extend(new.filter_map(|folder| by_path.get(folder)));
        }
        if kept.is_empty() {
            return None;
        }
        let listings = group.listings.iter().filter(|it| kept.contains(&*it.path)).cloned().collect();
        let group = Group { listings, given_variables: group.given_variables.clone(), ..Group::default() };
        Some(Self { group, is_stale: true, ..Self::default() })
    }

    /// Parses the group anew, so that the trees of all producers are never in memory together.
    fn evaluate(&mut self, states: &Arc<RemoteStates>, scope: &Scope, options: &Options, schemas: &Schemas) {
        let mut estate = assemble(&self.group, scope, options, schemas, &[]).estate;
        estate.remote_states = states.clone();
        let cx = Context::new(&estate, options, schemas, scope);
        let roots = cx.all_modules().iter().filter(|module| module.may_have_state());
        self.producers =
            roots.clone().filter(|root| !root.outputs.is_empty()).map(|it| cx.producer(it)).collect();
        self.consulted = cx.states_consulted();
        let left_behind = roots.filter(|root| root.was_legacy() && !root.folder.writable);
        self.legacy_readers = left_behind
            .map(|root| LegacyReader { path: root.folder.path.clone(), reads: cx.states_read(root) })
            .collect();
    }
}
