//! Reads one root module and the modules that it calls, and nothing around them.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::listing::{File, Listing};
use super::{LoadFailure, downloads};
use crate::Target;
use crate::analysis::{Estate, Folder, ModuleId};
use crate::syntax::{Document, FileId, FileKind, Language, read_either};

/// How [`root`] reads the code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// As Terraform 1.x would: HCL 2 is tried first, and downloaded modules are included.
    Migrated,
    /// As the migration would: 0.11 is tried first. Only local modules are included.
    AsWritten,
}

/// The root is the first module. Its variable files are the automatic ones in its folder, then `given`. A
/// file that cannot be read is left empty.
pub(crate) fn root(
    folder: &Path,
    given: &[PathBuf],
    reading: Reading,
    target: Target,
) -> (Estate, Vec<LoadFailure>) {
    let root = Listing::read(folder, &Default::default(), target);
    root_of(root, given, reading, target)
}

pub(super) fn root_of(
    root: Listing,
    given: &[PathBuf],
    reading: Reading,
    target: Target,
) -> (Estate, Vec<LoadFailure>) {
    let folder = &root.path.clone();
    let scope = super::Scope::default();
    let mut listings = vec![root];
    let mut ids = FxHashMap::from_iter([(folder.to_owned(), ModuleId(0))]);
    let mut estate = Estate::default();
    let mut problems = Vec::new();
    let manifest =
        if reading == Reading::Migrated { downloads::manifest(folder) } else { Default::default() };
    while let Some(mut listing) = listings.get(estate.folders.len()).cloned() {
        downloads::resolve(&mut listing, &manifest);
        let mut module = Folder { init_evidence: listing.init_evidence, ..Folder::new(listing.path.clone()) };
        module.installed =
            listing.path.strip_prefix(folder).is_ok_and(|below| below.starts_with(".terraform"));
        for (source, path) in listing.sources {
            let id = *ids.entry(path).or_insert_with_key(|path| {
                listings.push(Listing::read(path, &scope, target));
                ModuleId(listings.len() - 1)
            });
            module.sources.insert(Folder::source_key(&source).to_owned(), id);
        }
        problems.extend(listing.problem.map(|message| LoadFailure {
            path: listing.path,
            place: None,
            message,
        }));
        let mut add = |file: File, kind| {
            let (document, problem) = parse(file, kind, FileId(estate.documents.len()), reading);
            problems.extend(problem);
            estate.documents.push(document);
            FileId(estate.documents.len() - 1)
        };
        module.files = listing.configuration.into_iter().map(|it| add(it, FileKind::Configuration)).collect();
        if estate.folders.is_empty() {
            let automatic = listing.variables.into_iter().take(listing.automatic_variables);
            let files = automatic.chain(given.iter().cloned().map(File::read));
            module.variable_files = files.map(|file| add(file, FileKind::Variables)).collect();
            module.automatic_variable_files = listing.automatic_variables;
        }
        estate.folders.push(module);
    }
    (estate, problems)
}

fn parse(file: File, kind: FileKind, id: FileId, reading: Reading) -> (Document, Option<LoadFailure>) {
    let mut document = Document { id, ..file.document(kind) };
    let problem = match file.bytes {
        Err(message) => Some((None, message)),
        Ok(_) if reading == Reading::Migrated && document.parse(Language::Modern).is_ok() => None,
        Ok(_) => read_either(&mut document)
            .err()
            .map(|error| (Some((document.text.clone(), error.span)), error.message)),
    };
    (document, problem.map(|(place, message)| LoadFailure { path: file.path, place, message }))
}
