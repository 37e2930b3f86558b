//! Recovers, plans and writes the batches of PATHs, and collects the results in a report.

use std::path::Path;

use rayon::prelude::*;

use super::output;
use crate::config::MigrationFlags;
use crate::pipeline::batch::Batch;
use crate::pipeline::jobs::{self, Job, JobError};
use crate::report::{Counts, Mode, PathError, Report, Row};
use crate::system::escape;
use crate::{Error, WriteError, WriteOptions, write};

/// Plans the batches behind a progress bar. With `--write`, it first undoes any interrupted write.
pub(super) fn plan_all(
    batches: Vec<Batch>,
    flags: &MigrationFlags,
    mode: Mode,
    quiet: bool,
) -> Result<Vec<Job>, Error> {
    let progress = output::progress(batches.iter().map(|batch| batch.members.len()).sum(), quiet);
    progress.tick();
    let mut jobs: Vec<Job> = batches.into_iter().map(|batch| Job { batch, ..Job::default() }).collect();
    if mode == Mode::Write {
        jobs.par_iter_mut().for_each(recover);
    }
    jobs::plan_all(jobs, flags, |path| {
        progress.set_message(escape::path(path));
        progress.inc(1);
    })
}

fn recover(job: &mut Job) {
    match write::recover(&job.batch.paths()) {
        Ok(notes) => job.recovered = notes,
        Err(error) => job.error = Some(JobError::Write(error.to_string())),
    }
}

fn describe(error: &JobError) -> String {
    match error {
        JobError::Plan(error @ Error::Read { path, .. }) => format!("{error}{}", super::command_hint(path)),
        JobError::Plan(error) => error.to_string(),
        JobError::Write(message) => message.clone(),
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
            Err(error) => job.error = Some(JobError::Write(error.to_string())),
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
        if let (Some(error), Some(first)) = (error, batch.members.first()) {
            report.errors.push(PathError { path: first.given.clone(), message: describe(error) });
        }
    }
    rows.sort_by_key(|(position, _)| *position);
    report.rows = rows.into_iter().map(|(_, row)| row).collect();
    report.extend(jobs.into_iter().map(|job| job.migration));
}
