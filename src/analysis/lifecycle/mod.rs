//! The arguments and blocks that Terraform itself reads: dependencies, lifecycle settings and provisioners.

mod dependency;
pub(crate) mod flat_keys;

pub(crate) use dependency::dependencies;
