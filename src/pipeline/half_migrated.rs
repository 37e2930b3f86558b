//! Modules that hold both languages. Nothing says whether their values are still 0.11's, so they keep
//! their 1.x meaning, and each place where that differs is shown.

use rustc_hash::{FxHashMap, FxHashSet};

use super::apply::Run;
use crate::analysis::Context;
use crate::load::Problem;
use crate::rewrite::{Fix, Note, Notes, Stage, notes_of};
use crate::syntax::{Document, FileId, SyntaxError};
use crate::text::{LineIndex, Span, line_end};
use crate::{Dialect, Level, Options};

/// How much of an expression a message quotes, in characters.
const QUOTED: usize = 40;

/// A `review` note, with no fix, for each value rewrite that `--from 0.11` would add.
pub(super) fn doubts(run: &Run<'_>) -> Notes {
    let environment = run.environment;
    let folders = run.estate().folders.iter().filter(|it| it.writable && it.dialect == Dialect::HalfMigrated);
    let files: FxHashSet<FileId> = folders.flat_map(|folder| folder.all_files()).collect();
    if files.is_empty() || environment.options.from.is_some() {
        return Notes::default();
    }
    let rewrites = |cx: &Context<'_>| -> Notes {
        let transforms = environment.transforms.iter().filter(|it| it.manual().stage == Stage::Meaning);
        let mut notes = notes_of(&transforms.copied().collect::<Vec<_>>(), cx);
        notes.retain(|note| {
            let differs = !note.fix.is_empty() || note.level == Level::Manual;
            differs && files.contains(&note.file) && !cx.estate.documents[note.file.0].is_modern_at(note.span)
        });
        notes
    };
    let place = |note: &Note| (note.manual.name, note.file, note.span);
    let made_anyway: FxHashSet<_> = rewrites(&run.context()).iter().map(place).collect();

    let mut as_legacy = run.estate().clone();
    files.iter().for_each(|file| as_legacy.documents[file.0].prefer_legacy());
    let options = Options { from: Some(Dialect::Legacy), ..environment.options.clone() };
    let mut notes = rewrites(&Context::new(&as_legacy, &options, environment.schemas, environment.scope));
    notes.retain(|note| !made_anyway.contains(&place(note)));
    let mut lines = FxHashMap::default();
    for note in notes.iter_mut() {
        let document = &as_legacy.documents[note.file.0];
        let index = || LineIndex::new(document.original.as_deref().unwrap_or_default());
        make_doubt(document, lines.entry(note.file).or_insert_with(index), note);
    }
    notes
}

fn make_doubt(document: &Document, lines: &LineIndex, note: &mut Note) {
    let (text, start) = (&*document.text, note.span.start());
    let code: String = text[start..line_end(text, start).min(note.span.end())].chars().take(QUOTED).collect();
    let message = format!(
        "`{code}` at {}:{} can have another value in 0.11 than in 1.x, and this module is half migrated; it \
         keeps its 1.x meaning, so pass `--from 0.11` if it was last applied with 0.11",
        document.path.file_name().unwrap_or_default().display(),
        lines.line(document.history.origin(start)),
    );
    *note =
        Note { level: Level::Review, fix: Fix::none(), message, headline: false, state_of: None, ..*note };
}

/// A mixed file that is still not HCL 2 after its repairs has a mistake of its own.
pub(super) fn beyond_repair(document: &Document, error: &SyntaxError) -> Problem {
    let span = Span::at(document.history.origin(error.span.start()));
    Problem {
        path: document.path.clone(),
        place: document.original.clone().map(|text| (text, span)),
        message: format!(
            "{}; neither 0.11 nor 1.x accepts this file, and it is left untouched",
            error.message
        ),
    }
}
