//! The arguments and blocks that Terraform itself reads: dependencies, lifecycle settings and provisioners.

mod dependency;
pub(crate) mod flat_keys;
pub(crate) mod held;
pub(crate) mod hosts;
pub(crate) mod provisioner;
pub(crate) mod substitute;
pub(crate) mod triggers;

pub(crate) use dependency::dependencies;
