//! Finds and reads the modules under the paths, and those around them that they depend on. All of a
//! migration's reading happens here.

mod assemble;
mod downloads;
mod group;
mod init_evidence;
mod links;
mod listing;
mod root;
mod scope;
mod variable_files;

pub(crate) use assemble::{Assembled, LoadFailure, assemble};
pub(crate) use group::{Group, discover};
pub(crate) use root::root;
pub(crate) use scope::Scope;

/// Waking another thread costs more than the work on fewer files than this.
pub(crate) const FILES_PER_TASK: usize = 16;
