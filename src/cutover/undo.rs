//! Puts the 0.11 states back. Every state is checked first, and only then is any pushed.

use super::applied::{self, Arguments};
use super::backups::{Backup, Backups, FOLDER};
use super::outcome::{Row, Status};
use super::survey::State;
use super::{Error, Run, schedule};
use crate::system::threads;
use crate::verify::Configuration;

/// Returns a row for each of `states`.
pub(super) fn run(run: &Run<'_>, states: &[State<'_>]) -> Vec<Row> {
    let checked = schedule::each(states, |state| {
        check(run, state).unwrap_or_else(|error| (Row::failed(state.name.clone(), error), None))
    });
    let (mut rows, backups): (Vec<Row>, Vec<Option<Backup>>) = checked.into_iter().unzip();
    block_neighbours(states, &mut rows);
    if !run.request.write {
        return rows;
    }
    let ready: Vec<(usize, &Backup)> = (0..states.len())
        .filter(|index| states[*index].is_selected && rows[*index].status == Status::Ready)
        .filter_map(|index| Some((index, backups[index].as_ref()?)))
        .collect();
    let counter = run.counter("Restored", ready.len());
    let results = schedule::each(&ready, |(index, backup)| {
        restore(run, &states[*index], backup).inspect(|()| counter.count(&states[*index].name))
    });
    for ((index, _), result) in ready.iter().zip(results) {
        let row = &mut rows[*index];
        row.is_written = result.is_ok();
        match result {
            Ok(()) => row.set(Status::Done, "restored"),
            Err(error) => row.fail(error),
        }
        if row.is_written && states[*index].stack().written.pins_version() {
            row.notes.push("set the Terraform version in the workspace's settings back to 0.11".to_owned());
        }
    }
    rows
}

/// Returns the state's row, and the backup to restore if there is one.
fn check(run: &Run<'_>, state: &State<'_>) -> Result<(Row, Option<Backup>), Error> {
    let mut row = Row::new(state.name.clone(), Status::Ready, "no resource has changed");
    let mut backup = Backups::of(&run.estate.top, state).latest()?;
    backup.take_if(|backup| state.is_legacy() && !backup.is_halfway(&state.pulled));
    row.backup = backup.as_ref().map(|backup| run.here.show(&backup.path()));
    match (&state.whole, &backup) {
        (None, None) => row.set(Status::Done, "on 0.11"),
        (None, Some(_)) => row.set(Status::Ready, "its hand-over stopped halfway"),
        (Some(_), None) => {
            row.set(Status::Refused, "there is no backup");
            let folder = run.here.show(&run.estate.top.join(FOLDER));
            row.notes.push(format!(
                "if it was handed over in another checkout, copy `{}` from there",
                folder.display()
            ));
        }
        (Some(now), Some(backup)) if backup.is_restored(now) => row.set(Status::Done, "as it was before"),
        (Some(now), Some(backup)) => {
            let configuration = threads::on_deep_stacks(|| Configuration::read(&state.stack().root, &[]));
            let arguments = Arguments::of(&configuration);
            // A refresh by a newer provider changes IDs and arguments, so it only matches another refresh.
            let known = [&backup.after].into_iter().chain(&backup.refreshed);
            row.notes = known
                .map(|it| applied::changes(it, now, &arguments))
                .min_by_key(Vec::len)
                .unwrap_or_default();
            if !row.notes.is_empty() {
                row.set(Status::Refused, "resources have changed since the hand-over");
            }
        }
    }
    Ok((row, backup))
}

/// States that read each other go back together or not at all. 0.11 crashes on some outputs of a refreshed state,
/// and 1.x cannot read some states of 0.11.
fn block_neighbours(states: &[State<'_>], rows: &mut [Row]) {
    let mut neighbours = vec![Vec::new(); states.len()];
    for (reader, state) in states.iter().enumerate().filter(|(_, state)| state.is_selected) {
        for source in state.sources().into_iter().filter(|source| states[*source].is_selected) {
            neighbours[reader].push(source);
            neighbours[source].push(reader);
        }
    }
    for (index, state) in states.iter().enumerate() {
        let blocker = match rows[index].status {
            Status::Refused | Status::Error => &state.name,
            _ => match &state.missing_source {
                Some(source) => source,
                None => continue,
            },
        };
        let is_linked = schedule::reachable(&neighbours, [index]);
        for (row, _) in rows.iter_mut().zip(is_linked).filter(|(row, it)| *it && row.status == Status::Ready)
        {
            row.set(Status::Blocked, format!("linked to `{blocker}`, which cannot go back"));
        }
    }
}

fn restore(run: &Run<'_>, state: &State<'_>, backup: &Backup) -> Result<(), Error> {
    let State { store, workspace, pulled, .. } = state;
    // `pulled` was read before the content that was checked. If it is unchanged, so is that content.
    store.check_unchanged(workspace, pulled)?;
    backup.keep_undone(state.content())?;
    Backups::of(&run.estate.top, state).while_pushing(|| store.restore(workspace, pulled, &backup.before))
}
