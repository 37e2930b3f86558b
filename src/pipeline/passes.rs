//! The order of the passes over one estate.

use super::apply::Run;
use super::half_migrated;
use crate::Level;
use crate::analysis::values::TemplateVar;
use crate::analysis::{Context, Estate};
use crate::load::Problem;
use crate::rewrite::{Findings, Note, Stage, Transform};
use crate::syntax::{Document, FileKind, Language, SyntaxError};
use crate::text::render;

/// Repairs settle in two or three rounds. More than this would be a bug.
const MAX_ROUNDS: usize = 10;

pub(super) fn run_all(run: &mut Run<'_>) -> Result<(), Problem> {
    run.report_old_todos();
    one_by_one(run, Stage::Prepare)?;
    half_migrated::doubts(run).iter().for_each(|doubt| run.record(doubt));
    let mut changed = together(run, &[Stage::Syntax, Stage::Meaning, Stage::Repair])?;
    changed |= run.estate().documents.iter().any(|document| document.mixing.is_some());
    changed |= one_by_one(run, Stage::Structure)?;
    // The repairs see what a second run would see, so that one finds nothing to do.
    for _ in 0..MAX_ROUNDS {
        if !changed {
            break;
        }
        changed = together(run, &[Stage::Repair])?;
    }
    one_by_one(run, Stage::Stamp).map(drop)
}

pub(super) fn notes_of(transform: &dyn Transform, cx: &Context<'_>) -> Vec<Note> {
    let mut findings = Findings::new(transform.manual());
    transform.run(cx, &mut findings);
    findings.into_notes()
}

/// Runs the transforms of `stages` on one snapshot. Afterwards every writable document is HCL 2.
fn together(run: &mut Run<'_>, stages: &[Stage]) -> Result<bool, Problem> {
    let transforms =
        run.environment.transforms.iter().filter(|transform| stages.contains(&transform.manual().stage));
    let notes = {
        let cx = run.context();
        transforms.flat_map(|transform| notes_of(*transform, &cx)).collect()
    };
    run.apply(notes, Some(Language::Modern))
}

/// Runs each transform of `stage` on the result of the one before. A snapshot serves until one edits,
/// as a `TFLIFT-TODO` does: a later insertion must not come between it and its place.
fn one_by_one(run: &mut Run<'_>, stage: Stage) -> Result<bool, Problem> {
    let mut transforms =
        run.environment.transforms.iter().filter(|transform| transform.manual().stage == stage).peekable();
    let mut changed = false;
    while transforms.peek().is_some() {
        let mut notes = Vec::new();
        let cx = run.context();
        while notes.iter().all(|note: &Note| note.fix.is_empty() && note.level != Level::Manual)
            && let Some(transform) = transforms.next()
        {
            notes.extend(notes_of(*transform, &cx));
        }
        drop(cx);
        changed |= run.apply(notes, None)?;
    }
    Ok(changed)
}

/// Takes the text of a 0.11 template through `transforms`. Gives the new text, and what they reported.
pub(crate) fn translate_template(
    outer: &Context<'_>,
    text: &str,
    vars: &[TemplateVar],
    transforms: &[&dyn Transform],
) -> Result<(String, Vec<Note>), SyntaxError> {
    let mut document =
        Document { text: text.into(), ..Document::new(Default::default(), FileKind::Template, &[]) };
    document.parse(Language::Legacy)?;
    let estate = Estate { folders: Vec::new(), documents: vec![document] };
    let cx = Context::new(&estate, outer.options, outer.schemas, outer.disk).with_template_vars(vars);
    let notes: Vec<Note> = transforms.iter().flat_map(|transform| notes_of(*transform, &cx)).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    let edits: Vec<_> = notes
        .iter()
        .flat_map(|note| &note.fix.edits)
        .map(|(_, edit)| edit)
        .filter(|edit| seen.insert(*edit))
        .collect();
    let translated = render(text, &edits).0;
    Document { text: translated.as_str().into(), ..estate.documents[0].clone() }.read_as(Language::Modern)?;
    Ok((translated, notes))
}
