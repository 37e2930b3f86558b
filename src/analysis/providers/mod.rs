//! Providers: where they come from, what their configurations are called, and how modules pass them on.

mod alias;
mod catalog;
mod name;
mod release;
mod wiring;

pub(crate) use alias::Alias;
pub(crate) use catalog::{Facts, facts, source};
pub(crate) use name::ProviderName;
pub(crate) use release::{Doubt, Requirement};
pub(crate) use wiring::{Pass, Wiring};
