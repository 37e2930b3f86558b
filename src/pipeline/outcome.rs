//! Turns finished runs into a [`Migration`].

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::apply::{PlacedDiagnostic, Run, revise};
use super::place::Place;
use super::roots;
use crate::analysis::Disk;
use crate::load::{FILES_A_TASK, LoadFailure};
use crate::migration::{Kept, PathNote, Rewrite};
use crate::rewrite::TransformDoc;
use crate::syntax::{Document, Tree};
use crate::text::{Edit, LineIndex, Span};
use crate::{Change, Dialect, Failure, Finding, Level, Migration, Module, Options, advice, layout};

/// The part of a migration that one estate gives.
pub(super) struct Outcome(Migration);

pub(super) fn of(run: Run<'_>, group: usize) -> Outcome {
    let scope = run.environment.scope;
    let roots = roots::of(&run);
    let Run { input, records, mut rewrites, written, .. } = run;
    rewrites.resize(input.estate.documents.len(), Vec::new());
    let mut by_file: Vec<Vec<PlacedDiagnostic>> = input.estate.documents.iter().map(|_| Vec::new()).collect();
    records.into_iter().for_each(|record| by_file[record.file.0].push(record));

    let read_only =
        input.estate.documents.iter().filter(|it| !it.writable).map(|it| it.path.clone()).collect();
    let is_kept = |(it, _): &(&Document, _)| it.writable && it.history.is_empty() && it.new_path.is_none();
    let kept = (input.estate.documents.iter().zip(&input.bytes).filter(is_kept))
        .map(|(document, bytes)| Kept { path: scope.display(&document.path), bytes: bytes.clone(), group })
        .collect();
    let folders = &input.estate.folders;
    let (mut was_legacy, mut owners) = (vec![false; by_file.len()], vec![0; by_file.len()]);
    for (folder, file) in folders.iter().flat_map(|folder| folder.all_files().map(move |file| (folder, file)))
    {
        was_legacy[file.0] |= folder.dialect == Dialect::Legacy;
        owners[file.0] += 1;
    }
    let finish = |((mut document, records), rewrites): ((Document, Vec<PlacedDiagnostic>), Vec<_>)| {
        let id = document.id.0;
        let original = document.original.clone().unwrap_or_default();
        let lines = if records.is_empty() && rewrites.is_empty() {
            LineIndex::default()
        } else {
            LineIndex::new(&original)
        };
        let path = scope.display(&document.path);
        let rewrite = |(doc, at): (&TransformDoc, _)| Rewrite { name: doc.name, line: lines.line(at) };
        let rewrites = rewrites.into_iter().map(rewrite).collect();
        let before = input.bytes.get(id);
        let after = final_bytes(&mut document, was_legacy[id])
            .filter(|after| before.is_none_or(|it| **it != **after));
        let change = (after.is_some() || document.new_path.is_some()).then(|| Change {
            path: document.new_path.as_ref().map_or_else(|| path.clone(), |new| scope.display(new)),
            renamed_from: document.new_path.as_ref().map(|_| path.clone()),
            // A link would be left dangling.
            after: after
                .or_else(|| before.map(|bytes| bytes.to_vec()))
                .filter(|after| !after.trim_ascii().is_empty() || owners[id] > 1),
            before: before.cloned(),
            group,
            rewrites,
        });
        let findings: Vec<_> =
            records.into_iter().map(|record| finding(record, path.clone(), &original, &lines)).collect();
        (change, findings)
    };
    let (changes, findings): (Vec<_>, Vec<_>) = input
        .estate
        .documents
        .into_par_iter()
        .zip(by_file)
        .zip(rewrites)
        .with_min_len(FILES_A_TASK)
        .map(finish)
        .unzip();
    let other_file = |(path, before, after): (std::path::PathBuf, Option<Vec<u8>>, _)| Change {
        path: scope.display(&path),
        renamed_from: None,
        before: before.map(Arc::from),
        after: Some(after),
        group,
        rewrites: Vec::new(),
    };
    let modules = folders.iter().filter(|folder| folder.writable && !folder.files.is_empty());
    Outcome(Migration {
        modules: modules
            .map(|it| Module {
                path: scope.display(&it.path),
                dialect: it.dialect,
                evidence: it.evidence.clone(),
            })
            .collect(),
        changes: changes.into_iter().flatten().chain(written.into_iter().map(other_file)).collect(),
        findings: findings.into_iter().flatten().collect(),
        failures: input.problems.into_iter().map(|problem| failure(problem, scope)).collect(),
        notes: input.notes,
        roots,
        read_only,
        kept,
        ..Migration::default()
    })
}

/// Lays the document out and puts its form back; `None` if nothing about it has changed.
fn final_bytes(document: &mut Document, was_legacy: bool) -> Option<Vec<u8>> {
    // 0.11 gave a heredoc LF whatever the file had, so that is its value.
    let keeps_lf = was_legacy && document.writable && document.form.has_crlf(Span::new(0, usize::MAX >> 32));
    if document.history.is_empty() && !keeps_lf {
        return None;
    }
    if !keeps_lf {
        document.tree = Tree::empty();
    }
    if !document.is_json {
        let tidied = layout::tidy(&document.text, document.history.touched());
        let edits: Vec<Edit> = tidied.into_iter().map(|(span, text)| Edit::text(span, text)).collect();
        if revise(document, &edits.iter().collect::<Vec<_>>()) && keeps_lf {
            document.parse(document.language).ok()?;
        }
    }
    let mut heredocs: Vec<Span> = Vec::new();
    if keeps_lf {
        let outermost = document.nodes().filter(|node| node.is_heredoc());
        heredocs.extend(outermost.map(|heredoc| heredoc.span()));
        heredocs.sort();
    }
    Some(document.form.encode(&document.text, &document.history, &heredocs))
}

fn finding(
    record: PlacedDiagnostic,
    path: std::path::PathBuf,
    original: &Arc<str>,
    lines: &LineIndex,
) -> Finding {
    let Place { line, column, excerpt } = Place::new(original, lines, record.span);
    let PlacedDiagnostic { name, level, message, headline, .. } = record;
    Finding { name: name.into_owned(), level, path, line, column, message, headline, excerpt }
}

fn failure(problem: LoadFailure, disk: &dyn Disk) -> Failure {
    let nowhere = Place { line: 0, column: 0, excerpt: None };
    let Place { line, column, excerpt } =
        problem.place.map_or(nowhere, |(text, span)| Place::new(&text, &LineIndex::new(&text), span));
    Failure { path: disk.display(&problem.path), line, column, message: problem.message, excerpt }
}

/// The order of everything follows from paths and lines, never from threads.
pub(super) fn merge(
    outcomes: impl Iterator<Item = Outcome>,
    notes: Vec<PathNote>,
    options: &Options,
) -> Migration {
    let mut all = Migration { notes, target: options.target, ..Migration::default() };
    all.absorb(outcomes.map(|Outcome(part)| part));
    all.findings.sort_by(|left, right| {
        (&left.path, left.line, left.column).cmp(&(&right.path, right.line, right.column))
    });
    // One cause is reported once for each folder, but manual work at each place.
    let mut seen = FxHashSet::default();
    all.findings.retain(|finding| match finding.level {
        Level::Manual => seen.insert((finding.path.clone(), finding.line, finding.message.clone())),
        _ if advice::is_said_once(&finding.name) => {
            seen.insert((Default::default(), 0, finding.message.clone()))
        }
        _ => seen.insert((
            finding.path.parent().map(Into::into).unwrap_or_default(),
            0,
            finding.message.clone(),
        )),
    });
    all
}
