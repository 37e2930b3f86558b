//! Takes the batches of PATHs through planning and writing, in parallel. An error stops only its own.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::output;
use crate::migration::PathNote;
use crate::pipeline::batch::{self, Batch};
use crate::report::{Counts, Mode, PathError, Report, Row};
use crate::system::escape;
use crate::{Error, Migration, Options, WriteError, WriteOptions, write};

/// A batch of PATHs, and how far it has come.
#[derive(Default)]
pub(super) struct Job {
    batch: Batch,
    pub(super) migration: Migration,
    /// What was done about earlier writes that were cut short.
    recovered: Vec<PathNote>,
    error: Option<String>,
}

/// Only a wrong option, which would stop every batch, is an error.
pub(super) fn plan_all(
    batches: Vec<Batch>,
    options: &Options,
    mode: Mode,
    quiet: bool,
) -> Result<Vec<Job>, Error> {
    let progress = output::progress(batches.iter().map(|batch| batch.members.len()).sum(), quiet);
    progress.tick();
    let mut jobs: Vec<Job> = batches.into_iter().map(|batch| Job { batch, ..Job::default() }).collect();
    if mode == Mode::Write {
        jobs.par_iter_mut().for_each(Job::recover);
    }
    first_error(jobs.par_iter_mut().map(|job| {
        job.plan(options)?;
        for member in &job.batch.members {
            progress.set_message(escape::path(&member.given));
            progress.inc(1);
        }
        Ok(())
    }))?;

    // Only now is it known which batches call each other's modules. Those are planned again, as one.
    let leaders = batch::leaders(jobs.iter().map(|job| (&job.batch, &job.migration.read_only[..])).collect());
    let mut joined = BTreeMap::<usize, (Job, bool)>::new();
    for (job, leader) in jobs.into_iter().zip(leaders) {
        if let Some((first, is_stale)) = joined.get_mut(&leader) {
            first.absorb(job);
            *is_stale = true;
        } else {
            joined.insert(leader, (job, false));
        }
    }
    first_error(joined.par_iter_mut().filter(|(_, it)| it.1).map(|(_, (job, _))| job.plan(options)))?;
    Ok(joined.into_values().map(|(job, _)| job).collect())
}

/// Waits for all, so that the error which is shown does not depend on the threads.
fn first_error(results: impl ParallelIterator<Item = Result<(), Error>>) -> Result<(), Error> {
    results.collect::<Vec<_>>().into_iter().collect()
}

impl Job {
    fn recover(&mut self) {
        match write::recover(&self.batch.paths()) {
            Ok(notes) => self.recovered = notes,
            Err(error) => self.error = Some(error.to_string()),
        }
    }

    fn plan(&mut self, options: &Options) -> Result<(), Error> {
        self.migration = Migration { target: options.target, ..Migration::default() };
        if self.error.is_none() {
            match Migration::plan(&self.batch.paths(), options) {
                Ok(migration) => self.migration = migration,
                Err(Error::Read { path, source })
                    if !options.var_files.contains(&path) && !options.schemas.contains(&path) =>
                {
                    let hint = super::command_hint(&path);
                    self.error = Some(format!("{}{hint}", Error::Read { path, source }));
                }
                Err(error) => return Err(error),
            }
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

pub(super) fn write_all(jobs: &mut [Job], options: &WriteOptions, report: &mut Report) {
    let results: Vec<_> = jobs.par_iter().map(|job| job.migration.write(options)).collect();
    for (job, result) in jobs.iter_mut().zip(results) {
        match result {
            Ok(written) => report.written.extend(written),
            Err(WriteError::Incomplete { written, failures }) => {
                report.written.extend(written);
                job.migration.failures.extend(failures);
            }
            Err(error) => job.error = Some(error.to_string()),
        }
    }
}

/// Moves the jobs into `report`, with a row for each PATH.
pub(super) fn collect(jobs: Vec<Job>, base: &Path, report: &mut Report) {
    let mut rows = Vec::new();
    for Job { batch, migration, error, .. } in &jobs {
        let shares = match batch.members.len() {
            1 => vec![Counts::of(migration)],
            parts => Counts::of_parts(migration, parts, batch.members_containing(base)),
        };
        for (member, mut counts) in batch.members.iter().zip(shares) {
            counts.errors += usize::from(error.is_some());
            rows.push((member.position, Row { path: member.given.clone(), counts }));
        }
        if let (Some(message), Some(first)) = (error, batch.members.first()) {
            report.errors.push(PathError { path: first.given.clone(), message: message.clone() });
        }
    }
    rows.sort_by_key(|(position, _)| *position);
    report.rows = rows.into_iter().map(|(_, row)| row).collect();
    report.extend(jobs.into_iter().map(|job| job.migration));
}
