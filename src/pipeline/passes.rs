//! The order of the passes over one estate.

use std::collections::VecDeque;

use super::apply::Run;
use super::{half_migrated, refusals};
use crate::Level;
use crate::load::LoadFailure;
use crate::rewrite::{Diagnostics, Stage, Transform, diagnostics_of};
use crate::syntax::Language;

/// Repairs settle in two or three rounds. More than this would be a bug.
const MAX_ROUNDS: usize = 10;

#[derive(Clone, Copy)]
enum Step {
    /// Looks for input that no Terraform accepts.
    Check,
    Alone(&'static dyn Transform),
    /// Everything that reads the 0.11 text. Afterwards every writable document is HCL 2.
    Lower,
    /// The repairs see what a second run would see, so that one finds nothing to do.
    Repair,
    Polish,
}

/// Why the modules of some files must be set aside.
pub(super) enum Stop {
    Refused(Vec<LoadFailure>),
    Failed(LoadFailure),
}

/// A snapshot, with all that was worked out about it, serves each step until one edits.
pub(super) fn run_all(run: &mut Run<'_>) -> Result<(), Stop> {
    run.report_old_todos();
    let transforms = &run.environment.transforms;
    let of = |stage| transforms.iter().copied().filter(move |it| it.doc().stage == stage);
    let alone = |stage| of(stage).map(Step::Alone);
    let mut steps: VecDeque<_> =
        ([Step::Check].into_iter().chain(alone(Stage::Prepare)).chain([Step::Lower]))
            .chain(alone(Stage::Structure))
            .chain([Step::Repair, Step::Polish])
            .chain(alone(Stage::Stamp))
            .collect();
    let (mut needs_repair, mut rounds) = (false, 0);
    while !steps.is_empty() {
        let cx = run.context();
        let together = |stages: &[Stage]| -> Diagnostics {
            let chosen = transforms.iter().filter(|it| stages.contains(&it.doc().stage));
            diagnostics_of(&chosen.copied().collect::<Vec<_>>(), &cx)
        };
        let (mut diagnostics, mut doubts, mut last) =
            (Diagnostics::default(), Diagnostics::default(), Step::Check);
        while let Some(step) = steps.pop_front() {
            let found = match step {
                Step::Check => refusals::of(&cx).map(|()| Diagnostics::default()).map_err(Stop::Refused)?,
                Step::Alone(transform) => diagnostics_of(&[transform], &cx),
                Step::Lower => {
                    doubts = half_migrated::doubts(run);
                    together(&[Stage::Syntax, Stage::Meaning, Stage::Repair])
                }
                Step::Repair if needs_repair => together(&[Stage::Repair]),
                Step::Polish if needs_repair => together(&[Stage::Polish]),
                Step::Repair | Step::Polish => Diagnostics::default(),
            };
            // A `TFLIFT-TODO` is an edit too: a later insertion must not come between it and its place.
            let edits = found
                .iter()
                .any(|diagnostic| !diagnostic.fix.is_empty() || diagnostic.level == Level::Manual);
            diagnostics.append(found);
            last = step;
            if matches!(step, Step::Lower) || edits && !matches!(step, Step::Polish) {
                break;
            }
        }
        drop(cx);
        doubts.iter().for_each(|doubt| run.record(doubt));
        let changed = run
            .apply(diagnostics, matches!(last, Step::Lower).then_some(Language::Modern))
            .map_err(Stop::Failed)?;
        match last {
            Step::Lower => {
                needs_repair = changed || run.estate().documents.iter().any(|it| it.mixing.is_some())
            }
            Step::Repair if changed && rounds < MAX_ROUNDS => {
                rounds += 1;
                steps.push_front(Step::Repair);
            }
            _ => needs_repair |= changed,
        }
    }
    Ok(())
}
