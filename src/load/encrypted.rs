//! Files that git-crypt has encrypted.

use super::listing::{File, Listing};
use super::{Group, Scope, assemble};
use crate::analysis::Disk;
use crate::migration::PathNote;
use crate::schema::Schemas;
use crate::{Dialect, Options};

const HEADER: &[u8] = b"\0GITCRYPT\0";
const CAUSE: &str = "git-crypt has encrypted this file; run `git-crypt unlock`, and then tflift again";

/// Returns `bytes`, or the reason why they cannot be read if they are encrypted.
pub(super) fn refuse(bytes: Vec<u8>) -> Result<Vec<u8>, String> {
    if bytes.starts_with(HEADER) { Err(CAUSE.to_owned()) } else { Ok(bytes) }
}

fn is_encrypted(file: &File) -> bool {
    file.bytes.as_ref().is_err_and(|reason| reason == CAUSE)
}

fn remove_encrypted(listing: &mut Listing) {
    let automatic = listing.variables.iter().take(listing.automatic_variables);
    listing.automatic_variables = automatic.filter(|file| !is_encrypted(file)).count();
    listing.variables.retain(|file| !is_encrypted(file));
}

/// Leaves out the encrypted variable files of modern modules, which need no migration. Returns a note for each.
pub(super) fn skip_where_modern(
    groups: &mut [Group],
    scope: &Scope,
    options: &Options,
    schemas: &Schemas,
) -> Vec<PathNote> {
    if !groups.iter().flat_map(|group| &group.listings).flat_map(|it| &it.variables).any(is_encrypted) {
        return Vec::new();
    }
    let mut is_modern = Vec::new();
    for group in groups.iter() {
        let mut readable = Group { listings: group.listings.clone(), ..Group::default() };
        readable.listings.iter_mut().for_each(remove_encrypted);
        let folders = assemble(&readable, scope, options, schemas, &[]).estate.folders;
        for (folder, listing) in folders.iter().zip(&group.listings) {
            is_modern.push((!listing.configuration.is_empty()).then_some(folder.dialect == Dialect::Modern));
        }
    }
    // A file in a folder of its own may belong to any module.
    let all_are_modern = is_modern.iter().flatten().all(|is_modern| *is_modern);
    let mut notes = Vec::new();
    for (listing, is_modern) in groups.iter_mut().flat_map(|group| &mut group.listings).zip(is_modern) {
        if !is_modern.unwrap_or(all_are_modern) {
            continue;
        }
        for file in
            listing.variables.iter().filter(|file| is_encrypted(file) && scope.is_writable(&file.path))
        {
            notes.push(PathNote::new(
                scope.display(&file.path),
                "was not read, because git-crypt has encrypted it",
            ));
        }
        remove_encrypted(listing);
    }
    notes
}
