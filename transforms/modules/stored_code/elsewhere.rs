//! Predicts whether the run changes the code of a module that is migrated separately from this estate.

use std::path::{Path, PathBuf};

use crate::Dialect;
use crate::analysis::{Context, Estate, Folder, dialect};
use crate::rewrite::{Stage, Transform, diagnostics_of};
use crate::syntax::{Document, FileId, FileKind, read_either};

/// Whether `file` is Terraform code that this run migrates with other modules.
pub(super) fn is_migrated(cx: &Context<'_>, file: &Path) -> bool {
    kind_of(file).is_some()
        && !file.iter().any(|name| name == ".terraform")
        && cx.disk.exists(file)
        && cx.disk.is_writable(file)
        && cx.estate.documents.iter().all(|document| document.path != file)
}

/// The first of `files` that is certain to change. They must be sorted, and migrated with other modules.
pub(super) fn first_changed<'f>(cx: &Context<'_>, files: &'f [PathBuf]) -> Option<&'f PathBuf> {
    files.chunk_by(|left, right| left.parent() == right.parent()).find_map(|siblings| {
        let changed = rewritten_files(cx, siblings.first()?.parent()?)?;
        siblings.iter().find(|file| changed.contains(file))
    })
}

/// The files that the first pass rewrites in the module at `folder`. `None` if it is not a 0.11 module.
fn rewritten_files(outer: &Context<'_>, folder: &Path) -> Option<Vec<PathBuf>> {
    let estate = read_module(outer, folder)?;
    let cx = Context::new(&estate, outer.options, outer.schemas, outer.disk);
    if dialect::decide(&cx).first()?.dialect != Dialect::Legacy {
        return None;
    }
    let runs_first = |transform: &&dyn Transform| {
        let doc = transform.doc();
        matches!(doc.stage, Stage::Syntax | Stage::Meaning | Stage::Repair)
            && !cx.options.skip.iter().any(|name| name == doc.name)
    };
    let transforms: Vec<_> = crate::transforms::all().filter(runs_first).collect();
    let diagnostics = diagnostics_of(&transforms, &cx);
    let edits = diagnostics.iter().flat_map(|diagnostic| &diagnostic.fix.edits);
    Some(edits.map(|(file, _)| estate.documents[file.0].path.clone()).collect())
}

fn read_module(cx: &Context<'_>, folder: &Path) -> Option<Estate> {
    let mut estate = Estate::default();
    let mut module = Folder::new(folder.to_owned());
    for path in cx.disk.files_below(folder).into_iter().filter(|file| file.parent() == Some(folder)) {
        let Some(kind) = kind_of(&path) else { continue };
        let (_, bytes) = cx.disk.read(&path)?;
        let id = FileId(estate.documents.len());
        let mut document = Document { id, ..Document::new(path, kind, &bytes) };
        read_either(&mut document).ok()?;
        estate.documents.push(document);
        if kind == FileKind::Configuration {
            module.files.push(id);
        } else {
            module.variable_files.push(id);
        }
    }
    // A variable file without a module is migrated only on request.
    if module.files.is_empty() {
        return None;
    }
    estate.folders.push(module);
    Some(estate)
}

fn kind_of(file: &Path) -> Option<FileKind> {
    match Path::new(file.to_str()?.trim_end_matches(".json")).extension()?.to_str()? {
        "tf" | "tofu" => Some(FileKind::Configuration),
        "tfvars" => Some(FileKind::Variables),
        _ => None,
    }
}
