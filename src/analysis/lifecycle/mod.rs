//! The arguments and blocks that Terraform itself reads: dependencies, lifecycle settings and provisioners.

mod dependency;
pub(crate) mod provisioner;

pub(crate) use dependency::dependencies;
