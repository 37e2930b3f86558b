//! `tflift verify`: has real Terraform plan a migrated copy.

mod backend;
mod configuration;
mod difference;
mod error;
mod judge;
mod migrated;
mod mirror;
mod named_paths;
mod outcome;
mod paths;
mod plan;
mod relocate;
pub(crate) mod report;
mod session;
mod steps;
mod stored;
#[cfg(test)]
mod tests;
mod trace;

use std::path::PathBuf;

use error::Error;
pub(crate) use outcome::{Outcome, Verdict};

use crate::Options;
use crate::runner::{Environment, check_interrupt};

/// What to verify, and with what.
#[derive(Default)]
pub(crate) struct Request {
    /// The root module.
    pub(crate) folder: PathBuf,
    pub(crate) state: Option<PathBuf>,
    pub(crate) program: Option<PathBuf>,
    pub(crate) plugin_dirs: Vec<PathBuf>,
    /// Paths to copy beyond those that the configuration names.
    pub(crate) includes: Vec<PathBuf>,
    pub(crate) refresh: bool,
    pub(crate) options: Options,
    pub(crate) environment: Environment,
}

/// Calls `progress` with the name of each step as it starts. The copy is gone when this returns.
pub(crate) fn verify(request: &Request, progress: &dyn Fn(&str)) -> Outcome {
    let mut outcome =
        Outcome { folder: request.folder.clone(), refreshed: request.refresh, ..Outcome::default() };
    let result = mirror::Mirror::new().and_then(|mut mirror| {
        let result = steps::run(request, &mut mirror, &mut outcome, progress);
        outcome.notes.extend(mirror.remove().err().map(|error| error.to_string()));
        result
    });
    // Ctrl-C can end Terraform before this process hears of it.
    outcome.error = result.map_err(|error| check_interrupt().err().map_or(error, Error::from)).err();
    outcome
}
