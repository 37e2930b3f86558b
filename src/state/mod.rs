//! `tflift state`: repairs a 0.11 state so that it fits the migrated configuration.
//!
//! It sees only the state and the new code. [`placement`] finds each entry's module and name,
//! [`providers`] its provider and [`triggers`] what its destroy-time provisioners read. [`plan`] turns
//! the answers into edits, which [`file`] makes in the state's text.

mod address;
pub(crate) mod backend;
mod configuration;
mod error;
mod evaluate;
mod file;
mod instance;
mod notes;
mod orphans;
mod placement;
mod plan;
mod providers;
mod regions;
mod sources;
pub(crate) mod store;
#[cfg(test)]
mod tests;
mod triggers;

pub(crate) use configuration::Configuration;
pub(crate) use error::{Error, Malformed};
pub(crate) use file::State;

use crate::system::threads::on_deep_stacks;

/// What a state needs. No text in it, but for `bytes`, holds an attribute's value.
#[derive(Debug, Default)]
pub(crate) struct Repair {
    /// The repaired state; `None` if it needs no change, or if there are obstacles.
    pub(crate) bytes: Option<Vec<u8>>,
    /// A line for each change.
    pub(crate) changes: Vec<String>,
    /// What a person must settle before the state can be repaired.
    pub(crate) obstacles: Vec<String>,
    /// What is left as it is, though the next plan will act on it.
    pub(crate) notes: Vec<String>,
    /// The values that the changes rest on, and that the command line did not name.
    pub(crate) assumptions: Vec<String>,
    /// The arguments of each `state replace-provider`, such as `-/aws` and `hashicorp/aws`.
    pub(crate) providers: Vec<(String, String)>,
    /// The state has the format of 0.11.
    pub(crate) is_legacy: bool,
}

/// What Terraform would take from outside its command line.
#[derive(Clone, Debug, Default)]
pub(crate) struct ProcessInputs {
    pub(crate) workspace: Option<String>,
    /// What `TF_VAR_name` sets.
    pub(crate) variables: Vec<(String, String)>,
}

impl ProcessInputs {
    pub(crate) fn of_process() -> Self {
        let all = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let variables =
            all.filter_map(|(name, value)| Some((name.strip_prefix("TF_VAR_")?.to_owned(), value)));
        let workspace = std::env::var("TF_WORKSPACE").ok().filter(|name| !name.is_empty());
        Self { workspace, variables: variables.collect() }
    }
}

impl Configuration {
    /// Fits `state` to this configuration. Nothing is written.
    pub(crate) fn repair(&self, state: &State<'_>, inputs: &ProcessInputs) -> Repair {
        on_deep_stacks(|| plan::repair(state, &self.context(), inputs))
    }
}
