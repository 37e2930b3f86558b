//! Pulls the selected states and the states that they read, and finds out who reads whom.

use super::outcome::{Name, Row, Status};
use super::reads::{self, Read};
use super::snapshot::Snapshot;
use super::stacks::Stack;
use super::store::Store;
use super::{Action, Error, Run, schedule, upgrade};
use crate::state::locate::DEFAULT_WORKSPACE;
use crate::terraform::state_location::ANYTHING;

/// A state that was pulled.
pub(super) struct State<'a> {
    pub(super) store: &'a Store<'a>,
    pub(super) workspace: String,
    pub(super) name: Name,
    pub(super) is_selected: bool,
    /// The state as 0.11 sees it.
    pub(super) pulled: Snapshot,
    /// The whole content of a state that 1.x has written. It is pulled only if it may be needed.
    pub(super) whole: Option<Snapshot>,
    /// Whether 1.x has written the state, but with older providers than the code requires.
    needs_upgrade: bool,
    pub(super) reads: Vec<Read>,
    /// The index of each state whose Terragrunt unit this one lists in `dependencies`.
    dependencies: Vec<usize>,
    /// A state that this one reads, and that could not be pulled.
    pub(super) missing_source: Option<Name>,
}

pub(super) struct Survey<'a> {
    pub(super) states: Vec<State<'a>>,
    /// A row for each state or stack that could not be pulled, or has nothing to move.
    pub(super) rows: Vec<(&'a Stack, Row)>,
    /// The workspaces that the backend of each opened stack lists.
    listed: Vec<(&'a Stack, Vec<String>)>,
}

impl State<'_> {
    pub(super) fn stack(&self) -> &Stack {
        self.store.stack
    }

    pub(super) fn is_legacy(&self) -> bool {
        self.pulled.is_legacy()
    }

    pub(super) fn is_on_1_x(&self) -> bool {
        self.pulled.writer().is_some_and(|version| version.0 >= 1)
    }

    /// Whether the state still has to be handed over.
    pub(super) fn is_pending(&self) -> bool {
        self.is_legacy() || self.needs_upgrade
    }

    /// All that is known of the state's content.
    pub(super) fn content(&self) -> &Snapshot {
        self.whole.as_ref().unwrap_or(&self.pulled)
    }

    /// The index of each state that this one reads or depends on.
    pub(super) fn sources(&self) -> Vec<usize> {
        let mut sources: Vec<usize> = self.reads.iter().filter_map(|read| read.source).collect();
        sources.extend(&self.dependencies);
        sources.sort_unstable();
        sources.dedup();
        sources
    }
}

pub(super) fn survey<'a>(run: &Run<'_>, stores: &'a [Store<'a>]) -> Survey<'a> {
    let mut survey = Survey { states: Vec::new(), rows: Vec::new(), listed: Vec::new() };
    let is_selected =
        |store: &&Store<'_>| run.estate.selection.includes(&store.stack.root, &store.stack.name);
    let (mut wave, mut unopened): (Vec<_>, Vec<_>) = stores.iter().partition(is_selected);
    while !wave.is_empty() {
        survey.pull(run, &wave);
        if run.request.action == Action::Undo {
            survey.pull_whole();
            break;
        }
        if survey.states.iter().any(|state| state.is_legacy() || upgrade::may_be_needed(run, state)) {
            survey.pull_whole();
        }
        for state in survey.states.iter_mut().filter(|state| !state.is_legacy()) {
            state.needs_upgrade = upgrade::is_needed(run, state);
        }
        let is_read = |store: &&Store<'_>| survey.states.iter().any(|state| may_read(state, store.stack));
        (wave, unopened) = unopened.into_iter().partition(is_read);
    }
    survey.link();
    survey
}

impl<'a> Survey<'a> {
    fn pull(&mut self, run: &Run<'_>, stores: &[&'a Store<'a>]) {
        let mut wanted = Vec::new();
        for (store, listed) in stores.iter().zip(schedule::each(stores, |store| store.workspaces())) {
            let stack = store.stack;
            match listed {
                Ok(listed) => {
                    let is_meant =
                        |name: &&String| stack.workspaces.only.as_ref().is_none_or(|only| only == *name);
                    wanted.extend(listed.iter().filter(is_meant).map(|name| (*store, name.clone())));
                    self.listed.push((stack, listed));
                }
                Err(error) => self.rows.push((stack, Row::failed(stack.name.clone(), error))),
            }
        }
        let name = |store: &Store<'_>, workspace: &str| Name {
            workspace: Some(workspace.to_owned()),
            ..store.stack.name.clone()
        };
        let counter = run.counter("Read", wanted.len());
        let pulled = schedule::each(&wanted, |(store, workspace)| {
            let result = store.pull(workspace);
            counter.count(&name(store, workspace));
            result
        });
        for ((store, workspace), result) in wanted.into_iter().zip(pulled) {
            let name = name(store, &workspace);
            match result {
                Ok(Some(pulled)) if !pulled.is_blank() => self.states.push(State {
                    is_selected: run.estate.selection.includes(&store.stack.root, &name),
                    reads: reads::recorded_in(&pulled),
                    store,
                    workspace,
                    name,
                    pulled,
                    whole: None,
                    needs_upgrade: false,
                    dependencies: Vec::new(),
                    missing_source: None,
                }),
                Ok(_) => {}
                Err(error) => self.rows.push((store.stack, Row::failed(name, error))),
            }
        }
        for stack in stores.iter().map(|store| store.stack) {
            let mut found =
                self.states.iter().map(State::stack).chain(self.rows.iter().map(|(stack, _)| *stack));
            if !found.any(|other| std::ptr::eq(other, stack)) {
                self.rows.push((stack, Row::new(stack.name.clone(), Status::Skipped, "it has no state")));
            }
        }
    }

    /// Has 1.x pull the states that it has written, since 0.11 sees neither their resources nor their reads.
    fn pull_whole(&mut self) {
        let states = std::mem::take(&mut self.states);
        let results = schedule::each(&states, |state| -> Option<Result<Snapshot, Error>> {
            (!state.is_legacy() && state.whole.is_none()).then(|| state.store.pull_whole(&state.workspace))
        });
        for (state, result) in states.into_iter().zip(results) {
            match result {
                None => self.states.push(state),
                Some(Ok(whole)) => {
                    self.states.push(State {
                        reads: reads::recorded_in(&whole),
                        whole: Some(whole),
                        ..state
                    });
                }
                Some(Err(error)) => self.rows.push((state.store.stack, Row::failed(state.name, error))),
            }
        }
    }

    fn link(&mut self) {
        let locations: Vec<_> = self
            .states
            .iter()
            .map(|it| it.stack().written.location(&it.stack().root, &it.workspace))
            .collect();
        for reader in 0..self.states.len() {
            let mut reads = std::mem::take(&mut self.states[reader].reads);
            for read in &mut reads {
                let wanted = read.backend.location(&self.states[reader].stack().root, &read.workspace);
                let candidates = (0..locations.len()).filter(|index| locations[*index].may_be(&wanted));
                // Two servers can have a state of the same name. The settings that they share tell which is meant.
                let likeness = |index: &usize| {
                    let stored = &self.states[*index].stack().written.settings;
                    read.backend
                        .settings
                        .iter()
                        .filter(|(name, value)| stored.get(*name) == Some(value))
                        .count()
                };
                read.source = candidates.max_by_key(likeness);
            }
            let state = &self.states[reader];
            let is_read = |stack: &Stack, name: &Name| {
                let mut unknown = reads.iter().filter(|read| read.source.is_none());
                state.stack().depends_on(stack)
                    || unknown.any(|read| may_hold(stack, name.workspace.as_deref(), state, read))
            };
            let failed =
                self.rows.iter().find(|(stack, row)| row.status.is_problem() && is_read(stack, &row.name));
            let is_dependency = |index: &usize| state.stack().depends_on(self.states[*index].stack());
            let dependencies = (0..self.states.len()).filter(is_dependency).collect();
            self.states[reader].dependencies = dependencies;
            self.states[reader].missing_source = failed.map(|(_, row)| row.name.clone());
            self.states[reader].reads = reads;
        }
    }

    /// A note for each root that has a workspace which `tflift.toml` leaves out. `stacks` are all of the estate's.
    pub(super) fn unnamed_workspaces(&self, stacks: &[Stack]) -> Vec<String> {
        let mut notes = Vec::new();
        for (stack, listed) in &self.listed {
            let is_named = |name: &str| {
                let mut siblings = stacks.iter().filter(|other| other.written == stack.written);
                siblings.any(|other| other.workspaces.only.as_deref().is_none_or(|only| only == name))
            };
            // A backend lists the default workspace even if that has no state.
            let left: Vec<&str> = listed
                .iter()
                .map(String::as_str)
                .filter(|it| *it != DEFAULT_WORKSPACE && !is_named(it))
                .collect();
            let note = format!(
                "the backend of `{}` has workspaces that tflift.toml does not name, and that were left out: `{}`",
                stack.name.root.display(),
                left.join("`, `")
            );
            if !left.is_empty() && !notes.contains(&note) {
                notes.push(note);
            }
        }
        notes
    }
}

fn may_read(reader: &State<'_>, stack: &Stack) -> bool {
    reader.stack().depends_on(stack)
        || reader.reads.iter().any(|read| may_hold(stack, stack.workspaces.only.as_deref(), reader, read))
}

/// Whether `read` can be of `workspace` in `stack`. With no workspace, whether it can be of any.
fn may_hold(stack: &Stack, workspace: Option<&str>, reader: &State<'_>, read: &Read) -> bool {
    let wanted = read.backend.location(&reader.stack().root, &read.workspace);
    let holds = |workspace: &str| stack.written.location(&stack.root, workspace).may_be(&wanted);
    workspace.map_or_else(|| holds(&read.workspace) || holds(&ANYTHING.to_string()), holds)
}
