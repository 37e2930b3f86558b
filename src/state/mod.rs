//! `tflift state`: repairs a 0.11 state so that it fits the migrated configuration.
//!
//! The repair needs only the state and the migrated code. [`placement`] finds the module and name of each
//! entry, [`providers`] its provider, and [`triggers`] the values that its destroy-time provisioners read.
//! [`plan`] turns these into edits, which [`file`] applies to the state's text. If the code requires today's
//! providers, [`upgrade`] then fits the attributes to those.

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
mod upgrade;
mod wiring;

pub(crate) use configuration::Configuration;
pub(crate) use error::{Error, Malformed};
pub(crate) use file::{State, implied_type};
pub(crate) use repair::{Assumption, Cause, Condition, Obstacle, PendingChange, Repair, StateChange};

use crate::runner::Environment;
use crate::system::threads::on_deep_stacks;

/// The values that Terraform takes from its environment.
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
        on_deep_stacks(|| {
            let repair = plan::repair(state, &self.context(), inputs);
            upgrade::add_to(repair, state, self, inputs)
        })
    }
}
