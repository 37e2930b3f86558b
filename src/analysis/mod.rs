//! Works out what the code means: modules and their calls, the role of each item, and the values that flow
//! between them. Analysis never edits, and may always answer "unknown".

mod attribute_reads;
pub(crate) mod backend;
mod builtin;
mod context;
mod cycles;
pub(crate) mod dialect;
mod estate;
pub(crate) mod flow;
pub(crate) mod legacy;
pub(crate) mod lifecycle;
mod module;
mod provider_versions;
pub(crate) mod providers;
mod reference;
mod releases;
pub(crate) mod remote_states;
mod role;
mod secrets;
pub(crate) mod seen;
mod shape;
pub(crate) mod sleep;
mod slice;
pub(crate) mod spellings;
mod state_inputs;
mod table;
pub(crate) mod templates;
pub(crate) mod terragrunt;
mod upgrade;
pub(crate) mod values;
mod wanted;

pub(crate) use attribute_reads::AttributeRead;
pub(crate) use context::Context;
pub(crate) use estate::{CallRemark, Disk, Estate, Folder, InitEvidence, ModuleId};
pub(crate) use module::{Address, Declaration, Module};
pub(crate) use reference::{Reference, Referent};
pub(crate) use releases::Versioned;
pub(crate) use role::{Role, Section};
pub(crate) use slice::Slice;
pub(crate) use state_inputs::{InitArgument, StateInputs};
pub(crate) use table::Rows;
pub(crate) use upgrade::Age;
