//! The Terraform files of one folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::scope::MAX_FILE_SIZE;
use super::signs;
use crate::analysis::Signs;

#[derive(Clone, Debug)]
pub(super) struct File {
    /// Its name in the folder.
    pub(super) name: String,
    /// With links resolved.
    pub(super) path: PathBuf,
    /// Or why it cannot be read.
    pub(super) bytes: Result<Arc<[u8]>, String>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Listing {
    pub(super) path: PathBuf,
    /// In the order in which Terraform loads them.
    pub(super) configuration: Vec<File>,
    /// Those that Terraform loads by itself come first.
    pub(super) variables: Vec<File>,
    pub(super) automatic_variables: usize,
    /// The folder that each `source` string leads to. Found by a scan of the text, so that it holds for
    /// files that do not parse too; a false match does no harm.
    pub(super) sources: Vec<(String, PathBuf)>,
    /// The `source` strings that lead to no folder yet.
    pub(super) remote_sources: Vec<String>,
    pub(super) signs: Signs,
    /// Why the module cannot be migrated.
    pub(super) problem: Option<String>,
}

impl File {
    pub(super) fn read(path: PathBuf) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let read = || {
            let link = fs::symlink_metadata(&path)?;
            let real = if link.is_symlink() { fs::canonicalize(&path)? } else { path.clone() };
            let file = if link.is_symlink() { fs::metadata(&real)? } else { link };
            let bytes = match file.len() {
                _ if !file.is_file() => Err("this is not a regular file".to_owned()),
                size if size > MAX_FILE_SIZE => {
                    Err(format!("this file is larger than tflift's limit of {} MiB", MAX_FILE_SIZE >> 20))
                }
                _ => Ok(fs::read(&real)?.into()),
            };
            Ok((real, bytes))
        };
        let (path, bytes) = read().unwrap_or_else(|error: std::io::Error| {
            (path.clone(), Err(format!("cannot read this file: {error}")))
        });
        Self { name, path, bytes }
    }
}

impl Listing {
    pub(super) fn read(path: &Path, pins: &signs::Pins) -> Self {
        let mut listing = Self { path: path.to_owned(), ..Self::default() };
        let entries = match fs::read_dir(path) {
            Ok(entries) => entries.flatten(),
            Err(error) => {
                return Self { problem: Some(format!("cannot read this folder: {error}")), ..listing };
            }
        };
        let mut names = Vec::new();
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            // Terraform skips hidden files and editors' leftovers.
            let is_plain = || entry.file_type().is_ok_and(|kind| kind.is_file());
            let is_file = || !name.starts_with(['.', '#']) && (is_plain() || !entry.path().is_dir());
            match name.trim_end_matches(".json").rsplit_once('.') {
                Some((_, "tf")) if is_file() => listing.configuration.push(File::read(entry.path())),
                Some((_, "tfvars")) if is_file() => listing.variables.push(File::read(entry.path())),
                _ if crate::write::is_journal(&entry.file_name()) => {
                    let advice = "an earlier `tflift --write` was cut short here; run it again, which first undoes or finishes that one";
                    listing.problem = Some(advice.to_owned());
                }
                _ => names.push(name),
            }
        }
        let stem = |file: &File| file.name.trim_end_matches(".json").trim_end_matches(".tf").to_owned();
        listing.configuration.sort_by_cached_key(|file| {
            (stem(file) == "override" || stem(file).ends_with("_override"), file.name.clone())
        });
        listing.variables.sort_by_cached_key(|file| (load_order(&file.name), file.name.clone()));
        listing.automatic_variables =
            listing.variables.iter().filter(|file| load_order(&file.name) < 2).count();
        if !listing.configuration.is_empty() {
            listing.signs = signs::read(path, &names, pins);
            listing.find_sources();
        }
        listing
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &File> {
        self.configuration.iter().chain(&self.variables)
    }

    fn find_sources(&mut self) {
        let mut sources: Vec<&str> = self
            .configuration
            .iter()
            .flat_map(|file| &file.bytes)
            .flat_map(|bytes| source_strings(bytes))
            .collect();
        sources.sort_unstable();
        sources.dedup();
        for source in sources.into_iter().filter(|source| !source.is_empty() && !source.contains("${")) {
            match Some(self.path.join(source))
                .filter(|folder| folder.is_dir())
                .and_then(|it| it.canonicalize().ok())
            {
                Some(folder) => self.sources.push((source.to_owned(), folder)),
                None => self.remote_sources.push(source.to_owned()),
            }
        }
    }
}

fn load_order(name: &str) -> u8 {
    match name.trim_end_matches(".json") {
        "terraform.tfvars" => 0,
        name if name.ends_with(".auto.tfvars") => 1,
        _ => 2,
    }
}

/// The string after each `source =` or `"source":`.
fn source_strings(bytes: &[u8]) -> impl Iterator<Item = &str> {
    memchr::memmem::find_iter(bytes, "source").filter_map(|at| {
        let rest = &bytes[at + "source".len()..];
        let [b'=' | b':', rest @ ..] = past_comments(rest.strip_prefix(b"\"").unwrap_or(rest))? else {
            return None;
        };
        let rest = past_comments(rest)?.strip_prefix(b"\"")?;
        std::str::from_utf8(&rest[..memchr::memchr2(b'"', b'\n', rest)?]).ok()
    })
}

/// `bytes` from their first token on.
fn past_comments(mut bytes: &[u8]) -> Option<&[u8]> {
    loop {
        bytes = match bytes.trim_ascii_start() {
            [b'#', rest @ ..] | [b'/', b'/', rest @ ..] => &rest[memchr::memchr(b'\n', rest)?..],
            [b'/', b'*', rest @ ..] => &rest[memchr::memmem::find(rest, b"*/")? + 2..],
            code => return Some(code),
        };
    }
}
