//! Terraform's own concepts, with no I/O and no syntax trees.

pub(crate) mod backend_arguments;
pub(crate) mod file_names;
pub(crate) mod functions;
pub(crate) mod handover;
pub(crate) mod module_source;
pub(crate) mod names;
pub(crate) mod state_index;
pub(crate) mod state_location;
pub(crate) mod terragrunt;
pub(crate) mod version;
