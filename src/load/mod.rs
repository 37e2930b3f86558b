//! Finds and reads the modules under the given paths, and the modules that call them or that they call.

mod assemble;
mod configured;
pub(crate) mod downloads;
mod encrypted;
mod file_tree;
mod group;
mod init_evidence;
mod links;
mod listed_names;
mod listing;
mod overlay;
mod producers;
mod remote_reads;
mod root;
mod scope;
mod terragrunt;
mod variable_files;

pub(crate) use assemble::{Assembled, LoadFailure, assemble};
pub(crate) use file_tree::{FileTree, TreeFile};
pub(crate) use group::{Group, discover, folders};
pub(crate) use listing::is_configuration;
pub(crate) use overlay::Overlay;
pub(crate) use root::{Reading, root};
pub(crate) use scope::Scope;
pub(crate) use terragrunt::root_or_unit;

/// For fewer files than this, handing the work to another thread costs more than doing it.
pub(crate) const FILES_PER_TASK: usize = 16;
