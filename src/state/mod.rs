//! `tflift state`: repairs a 0.11 state so that it fits the migrated configuration.
//!
//! It sees only the state and the new code. [`placement`] finds each entry's module and name,
//! [`providers`] its provider and [`triggers`] what its destroy-time provisioners read. [`plan`] turns
//! the answers into edits, which [`file`] makes in the state's text.

mod address;
mod configuration;
mod error;
mod evaluate;
mod file;
mod instance;
pub(crate) mod locate;
mod model;
mod notes;
mod orphans;
mod placement;
mod plan;
mod providers;
mod regions;
mod repair;
mod sources;
pub(crate) mod store;
#[cfg(test)]
mod tests;
mod triggers;
mod wiring;

pub(crate) use configuration::Configuration;
pub(crate) use error::{Error, Malformed};
pub(crate) use file::State;
pub(crate) use repair::{Assumption, Cause, Obstacle, Repair, StateChange};

use crate::runner::Environment;
use crate::system::threads::on_deep_stacks;

/// What Terraform would take from outside its command line.
#[derive(Clone, Debug, Default)]
pub(crate) struct ProcessInputs {
    pub(crate) workspace: Option<String>,
    /// What `TF_VAR_name` sets.
    pub(crate) variables: Vec<(String, String)>,
}

impl ProcessInputs {
    /// Takes the variables from `environment`, and leaves the workspace unset.
    pub(crate) fn new(environment: &Environment) -> Self {
        let variables = environment.variables().map(|(name, value)| (name.to_owned(), value.to_owned()));
        Self { workspace: None, variables: variables.collect() }
    }
}

impl Configuration {
    /// Fits `state` to this configuration. Nothing is written.
    pub(crate) fn repair(&self, state: &State<'_>, inputs: &ProcessInputs) -> Repair {
        on_deep_stacks(|| plan::repair(state, &self.context(), inputs))
    }
}
