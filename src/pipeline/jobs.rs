//! Plans the batches of PATHs in parallel. An error in one batch does not stop the others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::batch::{self, Batch};
use crate::config::MigrationFlags;
use crate::migration::{self, PathNote, Root};
use crate::{Error, Migration};

/// A batch of PATHs, with its migration or its error.
#[derive(Default)]
pub(crate) struct Job {
    pub(crate) batch: Batch,
    pub(crate) migration: Migration,
    /// What was done about earlier writes that were interrupted.
    pub(crate) recovered: Vec<PathNote>,
    pub(crate) error: Option<JobError>,
}

pub(crate) enum JobError {
    /// One of the PATHs, or its `tflift.toml`, cannot be read.
    Plan(Error),
    /// The message of a failed write, or of a failed recovery from an earlier write.
    Write(String),
}

/// Plans each job, and calls `on_planned` for each of its PATHs. Jobs that call each other's modules are
/// joined. Only an invalid flag is an error, because it would stop every job.
pub(crate) fn plan_all(
    mut jobs: Vec<Job>,
    flags: &MigrationFlags,
    on_planned: impl Fn(&Path) + Sync,
) -> Result<Vec<Job>, Error> {
    first_error(jobs.par_iter_mut().map(|job| {
        job.plan(flags)?;
        job.batch.members.iter().for_each(|member| on_planned(&member.given));
        Ok(())
    }))?;

    // Planning shows which batches call each other's modules or read each other's states. Those are planned
    // again, as one batch.
    let inputs = inputs(&jobs);
    let leaders =
        batch::leaders(jobs.iter().zip(&inputs).map(|(job, paths)| (&job.batch, &paths[..])).collect());
    let mut joined = BTreeMap::<usize, Job>::new();
    let mut grown = BTreeSet::new();
    for (job, leader) in jobs.into_iter().zip(leaders) {
        if let Some(first) = joined.get_mut(&leader) {
            first.absorb(job);
            grown.insert(leader);
        } else {
            joined.insert(leader, job);
        }
    }
    let stale = joined.par_iter_mut().filter(|(leader, _)| grown.contains(leader));
    first_error(stale.map(|(_, job)| job.plan(flags)))?;
    Ok(joined.into_values().collect())
}

/// For each job, the real paths of the files that it only read, and of other jobs' roots whose states it reads.
fn inputs(jobs: &[Job]) -> Vec<Vec<PathBuf>> {
    let roots: Vec<&Root> = jobs.iter().flat_map(|job| &job.migration.roots).collect();
    let index = migration::index_of(roots.iter().copied());
    let of_job = |job: &Job| {
        let reads = job.migration.roots.iter().flat_map(|root| &root.unmatched_reads);
        let writers = reads.flat_map(|read| index.writers(read));
        let folders = writers.filter_map(|writer| std::fs::canonicalize(&roots[writer].path).ok());
        folders
            .chain(job.migration.read_only.iter().cloned())
            .chain(first_to_vendor_with(job, jobs))
            .collect()
    };
    jobs.iter().map(of_job).collect()
}

/// The real path of a PATH of the first job that puts copies into the same folder as `job`. That happens outside
/// git, where all PATHs share one `--vendor` folder.
fn first_to_vendor_with(job: &Job, jobs: &[Job]) -> Option<PathBuf> {
    let folder = |job: &Job| job.migration.copies.first()?.folder.parent().map(Path::to_owned);
    let own = folder(job)?;
    let first = jobs.iter().find(|other| folder(other).as_ref() == Some(&own))?;
    std::fs::canonicalize(&first.batch.members.first()?.given).ok()
}

/// Waits for all results, so that the reported error does not depend on thread timing.
fn first_error(results: impl ParallelIterator<Item = Result<(), Error>>) -> Result<(), Error> {
    results.collect::<Vec<_>>().into_iter().collect()
}

impl Job {
    fn plan(&mut self, flags: &MigrationFlags) -> Result<(), Error> {
        let paths = self.batch.paths();
        let planned = flags.with_options(&paths, |options| {
            self.migration = Migration { target: options.target, ..Migration::default() };
            if self.error.is_none() {
                self.migration = Migration::plan(&paths, options)?;
            }
            Ok(())
        });
        if let Err(error) = planned {
            if flags.are_cause_of(&error) {
                return Err(error);
            }
            self.error = Some(JobError::Plan(error));
        }
        self.migration.notes.splice(..0, self.recovered.iter().cloned());
        Ok(())
    }

    fn absorb(&mut self, other: Self) {
        self.batch.members.extend(other.batch.members);
        self.recovered.extend(other.recovered);
        self.error = self.error.take().or(other.error);
    }
}
