//! Provider schemas: what is a block or an attribute, a set or a list, sensitive or not.

mod shape;

pub(crate) use shape::{Block, Field, Type};
