//! Hands the states over to 1.x. Every state is planned first, and only then is any pushed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::backups::Backups;
use super::outcome::{Row, Status};
use super::rehearse::{Proof, Views, rehearse};
use super::survey::State;
use super::{Error, Run, schedule};
use crate::verify::report::what_changes;
use crate::verify::{Verdict, Verification};

/// A state after its rehearsal.
struct Rehearsed {
    row: Row,
    proof: Option<Proof>,
}

/// Returns a row for each of `states`.
pub(super) fn run(run: &Run<'_>, states: &[State<'_>]) -> Vec<Row> {
    let sources: Vec<Vec<usize>> = states.iter().map(State::sources).collect();
    // A state that is done is planned too if a pending one reads it, to learn its outputs after a refresh.
    let pending = (0..states.len()).filter(|index| states[*index].is_selected && states[*index].is_pending());
    let is_needed = schedule::reachable(&sources, pending);
    let counter = run.counter("Planned", is_needed.iter().filter(|it| **it).count());
    let rehearsed = schedule::in_order(&sources, |index, finished| {
        let mut rehearsed = Rehearsed { row: first_row(&states[index]), proof: None };
        if is_needed[index] {
            plan(run, states, index, finished, &mut rehearsed);
            counter.count(&states[index].name);
        }
        rehearsed
    });
    let (mut rows, proofs): (Vec<Row>, Vec<Option<Proof>>) =
        rehearsed.into_iter().map(|it| (it.row, it.proof)).unzip();
    block_readers(&mut rows, &sources, |_, row| row.status.is_problem());
    if run.request.write {
        block_readers(&mut rows, &sources, |index, row| {
            row.status.is_problem() || row.status == Status::Ready && !states[index].is_selected
        });
        push_all(run, states, &sources, &proofs, &mut rows);
    }
    for (state, row) in states.iter().zip(&mut rows) {
        if state.stack().written.pins_version() && (row.is_written || row.status == Status::Ready) {
            let note = "once the state is handed over, raise the Terraform version in the workspace's settings; \
                        until then its plans run on 0.11";
            row.notes.push(note.to_owned());
        }
    }
    rows
}

/// The row of a state before it is planned.
fn first_row(state: &State<'_>) -> Row {
    let name = state.name.clone();
    let writer = &state.pulled.header.terraform_version;
    if state.is_pending() {
        return Row::new(name, Status::Ready, "not selected");
    }
    if state.is_on_1_x() {
        return Row::new(name, Status::Done, format!("written by version {writer}"));
    }
    let mut row = Row::new(name, Status::Manual, format!("written by Terraform {writer}"));
    row.notes.push(
        "cutover moves only the states of 0.11, which it can back up; use `tflift state` for this one".into(),
    );
    row
}

fn plan(
    run: &Run<'_>,
    states: &[State<'_>],
    index: usize,
    finished: &[OnceLock<Rehearsed>],
    rehearsed: &mut Rehearsed,
) {
    let state = &states[index];
    let Rehearsed { row, proof } = rehearsed;
    let mut views = BTreeMap::new();
    let mut blocker = state.missing_source.as_ref();
    for source in state.sources() {
        let result = finished[source].get();
        if result.is_some_and(|it| it.row.status.is_problem()) {
            blocker = Some(&states[source].name);
        }
        if result.is_none() && state.is_pending() {
            let name = &states[source].name;
            row.notes.push(format!("`{name}` is in a cycle of reads with this state, so its outputs were taken as they are stored"));
        }
        let planned = result.and_then(|it| it.proof.as_ref()).map(|proof| proof.views.clone());
        views.insert(source, planned.unwrap_or_else(|| Views::stored_in(&states[source])));
    }
    if !state.is_pending() {
        // Its plan may have changes by now. Its readers then see the stored outputs.
        if row.status == Status::Done && blocker.is_none() {
            *proof = rehearse(run, states, index, &views, &mut Verification::default()).unwrap_or_default();
        }
        return;
    }
    if let Some(blocker) = blocker {
        return row.block(blocker);
    }
    let result = rehearse(run, states, index, &views, &mut row.verification);
    let result = result.and_then(|proof| state.store.connect(&state.workspace).map(|()| proof));
    match result {
        Ok(Some(found)) => {
            row.set(if found.is_changed { Status::Ready } else { Status::Done }, "the plan is empty");
            *proof = Some(found);
        }
        Ok(None) if row.verification.verdict() == Verdict::Changes => {
            row.set(Status::Changes, what_changes(&row.verification));
        }
        Ok(None) => row.set(Status::Manual, "manual work is left"),
        Err(error) => row.fail(error),
    }
}

/// Blocks each ready state that reads one which `is_in_the_way`, directly or through others.
fn block_readers(rows: &mut [Row], sources: &[Vec<usize>], is_in_the_way: impl Fn(usize, &Row) -> bool) {
    let blocker = |rows: &[Row], reader: usize| {
        let is_open = rows[reader].status == Status::Ready && !is_in_the_way(reader, &rows[reader]);
        sources[reader].iter().copied().find(|source| is_open && is_in_the_way(*source, &rows[*source]))
    };
    while let Some((reader, source)) =
        (0..rows.len()).find_map(|reader| Some((reader, blocker(rows, reader)?)))
    {
        let name = rows[source].name.clone();
        rows[reader].block(&name);
    }
}

/// What became of one state's push.
enum Push {
    /// The state needs none, or is not ready.
    None,
    /// The push of the state with this index did not succeed.
    Blocked(usize),
    Tried {
        backup: Option<PathBuf>,
        result: Result<(), Error>,
    },
}

fn push_all(
    run: &Run<'_>,
    states: &[State<'_>],
    sources: &[Vec<usize>],
    proofs: &[Option<Proof>],
    rows: &mut [Row],
) {
    let is_ready = |index: usize| states[index].is_selected && rows[index].status == Status::Ready;
    let counter = run.counter("Handed over", (0..states.len()).filter(|index| is_ready(*index)).count());
    let pushes = schedule::in_order(sources, |index, finished| {
        let Some(proof) = proofs[index].as_ref().filter(|_| is_ready(index)) else { return Push::None };
        let has_failed = |source: &&usize| {
            matches!(finished[**source].get(), Some(Push::Blocked(_) | Push::Tried { result: Err(_), .. }))
        };
        if let Some(source) = sources[index].iter().find(has_failed) {
            return Push::Blocked(*source);
        }
        let mut backup = None;
        let result = push(run, &states[index], proof, &mut backup);
        if result.is_ok() {
            counter.count(&states[index].name);
        }
        Push::Tried { backup, result }
    });
    for (row, push) in rows.iter_mut().zip(pushes) {
        match push {
            Push::None => {}
            Push::Blocked(source) => row.block(&states[source].name),
            Push::Tried { backup, result } => {
                row.backup = backup.map(|path| run.here.show(&path));
                row.is_written = result.is_ok();
                match result {
                    Ok(()) => row.set(Status::Done, "handed over"),
                    Err(error) => row.fail(error),
                }
            }
        }
    }
}

/// Sets `backup` as soon as there is one, so that a failure reports it too.
fn push(run: &Run<'_>, state: &State<'_>, proof: &Proof, backup: &mut Option<PathBuf>) -> Result<(), Error> {
    let State { store, workspace, pulled, .. } = state;
    store.check_unchanged(workspace, pulled)?;
    let backups = Backups::of(&run.estate.top, state);
    *backup = Some(backups.add(state.content(), proof)?);
    backups.while_pushing(|| store.hand_over(workspace, pulled, proof.bridge.as_ref(), &proof.converted))
}
