//! Tests that need no Terraform. Those that do are in tests/verify.

mod copies;
mod plans;
mod states;

use crate::support::Tree;
