//! Checks the transforms' documentation.

mod examples;
mod reference_page;
