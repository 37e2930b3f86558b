//! The values that an expression can have, followed through locals, variables, variable files, module
//! inputs and outputs. Each node is evaluated once, over all calls of its module, so the work does
//! not grow with the number of paths through the module graph.

mod attributes;
mod case;
mod characters;
mod collections;
mod demand;
mod entries;
mod evaluate;
mod fold;
mod functions;
mod marks;
mod memo;
mod merge;
mod operators;
mod references;
mod shared;
mod stored;
mod value;
mod variables;

pub(crate) use case::{Case, List, Map, NewType, Scalar};
pub(crate) use characters::Characters;
pub(crate) use evaluate::TemplateVar;
pub(crate) use fold::byte_range;
pub(crate) use marks::Mark;
pub(super) use memo::Memo;
pub(crate) use stored::StoredValue;
pub(crate) use value::Value;
pub(crate) use variables::{Shape, VariableType};
