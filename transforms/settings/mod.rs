//! The `terraform` block, backends and remote states.

pub(super) mod backend_arguments;
pub(super) mod remote_state;
pub(super) mod repeated_backends;
pub(super) mod repeated_requirements;
pub(super) mod required_providers;
pub(super) mod required_version;
pub(super) mod root_outputs;
pub(super) mod terraform_block;
pub(super) mod terraform_env;
