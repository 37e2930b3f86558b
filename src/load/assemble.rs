//! Parses a group of folders into an estate, sets aside the modules that cannot be migrated, and decides the
//! language of each module.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::listing::{File, Listing};
use super::{Group, Scope, terragrunt};
use crate::analysis::{Context, Disk, Estate, Folder, ModuleId, StateInputs, dialect};
use crate::migration::PathNote;
use crate::schema::Schemas;
use crate::syntax::{Document, FileId, FileKind, Language, read_either};
use crate::text::Span;
use crate::{Dialect, Options};

pub(crate) struct Assembled {
    pub(crate) estate: Estate,
    /// The bytes of each document's file, as they were read.
    pub(crate) bytes: Vec<Arc<[u8]>>,
    pub(crate) problems: Vec<LoadFailure>,
    pub(crate) notes: Vec<PathNote>,
    /// The folders of the Terragrunt units whose settings have an error.
    pub(crate) stopped_units: Vec<PathBuf>,
}

/// An error in a file or folder. The modules that contain it are not migrated.
#[derive(Clone, Debug)]
pub(crate) struct LoadFailure {
    pub(crate) path: PathBuf,
    /// The file's original text and the span of the error, if the error has a position.
    pub(crate) place: Option<(Arc<str>, Span)>,
    pub(crate) message: String,
}

/// Builds the estate of `group`. The modules with `known` failures, from an earlier attempt, are set aside.
pub(crate) fn assemble(
    group: &Group,
    scope: &Scope,
    options: &Options,
    schemas: &Schemas,
    known: &[LoadFailure],
) -> Assembled {
    let (files, mut folders) = index_files(group, scope);
    let parse = |(id, (file, kind)): (usize, &(&File, FileKind))| parse(file, *kind, FileId(id), scope);
    let (documents, problems): (Vec<_>, Vec<_>) =
        files.par_iter().with_min_len(super::FILES_PER_TASK).enumerate().map(parse).unzip();
    let of_folder = |listing: &Listing| {
        Some(LoadFailure { path: listing.path.clone(), place: None, message: listing.problem.clone()? })
    };
    let problems = problems
        .into_iter()
        .flatten()
        .chain(group.listings.iter().filter_map(of_folder))
        .chain(known.iter().cloned());
    let mut problems: Vec<LoadFailure> = problems.collect();

    let is_faulty = |path: &Path| problems.iter().any(|problem| problem.path == path);
    let mut unread: Vec<bool> = (folders.iter())
        .map(|folder| {
            is_faulty(&folder.path) || folder.all_files().any(|file| is_faulty(&documents[file.0].path))
        })
        .collect();
    for (unread, listing) in unread.iter_mut().zip(&group.listings) {
        *unread |= listing.terragrunt.is_stopped;
    }
    let migrated = |path: &Path| {
        let holds = |folder: &&Folder| {
            folder.path == path || folder.all_files().any(|file| documents[file.0].path == path)
        };
        folders.iter().filter(holds).any(|folder| folder.writable)
    };
    problems.retain(|problem| migrated(&problem.path));
    let stopped: Vec<bool> =
        folders.iter().zip(&unread).map(|(folder, unread)| *unread && folder.writable).collect();
    hide_unread(&mut folders, &mut unread);

    let mut estate =
        Estate { folders, documents, remote_states: group.remote_states.clone(), units: Vec::new() };
    decide_dialects(&mut estate, group, scope, options, schemas);
    freeze_incomplete_modules(&mut estate, group, &files, &stopped);
    let notes = unused_variable_files(&estate, group, scope);
    let bytes = files.iter().map(|(file, _)| file.bytes.clone().unwrap_or_default()).collect();
    let mut assembled = Assembled { estate, bytes, problems, notes, stopped_units: Vec::new() };
    terragrunt::add_to_estate(&mut assembled, group, scope);
    assembled
}

/// Lists each file once, even if several folders link to it, and builds the folders that refer to the list.
fn index_files<'g>(group: &'g Group, scope: &Scope) -> (Vec<(&'g File, FileKind)>, Vec<Folder>) {
    let mut files = Vec::new();
    let mut ids = FxHashMap::default();
    let mut id_of = |file: &'g File, kind| {
        *ids.entry(&file.path).or_insert_with(|| {
            files.push((file, kind));
            FileId(files.len() - 1)
        })
    };
    // A file that is given both as variables and as backend settings is migrated as a variable file.
    let variable_files: rustc_hash::FxHashSet<&Path> =
        group.listings.iter().flat_map(|it| &it.variables).map(|file| &*file.path).collect();
    let backend_kind = |file: &File| {
        if variable_files.contains(&*file.path) { FileKind::Variables } else { FileKind::BackendConfig }
    };
    let modules = group.listings.iter().enumerate().filter(|(_, listing)| !listing.configuration.is_empty());
    let modules: FxHashMap<&Path, ModuleId> =
        modules.map(|(id, listing)| (&*listing.path, ModuleId(id))).collect();
    let called: rustc_hash::FxHashSet<&Path> =
        group.listings.iter().flat_map(|it| &it.sources).map(|(_, folder)| &**folder).collect();
    let mut folders = Vec::new();
    for listing in &group.listings {
        let is_root = !listing.configuration.is_empty() && !called.contains(&*listing.path);
        let given = group
            .given_variables
            .iter()
            .filter(|given| is_root && listing.variables.iter().all(|own| own.path != given.path));
        let source = |(source, folder): &(String, PathBuf)| {
            Some((Folder::source_key(source).to_owned(), *modules.get(&**folder)?))
        };
        folders.push(Folder {
            files: listing.configuration.iter().map(|file| id_of(file, FileKind::Configuration)).collect(),
            variable_files: listing
                .variables
                .iter()
                .chain(given)
                .map(|file| id_of(file, FileKind::Variables))
                .collect(),
            joined_files: (listing
                .configuration
                .iter()
                .filter(|it| listing.terragrunt.joined.contains(&it.path)))
            .map(|file| id_of(file, FileKind::Configuration))
            .collect(),
            is_run_by_unit: listing.terragrunt.is_run,
            automatic_variable_files: listing.automatic_variables,
            sources: listing.sources.iter().filter_map(source).collect(),
            writable: scope.holds_folder(&listing.path),
            installed: listing.path.iter().any(|name| name == ".terraform"),
            init_evidence: listing.init_evidence.clone(),
            state_inputs: listing.configured.inputs(|file| id_of(file, backend_kind(file))),
            call_remarks: scope.overlay.remarks.get(&listing.path).cloned().unwrap_or_default(),
            ..Folder::new(listing.path.clone())
        });
    }
    (files, folders)
}

fn parse(file: &File, kind: FileKind, id: FileId, scope: &Scope) -> (Document, Option<LoadFailure>) {
    let mut document = Document { id, writable: scope.is_writable(&file.path), ..file.document(kind) };
    let problem = match &file.bytes {
        Err(message) => Some((None, message.clone())),
        Ok(_) => read_either(&mut document)
            .err()
            .map(|error| (Some((document.text.clone(), error.span)), error.message)),
    };
    (document, problem.map(|(place, message)| LoadFailure { path: file.path.clone(), place, message }))
}

/// Hides the modules that could not be read from their callers, and marks the modules that they call.
fn hide_unread(folders: &mut [Folder], unread: &mut [bool]) {
    for id in (0..folders.len()).filter(|id| unread[*id]) {
        let folder = &mut folders[id];
        folder.files = Vec::new();
        folder.variable_files = Vec::new();
        folder.state_inputs = StateInputs::default();
        folder.writable = false;
        for callee in std::mem::take(&mut folder.sources).into_values() {
            folders[callee.0].unread_callers.push(ModuleId(id));
        }
    }
    folders.iter_mut().for_each(|folder| folder.sources.retain(|_, callee| !unread[callee.0]));
}

fn decide_dialects(estate: &mut Estate, group: &Group, scope: &Scope, options: &Options, schemas: &Schemas) {
    // Mark modules that parse only as HCL 2 first, so that detection uses the right provider schemas for
    // them.
    for folder in &mut estate.folders {
        if folder.files.iter().any(|file| estate.documents[file.0].language == Language::Modern) {
            folder.dialect = Dialect::Modern;
        }
    }
    let decisions = dialect::decide(&Context::new(estate, options, schemas, scope));
    let mut legacy = vec![false; estate.documents.len()];
    for ((folder, decision), listing) in estate.folders.iter_mut().zip(decisions).zip(&group.listings) {
        folder.dialect = decision.dialect;
        folder.evidence = decision.evidence;
        folder.guessed = decision.guessed;
        // A variable file that no 0.11 module uses may be migrated already, so it is migrated only on
        // request.
        let requested = |file: &FileId| {
            options.from == Some(Dialect::Legacy) && scope.is_named(&estate.documents[file.0].path)
        };
        if listing.terragrunt.has_lone_values {
            folder.dialect = Dialect::Legacy;
            folder.guessed = false;
        } else if folder.files.is_empty()
            || folder.dialect != Dialect::Legacy && folder.variable_files.iter().any(requested)
        {
            let wanted = |file: &FileId| {
                requested(file)
                    || options.from == Some(Dialect::Legacy)
                        && !scope.paths.iter().any(|it| it.file.is_some())
            };
            let mut files: Vec<_> = folder.variable_files.iter().copied().filter(wanted).collect();
            let mut dialect = Dialect::Legacy;
            let mut evidence = "--from says so".to_owned();
            if files.is_empty() {
                // These values reach no unit, so only the `terragrunt` block leaves the file.
                let for_terragrunt = |file: &FileId| {
                    let document = &estate.documents[file.0];
                    document.items().any(|it| it.name() == "terragrunt")
                };
                files = folder.variable_files.iter().copied().filter(for_terragrunt).collect();
                if !files.is_empty() {
                    (dialect, evidence) = (Dialect::Modern, "only Terragrunt's settings are here".to_owned());
                }
            }
            *folder = Folder {
                variable_files: files,
                writable: folder.writable,
                dialect,
                evidence,
                ..Folder::new(folder.path.clone())
            };
        }
        folder.all_files().for_each(|file| legacy[file.0] |= folder.dialect.keeps_legacy_values(options));
        if folder.dialect == Dialect::HalfMigrated && options.from == Some(Dialect::Legacy) {
            folder.all_files().for_each(|file| estate.documents[file.0].prefer_legacy());
        }
    }
    for document in estate.documents.iter().filter(|document| document.kind == FileKind::Variables) {
        legacy[document.id.0] &= !document.text.lines().any(|line| line.trim() == dialect::MIGRATED_MARK);
    }
    // Backend settings mean the same in both languages.
    for document in estate.documents.iter().filter(|document| document.kind == FileKind::BackendConfig) {
        legacy[document.id.0] = false;
    }
    let modern = estate
        .documents
        .par_iter_mut()
        .with_min_len(super::FILES_PER_TASK)
        .filter(|document| !legacy[document.id.0] && document.language == Language::Legacy);
    // A file that does not parse as HCL 2 keeps its 0.11 tree, and is converted like any 0.11 file.
    modern.for_each(|document| drop(document.parse(Language::Modern)));
}

/// A note for each variable file that was named as a path, has no module, and so is not migrated.
fn unused_variable_files(estate: &Estate, group: &Group, scope: &Scope) -> Vec<PathNote> {
    let strays = group.listings.iter().filter(|it| it.configuration.is_empty()).flat_map(|it| &it.variables);
    let is_named = |file: &&File| scope.is_named(&file.path);
    let is_left = |file: &&File| {
        group.given_variables.iter().all(|given| given.path != file.path)
            && estate.documents.iter().any(|document| document.path == file.path && !document.writable)
    };
    let note = |file: &File| {
        PathNote::new(
            scope.display(&file.path),
            "was not changed, because no module uses it. Pass it with `--var-file` together with its root \
             module, or pass `--from 0.11` to migrate it alone",
        )
    };
    strays.filter(is_named).filter(is_left).map(note).collect()
}

/// Makes a 0.11 module read-only if one of its files cannot be changed, and likewise the modules that share a
/// file with it.
fn freeze_incomplete_modules(
    estate: &mut Estate,
    group: &Group,
    files: &[(&File, FileKind)],
    stopped: &[bool],
) {
    let ids: FxHashMap<&Path, usize> =
        files.iter().enumerate().map(|(id, (file, _))| (&*file.path, id)).collect();
    let mut frozen: Vec<bool> = estate.documents.iter().map(|document| !document.writable).collect();
    loop {
        for ((listing, folder), stopped) in group.listings.iter().zip(&estate.folders).zip(stopped) {
            let shared = listing.files().filter(|file| {
                *stopped
                    || !folder.writable
                        && (file.path.starts_with(&folder.path)
                            || file.name.contains(".tf.")
                            || file.name.ends_with(".tf"))
            });
            // 0.11 must still be able to read the backend settings of a root that is left behind.
            let is_left_behind = !folder.writable && folder.dialect == Dialect::Legacy;
            let shared = shared.chain(listing.configured.backend_files().filter(|_| is_left_behind));
            shared.filter_map(|file| ids.get(&*file.path)).for_each(|id| frozen[*id] = true);
        }
        let mut settled = true;
        for folder in
            estate.folders.iter_mut().filter(|folder| folder.writable && folder.dialect == Dialect::Legacy)
        {
            if let Some(file) = folder.files.iter().find(|file| frozen[file.0]) {
                folder.held_back_by = Some(*file);
                folder.writable = false;
                settled = false;
            }
        }
        if settled {
            break;
        }
    }
    estate.documents.iter_mut().for_each(|document| document.writable = false);
    for file in estate.folders.iter().filter(|folder| folder.writable).flat_map(Folder::all_files) {
        estate.documents[file.0].writable = !frozen[file.0];
    }
}
