//! The operating system: paths, git, child processes, signals and threads. Nothing here knows Terraform.

pub(crate) mod escape;
pub(crate) mod files;
pub(crate) mod git;
pub(crate) mod interrupt;
pub(crate) mod journal_name;
pub(crate) mod paths;
pub(crate) mod process;
pub(crate) mod threads;
