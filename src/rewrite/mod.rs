//! What a transform is, and what it returns: findings that carry fixes.

mod assumed;
mod coerce;
mod diagnostic;
mod doc;
mod findings;
mod fix;
mod ignored;
mod items;
pub(crate) mod placement;
mod removal;
pub(crate) mod rename;
pub(crate) mod template;
mod unknown_provider;

pub(crate) use assumed::Assumed;
pub(crate) use diagnostic::{Diagnostic, Diagnostics};
pub(crate) use doc::{Described, Stage, Switch, TransformDoc, transform};
pub(crate) use findings::Findings;
pub(crate) use fix::{FileChange, Fix, pieces};
pub(crate) use unknown_provider::unknown_provider;

use crate::analysis::{Context, Slice};

/// One named change. A transform reads a snapshot of the code and reports fixes, which the pipeline applies.
pub(crate) trait Transform: Described + Sync {
    /// Called for each slice of the code. Use it when each expression or block can be handled on its own.
    fn visit<'a>(&self, _: &Context<'a>, _: &Slice<'a>, _: &mut Findings) {}

    /// Called once, after the last slice. Use it to work on whole modules, or to combine several locations.
    fn run(&self, _: &Context<'_>, _: &mut Findings) {}
}

/// Runs `transforms` on one snapshot, and returns their diagnostics in the same order.
pub(crate) fn diagnostics_of(transforms: &[&dyn Transform], cx: &Context<'_>) -> Diagnostics {
    let mut all: Vec<_> = transforms.iter().map(|it| (it, Findings::new(it.doc()))).collect();
    for slice in cx.slices() {
        all.iter_mut().for_each(|(transform, findings)| transform.visit(cx, slice, findings));
        slice.leave();
    }
    let mut diagnostics = Diagnostics::default();
    for (transform, mut findings) in all {
        transform.run(cx, &mut findings);
        diagnostics.append(findings.into_diagnostics());
    }
    diagnostics
}
