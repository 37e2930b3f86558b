//! The order of the passes over one estate.

use std::collections::VecDeque;

use super::apply::Run;
use super::{half_migrated, refusals};
use crate::Level;
use crate::load::LoadFailure;
use crate::rewrite::{Diagnostics, Stage, Transform, diagnostics_of};
use crate::syntax::Language;

/// Repairs finish in two or three rounds. This limit only guards against a bug that would loop forever.
const MAX_ROUNDS: usize = 10;

#[derive(Clone, Copy)]
enum Step {
    /// Looks for input that no Terraform accepts.
    Check,
    Alone(&'static dyn Transform),
    /// Runs all transforms that read the 0.11 text. Afterwards every writable document is HCL 2.
    Lower,
    /// Repeats the repairs on the rewritten text, so that a second run of tflift finds nothing to change.
    Repair,
    Polish,
}

/// Why some modules must be left unchanged: their input is invalid, or their rewrite failed.
pub(super) enum SetAside {
    Refused(Vec<LoadFailure>),
    Failed(LoadFailure),
}

/// Runs every step in order, and applies the fixes after each pass.
pub(super) fn run_all(run: &mut Run<'_>) -> Result<(), SetAside> {
    run.report_old_todos();
    let mut steps = all_steps(&run.settings.transforms);
    let mut needs_repair = false;
    let mut repair_rounds = 0;
    while !steps.is_empty() {
        let pass = next_pass(run, &mut steps, needs_repair)?;
        pass.value_warnings.iter().for_each(|warning| run.record(warning));
        let language = matches!(pass.last_step, Step::Lower).then_some(Language::Modern);
        let changed = run.apply(pass.diagnostics, language).map_err(SetAside::Failed)?;
        match pass.last_step {
            Step::Lower => {
                needs_repair = changed || run.estate().documents.iter().any(|it| it.mixing.is_some())
            }
            Step::Repair if changed && repair_rounds < MAX_ROUNDS => {
                repair_rounds += 1;
                steps.push_front(Step::Repair);
            }
            _ => needs_repair |= changed,
        }
    }
    run.forget_removed_todos();
    Ok(())
}

fn all_steps(transforms: &[&'static dyn Transform]) -> VecDeque<Step> {
    let each_alone =
        |stage| transforms.iter().copied().filter(move |it| it.doc().stage == stage).map(Step::Alone);
    let mut steps = VecDeque::from([Step::Check]);
    steps.extend(each_alone(Stage::Prepare));
    steps.push_back(Step::Lower);
    steps.extend(each_alone(Stage::Structure));
    steps.push_back(Step::Repair);
    steps.extend(each_alone(Stage::Upgrade));
    steps.push_back(Step::Polish);
    steps.extend(each_alone(Stage::Stamp));
    steps
}

/// The result of consecutive steps that all read the same text.
struct Pass {
    diagnostics: Diagnostics,
    /// Findings about half-migrated modules. They are reported, and have no fixes to apply.
    value_warnings: Diagnostics,
    last_step: Step,
}

/// Runs steps until one wants to edit. They share one context, so each analysis is done once for them all.
fn next_pass(run: &Run<'_>, steps: &mut VecDeque<Step>, needs_repair: bool) -> Result<Pass, SetAside> {
    let cx = run.context();
    let together = |stages: &[Stage]| {
        let chosen = run.settings.transforms.iter().filter(|it| stages.contains(&it.doc().stage));
        diagnostics_of(&chosen.copied().collect::<Vec<_>>(), &cx)
    };
    let mut pass = Pass {
        diagnostics: Diagnostics::default(),
        value_warnings: Diagnostics::default(),
        last_step: Step::Check,
    };
    while let Some(step) = steps.pop_front() {
        let found = match step {
            Step::Check => {
                refusals::check(&cx).map(|()| Diagnostics::default()).map_err(SetAside::Refused)?
            }
            Step::Alone(transform) => diagnostics_of(&[transform], &cx),
            Step::Lower => {
                pass.value_warnings = half_migrated::value_warnings(run);
                together(&[Stage::Syntax, Stage::Meaning, Stage::Repair])
            }
            Step::Repair if needs_repair => together(&[Stage::Repair]),
            Step::Polish if needs_repair || !run.settings.options.enable.is_empty() => {
                together(&[Stage::Polish])
            }
            Step::Repair | Step::Polish => Diagnostics::default(),
        };
        // A `TFLIFT-TODO` comment counts as an edit, so that no later insertion separates it from its code.
        let edits = found.iter().any(|it| !it.fix.is_empty() || it.level == Level::Manual);
        pass.diagnostics.append(found);
        pass.last_step = step;
        if matches!(step, Step::Lower) || edits && !matches!(step, Step::Polish) {
            break;
        }
    }
    Ok(pass)
}
