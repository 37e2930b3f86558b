//! Providers: where they come from, what their configurations are called, and how modules pass them on.

mod alias;
mod catalog;
mod name;
mod regional;
mod release;
mod route;
mod wiring;

pub(crate) use alias::Alias;
pub(crate) use catalog::{KnownProvider, facts, source};
pub(crate) use name::ProviderName;
pub(crate) use regional::{Regional, variables_read};
pub(crate) use release::{Requirement, VersionRisk};
pub(crate) use route::Route;
pub(crate) use wiring::{Pass, Wiring};

/// Why a change cannot be made, as a clause that completes a message about that change.
pub(crate) type Obstacle = String;
