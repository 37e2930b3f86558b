//! `tflift verify`: has real Terraform plan a migrated copy. `cutover` plans in the same [`Sandbox`].

mod backend;
mod commands;
mod compare;
mod configuration;
mod difference;
mod error;
mod migrated;
mod mirror;
mod named_paths;
pub(crate) mod paths;
mod plan;
mod relocate;
pub(crate) mod report;
mod sandbox;
mod state_file;
mod steps;
mod terragrunt;
#[cfg(test)]
mod tests;
mod trace;
mod verification;

use std::path::PathBuf;

pub(crate) use backend::override_file;
pub(crate) use commands::Commands;
pub(crate) use configuration::Configuration;
pub(crate) use error::Error;
pub(crate) use migrated::scope;
pub(crate) use plan::Output;
pub(crate) use sandbox::Sandbox;
pub(crate) use state_file::check_workspace;
pub(crate) use verification::{Verdict, Verification};

use crate::Options;
use crate::runner::{Environment, check_interrupt};

/// What to verify, and with what.
#[derive(Clone, Default)]
pub(crate) struct Request {
    /// The root module.
    pub(crate) folder: PathBuf,
    pub(crate) state: Option<PathBuf>,
    pub(crate) program: Option<PathBuf>,
    /// The Terragrunt that runs `init` and `plan`, if `folder` is a unit.
    pub(crate) terragrunt: Option<PathBuf>,
    pub(crate) plugin_dirs: Vec<PathBuf>,
    /// Paths to copy beyond those that the configuration names.
    pub(crate) includes: Vec<PathBuf>,
    pub(crate) refresh: bool,
    pub(crate) options: Options,
    pub(crate) environment: Environment,
}

/// Calls `progress` with the name of each step as it starts. The copy is gone when this returns.
pub(crate) fn verify(request: &Request, progress: &dyn Fn(&str)) -> Verification {
    let mut verification = Verification {
        folder: request.folder.clone(),
        refreshed: request.refresh,
        ..Verification::default()
    };
    let result = steps::run(request, &mut verification, progress);
    // After Ctrl-C, Terraform may fail before this process sees the signal. Report the interrupt, not that
    // failure.
    verification.error = result.map_err(|error| check_interrupt().err().map_or(error, Error::from)).err();
    verification
}
