//! Moves Terraform 0.11 code to Terraform 1.x or OpenTofu.
//!
//! [`Migration::plan`] reads a tree and works out every change without writing anything. The result
//! gives its changes and findings, prints as a diff, or writes itself.
//!
//! ```no_run
//! use tflift::{Migration, Options};
//!
//! let migration = Migration::plan(&["infra"], &Options::default())?;
//! for finding in migration.findings() {
//!     println!("{}:{}: {}", finding.path.display(), finding.line, finding.message);
//! }
//! # Ok::<(), tflift::Error>(())
//! ```

mod advice;
mod analysis;
#[doc(hidden)]
pub mod cli;
mod config;
mod cutover;
mod error;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod invariants;
mod layout;
mod load;
mod migration;
mod options;
mod pipeline;
mod pr;
mod report;
mod rewrite;
mod runner;
mod schema;
mod state;
mod suggest;
#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;
mod syntax;
mod system;
mod terraform;
mod text;
mod tooling;
#[path = "../transforms/mod.rs"]
mod transforms;
mod vendor;
mod verify;
mod write;

pub use error::Error;
pub use migration::{Change, Failure, Finding, Level, Migration, Module, Root};
pub use options::{Dialect, Options, Providers, Target};
pub use write::{WriteError, WriteOptions, Written};
