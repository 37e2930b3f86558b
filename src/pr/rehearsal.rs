//! `pr --rehearse`: plans each state against the code of the pull request, as `tflift cutover` does.

use std::env;
use std::path::PathBuf;

use super::Error;
use super::repository::Repository;
use super::worktree::Worktree;
use crate::config::MigrationFlags;
use crate::cutover::{self, Action, Handovers, Programs, Request};
use crate::report::Verdict;
use crate::report::section::Section;

/// Returns the table for the pull request, and the verdict on the states.
///
/// It has a checkout of its own. That one also gets the clone's ignored files, whose text the migration's
/// findings must not quote.
pub(super) fn run(
    repository: &Repository,
    base: &str,
    folders: &[PathBuf],
    flags: &MigrationFlags,
    programs: &Programs,
) -> Result<(Section, Verdict), Error> {
    let worktree = Worktree::add(repository, base)?;
    worktree.copy_local_files()?;
    let rehearse = |folder: &PathBuf| -> Result<Handovers, Error> {
        let request = Request {
            folder: folder.clone(),
            action: Action::HandOver,
            write: false,
            only: Vec::new(),
            envs: Vec::new(),
            programs: programs.clone(),
            options: flags.options(&[folder])?,
            environment: env::vars_os().collect(),
        };
        cutover::cutover(&request, &|_| {}).map_err(|error| Error::Rehearsal(Box::new(error)))
    };
    let outcomes: Vec<Handovers> = worktree.inside(|| folders.iter().map(rehearse).collect())?;
    let verdict = match outcomes.iter().map(Handovers::exit_code).max() {
        None | Some(0) => Verdict::Ready,
        Some(1) => Verdict::Manual,
        Some(_) => Verdict::Error,
    };
    Ok((cutover::report::markdown::proof(&outcomes), verdict))
}
