//! Modules that mix 0.11 and 1.x syntax. We cannot tell which version last applied them, so they keep their
//! 1.x meaning, and each expression that 0.11 evaluates differently is reported.

use rustc_hash::{FxHashMap, FxHashSet};

use super::apply::Run;
use crate::analysis::Context;
use crate::load::LoadFailure;
use crate::rewrite::{Diagnostic, Diagnostics, Fix, Stage, diagnostics_of};
use crate::syntax::{Document, FileId, SyntaxError};
use crate::text::{LineIndex, Span, line_end};
use crate::{Dialect, Level, Options};

/// How much of an expression a message quotes, in characters.
const QUOTED: usize = 40;

/// A `review` finding, with no fix, for each rewrite that `--from 0.11` would add.
pub(super) fn value_warnings(run: &Run<'_>) -> Diagnostics {
    let settings = run.settings;
    let folders = run.estate().folders.iter().filter(|it| it.writable && it.dialect == Dialect::HalfMigrated);
    let files: FxHashSet<FileId> = folders.flat_map(|folder| folder.all_files()).collect();
    if files.is_empty() || settings.options.from.is_some() {
        return Diagnostics::default();
    }
    let rewrites = |cx: &Context<'_>| -> Diagnostics {
        let transforms = settings.transforms.iter().filter(|it| it.doc().stage == Stage::Meaning);
        let mut diagnostics = diagnostics_of(&transforms.copied().collect::<Vec<_>>(), cx);
        diagnostics.retain(|diagnostic| {
            let differs = !diagnostic.fix.is_empty() || diagnostic.level == Level::Manual;
            differs
                && files.contains(&diagnostic.file)
                && !cx.estate.documents[diagnostic.file.0].is_modern_at(diagnostic.span)
        });
        diagnostics
    };
    let place = |diagnostic: &Diagnostic| (diagnostic.doc.name, diagnostic.file, diagnostic.span);
    let made_anyway: FxHashSet<_> = rewrites(&run.context()).iter().map(place).collect();

    let mut as_legacy = run.estate().clone();
    files.iter().for_each(|file| as_legacy.documents[file.0].prefer_legacy());
    let options = Options { from: Some(Dialect::Legacy), ..settings.options.clone() };
    let mut diagnostics = rewrites(&Context::new(&as_legacy, &options, settings.schemas, settings.scope));
    diagnostics.retain(|diagnostic| !made_anyway.contains(&place(diagnostic)));
    let mut lines = FxHashMap::default();
    for diagnostic in diagnostics.iter_mut() {
        let document = &as_legacy.documents[diagnostic.file.0];
        let index = || LineIndex::new(document.original.as_deref().unwrap_or_default());
        turn_into_warning(document, lines.entry(diagnostic.file).or_insert_with(index), diagnostic);
    }
    diagnostics
}

fn turn_into_warning(document: &Document, lines: &LineIndex, diagnostic: &mut Diagnostic) {
    let text = &*document.text;
    let start = diagnostic.span.start();
    let code: String =
        text[start..line_end(text, start).min(diagnostic.span.end())].chars().take(QUOTED).collect();
    let message = format!(
        "`{code}` at {}:{} may have different values in 0.11 and 1.x. This module mixes both syntaxes, so the \
         1.x value is kept; pass `--from 0.11` if the module was last applied with 0.11",
        document.path.file_name().unwrap_or_default().display(),
        lines.line(document.history.origin(start)),
    );
    *diagnostic = Diagnostic {
        level: Level::Review,
        fix: Fix::none(),
        message: message.into(),
        headline: false,
        state_of: None,
        ..*diagnostic
    };
}

/// The error for a mixed file that is still not HCL 2 after its repairs. The mistake is in the input.
pub(super) fn beyond_repair(document: &Document, error: &SyntaxError) -> LoadFailure {
    let span = Span::at(document.history.origin(error.span.start()));
    LoadFailure {
        path: document.path.clone(),
        place: document.original.clone().map(|text| (text, span)),
        message: format!("{}; neither 0.11 nor 1.x accepts this file, so it was not changed", error.message),
    }
}
