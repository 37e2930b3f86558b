//! What a transform is, and what it returns.

mod manual;

pub(crate) use manual::{Manual, Switch};
