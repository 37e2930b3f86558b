//! Turns finished runs into a [`Migration`].

use std::sync::Arc;

use rayon::prelude::*;

use super::apply::{PlacedDiagnostic, Run, revise};
use super::{repeats, roots};
use crate::analysis::{Context, Disk, Estate, Folder};
use crate::load::{Assembled, FILES_PER_TASK, LoadFailure, Scope};
use crate::migration::{Location, ModuleCall, PathNote, Rewrite, UnchangedFile};
use crate::rewrite::TransformDoc;
use crate::syntax::{Document, FileKind, Tree};
use crate::terraform::terragrunt::DOT_FILE;
use crate::text::{Edit, LineIndex, Span};
use crate::{Change, Dialect, Failure, Finding, Migration, Module, Options, layout};

/// The part of the migration that one group of modules gives.
pub(super) fn migration(run: Run<'_>, group: usize) -> Migration {
    let scope = run.settings.scope;
    let cx = run.context();
    let roots = roots::of(&run, &cx);
    let calls = outward_calls(&cx);
    drop(cx);
    let variables = variables(&run.input.estate);
    let needs_state_repair = !run.state_changes.is_empty();
    let Run { input, records, rewrites, written, .. } = run;
    let documents = &input.estate.documents;
    let modules = modules(&input.estate, scope);
    let units = input.estate.units.iter().map(|unit| &unit.folder).chain(&input.stopped_units);
    let units = units.map(|folder| scope.display(folder)).collect();
    let unchanged = unchanged_files(&input, scope, group);
    let left_behind = left_behind(&input.estate);
    let skipped = left_behind.iter().filter(|folder| scope.holds_folder(folder)).cloned().collect();
    let read_only = documents.iter().filter(|it| !it.writable).map(|it| it.path.clone()).collect();

    let files = file_results(&input, records, rewrites);
    let (changes, findings): (Vec<_>, Vec<_>) = (input.estate.documents.into_par_iter().zip(files))
        .with_min_len(FILES_PER_TASK)
        .map(|(document, file)| finish_file(document, file, scope, group))
        .unzip();
    let other_files = written.into_iter().map(|(path, before, after)| Change {
        before: before.map(Arc::from),
        ..Change::create(scope.display(&path), after, group)
    });
    Migration {
        modules,
        changes: changes.into_iter().flatten().chain(other_files).collect(),
        findings: findings.into_iter().flatten().collect(),
        failures: input.problems.into_iter().map(|problem| failure(problem, scope)).collect(),
        notes: input.notes,
        roots,
        calls,
        units,
        read_only,
        left_behind,
        skipped,
        unchanged,
        variables,
        needs_state_repair,
        ..Migration::default()
    }
}

fn left_behind(estate: &Estate) -> Vec<std::path::PathBuf> {
    let is_legacy =
        |it: &&Folder| !it.writable && !it.installed && !it.files.is_empty() && it.dialect == Dialect::Legacy;
    estate.folders.iter().filter(is_legacy).map(|folder| folder.path.clone()).collect()
}

fn variables(estate: &Estate) -> Vec<String> {
    let blocks = estate.documents.iter().flat_map(Document::items).filter(|item| item.name() == "variable");
    blocks.map(|block| block.label(0).to_owned()).collect()
}

fn modules(estate: &Estate, scope: &Scope) -> Vec<Module> {
    let migrated = estate.folders.iter().filter(|folder| folder.writable && !folder.files.is_empty());
    migrated
        .map(|it| Module {
            path: scope.display(&it.path),
            dialect: it.dialect,
            evidence: it.evidence.clone(),
        })
        .collect()
}

/// The calls of the migrated modules, apart from those to a folder below the caller.
fn outward_calls(cx: &Context<'_>) -> Vec<ModuleCall> {
    let mut calls = Vec::new();
    for module in cx.modules() {
        for call in module.calls.values() {
            let Some(source) = call.literal("source").filter(|it| !it.starts_with("./")) else { continue };
            let caller = cx.disk.display(&module.folder.path);
            let version = call.literal("version").map(str::to_owned);
            calls.push(ModuleCall { caller, source: source.to_owned(), version });
        }
    }
    calls
}

fn unchanged_files(input: &Assembled, scope: &Scope, group: usize) -> Vec<UnchangedFile> {
    let mut files = Vec::new();
    for (document, bytes) in input.estate.documents.iter().zip(&input.bytes) {
        if document.writable && document.history.is_empty() && document.new_path.is_none() {
            files.push(UnchangedFile { path: scope.display(&document.path), bytes: bytes.clone(), group });
        }
    }
    files
}

/// What a run knows about one document, apart from its text.
#[derive(Default)]
struct FileResult {
    /// The file's bytes as they were read, or `None` for a new file.
    before: Option<Arc<[u8]>>,
    was_legacy: bool,
    /// How many modules contain the file. Links can make it more than one.
    owners: usize,
    diagnostics: Vec<PlacedDiagnostic>,
    rewrites: Vec<(&'static TransformDoc, usize)>,
}

/// One result for each document, in the order of the documents.
fn file_results(
    input: &Assembled,
    diagnostics: Vec<PlacedDiagnostic>,
    rewrites: Vec<Vec<(&'static TransformDoc, usize)>>,
) -> Vec<FileResult> {
    let new = |id| FileResult { before: input.bytes.get(id).cloned(), ..FileResult::default() };
    let mut files: Vec<FileResult> = (0..input.estate.documents.len()).map(new).collect();
    for folder in &input.estate.folders {
        for id in folder.all_files() {
            files[id.0].was_legacy |= folder.dialect == Dialect::Legacy;
            files[id.0].owners += 1;
        }
    }
    for diagnostic in diagnostics {
        files[diagnostic.file.0].diagnostics.push(diagnostic);
    }
    for (file, rewrites) in files.iter_mut().zip(rewrites) {
        file.rewrites = rewrites;
    }
    files
}

/// The change to one file, if there is any, and the file's findings.
fn finish_file(
    mut document: Document,
    file: FileResult,
    scope: &Scope,
    group: usize,
) -> (Option<Change>, Vec<Finding>) {
    let original = document.original.clone().unwrap_or_default();
    let needs_lines = !file.diagnostics.is_empty() || !file.rewrites.is_empty();
    let lines = if needs_lines { LineIndex::new(&original) } else { LineIndex::default() };
    let path = scope.display(&document.path);
    let findings =
        file.diagnostics.into_iter().map(|it| finding(it, path.clone(), &original, &lines)).collect();

    let edited =
        final_bytes(&mut document, file.was_legacy).filter(|after| file.before.as_deref() != Some(after));
    if edited.is_none() && document.new_path.is_none() {
        return (None, findings);
    }
    let after = edited.or_else(|| file.before.as_deref().map(<[u8]>::to_vec));
    // Settings that shared a file with values make a new file, because the old file stays.
    let is_settings = document.kind == FileKind::Terragrunt;
    let is_new = is_settings && document.new_path.is_some() && !document.path.ends_with(DOT_FILE);
    let change = Change {
        path: document.new_path.as_ref().map_or_else(|| path.clone(), |new| scope.display(new)),
        renamed_from: (document.new_path.is_some() && !is_new).then_some(path),
        // An emptied file is removed, unless that would leave another module's link dangling.
        after: after.filter(|after| !after.trim_ascii().is_empty() || file.owners > 1 || is_settings),
        before: file.before.filter(|_| !is_new),
        group,
        copied: None,
        rewrites: file
            .rewrites
            .iter()
            .map(|(doc, at)| Rewrite { name: doc.name, line: lines.line(*at) })
            .collect(),
    };
    (Some(change), findings)
}

/// Formats the edited lines, and restores the file's encoding and line endings. `None` if it is unchanged.
fn final_bytes(document: &mut Document, was_legacy: bool) -> Option<Vec<u8>> {
    // 0.11 read heredocs with LF line endings even in a CRLF file. They must be written with LF to keep their
    // values.
    let keeps_lf = was_legacy && document.writable && document.form.has_crlf(Span::new(0, usize::MAX >> 32));
    if document.history.is_empty() && !keeps_lf {
        return None;
    }
    if !keeps_lf {
        document.tree = Tree::empty();
    }
    if !document.is_json {
        let whole = [Span::new(0, document.text.len())];
        let is_moved = document.kind == FileKind::Terragrunt && document.new_path.is_some();
        let tidied = layout::tidy(&document.text, if is_moved { &whole } else { document.history.touched() });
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
    let Location { line, column, excerpt } = Location::new(original, lines, record.span);
    let PlacedDiagnostic { name, level, message, headline, .. } = record;
    Finding {
        name: name.into_owned(),
        level,
        path,
        line,
        column,
        message: message.to_string(),
        parts: message,
        headline,
        also: Vec::new(),
        excerpt,
    }
}

fn failure(problem: LoadFailure, disk: &dyn Disk) -> Failure {
    let nowhere = Location { line: 0, column: 0, excerpt: None };
    let Location { line, column, excerpt } =
        problem.place.map_or(nowhere, |(text, span)| Location::new(&text, &LineIndex::new(&text), span));
    Failure { path: disk.display(&problem.path), line, column, message: problem.message, excerpt }
}

/// Merges the groups' results. They are sorted by path and line, so the output does not depend on thread
/// timing.
pub(super) fn merge(
    parts: impl Iterator<Item = Migration>,
    notes: Vec<PathNote>,
    options: &Options,
) -> Migration {
    let mut all = Migration { notes, target: options.target, ..Migration::default() };
    all.absorb(parts);
    all.findings = repeats::fold(std::mem::take(&mut all.findings));
    all
}
