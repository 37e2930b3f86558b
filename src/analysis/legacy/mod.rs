//! A model of Terraform 0.11: its types and its implicit conversions.
//!
//! 0.11 only stores strings, and lists and maps of strings. Numbers and bools exist only inside one `${ }`,
//! so the 0.11 type of an operand follows from the expression alone.

pub(crate) mod convert;
mod digits;
mod exponents;
mod mistakes;
mod need;
mod signature;
pub(crate) mod sprintf;
mod types;
mod unevaluated;
mod usage;

pub(crate) use need::{Need, Use};
pub(crate) use signature::signature;
pub(crate) use types::{OldType, old_type, operand_type};
pub(super) use usage::legacy_only_usage;
