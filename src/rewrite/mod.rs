//! What a transform is, and what it returns: findings that carry fixes.

mod assumed;
mod coerce;
mod findings;
mod fix;
mod items;
mod manual;
mod note;
pub(crate) mod placement;
mod removal;
pub(crate) mod rename;
pub(crate) mod template;

pub(crate) use assumed::Assumed;
pub(crate) use findings::Findings;
pub(crate) use fix::{FileChange, Fix, pieces};
pub(crate) use manual::{Described, Manual, Stage, Switch, manual};
pub(crate) use note::{Note, Notes};

use crate::analysis::{Context, Slice};

/// One named change. It reads a snapshot and reports; the pipeline applies the fixes.
pub(crate) trait Transform: Described + Sync {
    /// Called for each slice of the code. It suits a transform that judges each place on its own.
    fn visit<'a>(&self, _: &Context<'a>, _: &Slice<'a>, _: &mut Findings) {}

    /// Called once, after the last slice. It suits one that goes by module, or gathers places.
    fn run(&self, _: &Context<'_>, _: &mut Findings) {}
}

/// What `transforms` report about one snapshot, in their order.
pub(crate) fn notes_of(transforms: &[&dyn Transform], cx: &Context<'_>) -> Notes {
    let mut all: Vec<_> = transforms.iter().map(|it| (it, Findings::new(it.manual()))).collect();
    for slice in cx.slices() {
        all.iter_mut().for_each(|(transform, findings)| transform.visit(cx, slice, findings));
        slice.leave();
    }
    let mut notes = Notes::default();
    for (transform, mut findings) in all {
        transform.run(cx, &mut findings);
        notes.append(findings.into_notes());
    }
    notes
}
