//! `tflift cutover`: hands every state of an estate over to 1.x, or takes them back.
//!
//! 1. [`stacks`] finds the roots and their backends, from the code and `tflift.toml`.
//! 2. [`survey`] pulls their states through a [`store`], and links each state to those that it [`reads`].
//! 3. [`forward`] has [`rehearse`] plan each state in a sandbox of `verify`. With `--write`, it makes [`backups`]
//!    and pushes the states whose plan is empty, each after those that it reads.
//! 4. [`undo`] takes the place of step 3, and restores the backups.
//!
//! Only [`store`] writes a state. It never forces a push, so Terraform itself refuses to overwrite a newer state.

mod applied;
mod backend;
mod backups;
mod client;
mod error;
mod forward;
mod instances;
mod outcome;
mod outputs;
mod progress;
mod reads;
mod redirect;
mod rehearse;
pub(crate) mod report;
mod schedule;
mod settings;
mod snapshot;
mod stacks;
mod store;
mod survey;
mod tools;
mod undo;
mod units;
mod upgrade;

use std::path::PathBuf;

use backups::Backups;
pub(crate) use error::Error;
pub(crate) use outcome::Handovers;
use outcome::{Row, Status};
use progress::{Counter, Progress};
use stacks::Estate;
use store::Store;
use survey::{State, Survey};
use tools::Tools;

use crate::Options;
use crate::config::Config;
use crate::runner::{Environment, Program};
use crate::system::git;
use crate::verify::paths::{self, WorkingFolder};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    HandOver,
    Undo,
}

pub(crate) struct Request {
    /// The states of the roots under this folder are meant.
    pub(crate) folder: PathBuf,
    pub(crate) action: Action,
    /// Without this, nothing is written.
    pub(crate) write: bool,
    /// The roots to keep to. Empty for all.
    pub(crate) only: Vec<PathBuf>,
    /// The environments or workspaces to keep to. Empty for all.
    pub(crate) envs: Vec<String>,
    pub(crate) programs: Programs,
    pub(crate) options: Options,
    pub(crate) environment: Environment,
}

/// What runs the plans, and what it needs.
#[derive(Clone)]
pub(crate) struct Programs {
    pub(crate) program: Option<PathBuf>,
    pub(crate) old_program: Option<PathBuf>,
    pub(crate) terragrunt: Option<PathBuf>,
    pub(crate) plugin_dirs: Vec<PathBuf>,
    /// Paths to copy beyond those that a configuration names.
    pub(crate) includes: Vec<PathBuf>,
    pub(crate) refresh: bool,
}

/// What all steps of one run share.
struct Run<'a> {
    request: &'a Request,
    /// The options of the migration, for the program that runs.
    options: &'a Options,
    estate: &'a Estate,
    tools: &'a Tools,
    /// Terraform 1.x or OpenTofu.
    program: &'a Program,
    here: WorkingFolder,
    progress: Progress<'a>,
}

impl Run<'_> {
    fn counter(&self, verb: &'static str, total: usize) -> Counter<'_> {
        Counter::new(self.progress, verb, total)
    }
}

/// Fails only if no state can be worked on. The error of a single state is in its row.
pub(crate) fn cutover(request: &Request, progress: Progress<'_>) -> Result<Handovers, Error> {
    let folder = paths::real(&request.folder)?;
    let repository = git::enclosing_repository(&folder);
    let top = Config::find(&folder).unwrap_or_else(|| repository.unwrap_or(&folder).to_owned());
    let tools = Tools::new(repository.unwrap_or(&top), request.environment.clone())?;
    let program = tools.runner().find(request.programs.program.as_deref(), request.options.target)?;
    let options = Options { target: program.target, ..request.options.clone() };

    progress("Reading the configuration");
    let (estate, mut rows) = stacks::find(request, &options, &tools, top)?;
    let has_remote = estate.stacks.iter().any(|stack| !stack.written.is_local());
    let old_program =
        has_remote.then(|| tools.runner().find_old(request.programs.old_program.as_deref())).transpose()?;
    let mut stores = Vec::new();
    for (index, stack) in estate.stacks.iter().enumerate() {
        stores.push(match old_program.as_ref().filter(|_| !stack.written.is_local()) {
            Some(old) => {
                Store::remote(stack, &tools, old, &program, &tools.private(&format!("backend-{index}")))
            }
            None => Store::local(stack),
        });
    }

    let here = WorkingFolder::read()?;
    let run =
        Run { request, options: &options, estate: &estate, tools: &tools, program: &program, here, progress };
    let survey = survey::survey(&run, &stores);
    let mut notes = survey.unnamed_workspaces(&estate.stacks);
    let dropped = request.environment.dropped_arguments();
    notes.extend(dropped.map(|name| format!("`{name}` was ignored; put its flags into tflift.toml")));
    check_envs(request, &survey, &rows)?;
    rows.extend(act(&run, survey));
    rows.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(Handovers {
        action: request.action,
        is_write: request.write,
        program: program.title.clone(),
        rows,
        notes,
    })
}

/// Fails if `--env` has a name that no state has. `unlocated` are the rows of the stacks that were not surveyed.
fn check_envs(request: &Request, survey: &Survey<'_>, unlocated: &[Row]) -> Result<(), Error> {
    for env in &request.envs {
        let mut rows = survey.rows.iter().map(|(_, row)| row).chain(unlocated);
        // A stack whose workspaces could not be listed may have it.
        let has_row =
            rows.any(|row| row.name.environment().map_or(row.status.is_problem(), |name| name == env));
        if !has_row && survey.states.iter().all(|state| state.name.environment() != Some(env)) {
            return Err(Error::UnknownEnv(env.clone()));
        }
    }
    Ok(())
}

/// Returns the rows of the selected states, and of the states that they read.
fn act(run: &Run<'_>, Survey { states, rows: others, .. }: Survey<'_>) -> Vec<Row> {
    let mut rows = match run.request.action {
        Action::HandOver => forward::run(run, &states),
        Action::Undo => undo::run(run, &states),
    };
    for (state, row) in states.iter().zip(&mut rows) {
        row.reads = state.sources().into_iter().map(|source| states[source].name.clone()).collect();
        if state.is_selected && row.status == Status::Done {
            look_for_left_lock(run, state, row);
        }
    }

    let follows_reads = run.request.action == Action::HandOver;
    let sources: Vec<_> =
        states.iter().map(|state| if follows_reads { state.sources() } else { Vec::new() }).collect();
    let is_shown =
        schedule::reachable(&sources, (0..states.len()).filter(|index| states[*index].is_selected));
    let shown = || states.iter().zip(&is_shown).filter(|(_, is_shown)| **is_shown);
    let others = others.into_iter().filter(|(stack, row)| {
        run.estate.selection.includes(&stack.root, &row.name)
            || shown().any(|(state, _)| state.missing_source.as_ref() == Some(&row.name))
    });
    let rows = rows.into_iter().zip(&is_shown).filter(|(_, is_shown)| **is_shown);
    rows.map(|(row, _)| row).chain(others.map(|(_, row)| row)).collect()
}

/// A kill just after a push leaves the state done, but locked. No further push would notice that.
fn look_for_left_lock(run: &Run<'_>, state: &State<'_>, row: &mut Row) {
    let backups = Backups::of(&run.estate.top, state);
    if row.is_written || !backups.was_push_unfinished() {
        return;
    }
    if !run.request.write {
        row.notes.push(
            "an earlier run stopped during its push; with --write, tflift checks whether it left a lock"
                .into(),
        );
    } else if let Err(error) = backups.while_pushing(|| state.store.check_lock(&state.workspace)) {
        row.fail(error);
    }
}
