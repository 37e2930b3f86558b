//! What a transform is, and what it returns: findings that carry fixes.

mod assumed;
mod coerce;
#[cfg(test)]
mod examples;
mod findings;
mod fix;
mod items;
mod manual;
#[cfg(test)]
mod reference_page;
mod removal;
pub(crate) mod rename;
mod triggers;

pub(crate) use assumed::Assumed;
pub(crate) use findings::{Findings, Note};
pub(crate) use fix::{FileChange, Fix, pieces};
pub(crate) use manual::{Described, Manual, Stage, Switch, manual};

use crate::analysis::Context;

/// One named change. It reads a snapshot and reports; the pipeline applies the fixes.
pub(crate) trait Transform: Described + Sync {
    fn run(&self, cx: &Context<'_>, findings: &mut Findings);
}
