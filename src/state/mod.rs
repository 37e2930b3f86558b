//! `tflift state`: repairs a 0.11 state so that it fits the migrated configuration.

use std::path::Path;

use crate::Options;

/// What a state needs. No text in it, but for `bytes`, holds an attribute's value.
#[derive(Debug, Default)]
pub(crate) struct Repair {
    /// The repaired state; `None` if it needs no change, or if there are obstacles.
    pub(crate) bytes: Option<Vec<u8>>,
    /// A line for each change.
    pub(crate) changes: Vec<String>,
    /// What a person must settle before the state can be repaired.
    pub(crate) obstacles: Vec<String>,
    /// What is left as it is, but worth knowing.
    pub(crate) notes: Vec<String>,
    /// The arguments of each `state replace-provider`, such as `-/aws` and `hashicorp/aws`.
    pub(crate) providers: Vec<(String, String)>,
}

/// Why a state or its configuration cannot be used.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    State(String),
}

/// Fits `state` to the migrated root module in the folder `config`. Of the options, it takes `vars`,
/// `var_files` and `target`. Nothing is written.
pub(crate) fn repair(_state: &[u8], _config: &Path, _options: &Options) -> Result<Repair, Error> {
    Err(Error::State("this build cannot repair a state".to_owned()))
}
