//! The Terraform files of one folder.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use memchr::memmem::Finder;

use super::configured::Configured;
use super::links::Links;
use super::scope::MAX_FILE_SIZE;
use super::{Overlay, Scope, init_evidence, terragrunt};
use crate::Target;
use crate::analysis::{Disk, InitEvidence};
use crate::syntax::{Document, FileKind};
use crate::terraform::file_names;
use crate::terraform::module_source::ModuleSource;
use crate::text::Form;

#[derive(Clone, Debug)]
pub(super) struct File {
    /// The file's name in the folder that lists it.
    pub(super) name: String,
    /// The file's path, with links resolved.
    pub(super) path: PathBuf,
    /// The file's content, or the reason why it cannot be read.
    pub(super) bytes: Result<Arc<[u8]>, String>,
    /// The content as text, if it needs no decoding. It shares its memory with `bytes`.
    text: Option<Arc<str>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Listing {
    pub(super) path: PathBuf,
    /// The configuration files that the target reads, in the order in which it loads them.
    pub(super) configuration: Vec<File>,
    /// The variable files. The first `automatic_variables` of them are loaded without `-var-file`.
    pub(super) variables: Vec<File>,
    pub(super) automatic_variables: usize,
    /// The folder that each `source` string points to. A text scan finds them, so that it also works on files
    /// that do not parse. A false match is harmless.
    pub(super) sources: Vec<(String, PathBuf)>,
    /// The `source` strings that do not point to a local folder.
    pub(super) remote_sources: Vec<String>,
    pub(super) init_evidence: InitEvidence,
    /// Whether the folder holds a `tflift.toml`.
    pub(super) has_config: bool,
    pub(super) configured: Configured,
    pub(super) terragrunt: terragrunt::Part,
    /// Why the module cannot be migrated.
    pub(super) problem: Option<String>,
}

impl File {
    pub(super) fn read(path: PathBuf) -> Self {
        Self::of(path, false)
    }

    /// Reads the file at the real `path` as the migration sees it.
    pub(super) fn read_in(path: PathBuf, scope: &Scope) -> Self {
        match scope.read(&path) {
            Some((_, bytes)) => Self { bytes: Ok(bytes.into()), text: None, ..Self::read(path) },
            None => Self::read(path),
        }
    }

    /// Reads a file. `is_plain` means that it is known to be a regular file, which saves two system calls.
    fn of(path: PathBuf, is_plain: bool) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let read = || {
            let is_link = !is_plain && fs::symlink_metadata(&path)?.is_symlink();
            let real = if is_link { fs::canonicalize(&path)? } else { path.clone() };
            if !is_plain && !fs::metadata(&real)?.is_file() {
                return Ok((real, Err("this is not a regular file".to_owned())));
            }
            let file = fs::File::open(&real)?;
            let size = file.metadata()?.len();
            if size > MAX_FILE_SIZE {
                return Ok((
                    real,
                    Err(format!("this file is larger than tflift's limit of {} MiB", MAX_FILE_SIZE >> 20)),
                ));
            }
            let mut bytes = Vec::with_capacity(size as usize + 1);
            file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
            Ok((real, Ok(bytes)))
        };
        let (path, bytes) = read().unwrap_or_else(|error: std::io::Error| {
            (path.clone(), Err(format!("cannot read this file: {error}")))
        });
        let bytes = bytes.and_then(super::encrypted::refuse);
        Self::new(name, path, bytes)
    }

    fn new(name: String, path: PathBuf, bytes: Result<Vec<u8>, String>) -> Self {
        let text: Option<Arc<str>> = bytes.as_deref().ok().and_then(Form::plain).map(Arc::from);
        let bytes = bytes.map(|bytes| text.clone().map_or_else(|| bytes.into(), Arc::from));
        Self { name, path, bytes, text }
    }

    /// An unparsed document with the file's text. It is empty if the file cannot be read.
    pub(super) fn document(&self, kind: FileKind) -> Document {
        match &self.text {
            Some(text) => Document::of_text(self.path.clone(), kind, text.clone(), Form::default()),
            None => Document::new(self.path.clone(), kind, self.bytes.as_deref().unwrap_or_default()),
        }
    }
}

impl Listing {
    pub(super) fn read(path: &Path, scope: &Scope, target: Target) -> Self {
        let Scope { links, overlay, .. } = scope;
        let mut listing = Self { path: path.to_owned(), ..Self::default() };
        let entries = match fs::read_dir(path) {
            Ok(entries) => Some(entries.flatten()),
            Err(_) if overlay.is_in_copy(path) => None,
            Err(error) => {
                return Self { problem: Some(format!("cannot read this folder: {error}")), ..listing };
            }
        };
        let mut names = Vec::new();
        for entry in entries.into_iter().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            // Terraform skips hidden files and editors' leftovers.
            let is_plain = || entry.file_type().is_ok_and(|kind| kind.is_file());
            let is_file = || !name.starts_with(['.', '#']) && (is_plain() || !entry.path().is_dir());
            match name.trim_end_matches(".json").rsplit_once('.') {
                Some((_, "tf")) if is_file() => {
                    listing.configuration.push(File::of(entry.path(), is_plain()))
                }
                Some((_, "tofu")) if target == Target::OpenTofu && is_file() => {
                    listing.configuration.push(File::of(entry.path(), is_plain()));
                    names.push(name);
                }
                Some((_, "tfvars")) if is_file() => {
                    listing.variables.push(File::of(entry.path(), is_plain()))
                }
                _ if crate::system::journal_name::is_journal(&entry.file_name()) => {
                    let advice = "an earlier `tflift --write` was interrupted in this folder; run `tflift --write` again to recover from it";
                    listing.problem = Some(advice.to_owned());
                }
                _ => names.push(name),
            }
        }
        listing.terragrunt.file_names =
            names.iter().filter(|it| terragrunt::is_settings_name(it)).cloned().collect();
        listing.has_config = names.iter().any(|name| name == crate::config::FILE_NAME);
        listing.cover_with(overlay);
        if target == Target::OpenTofu {
            let is_hidden = |name: &str| names.contains(&file_names::opentofu_twin(name));
            listing
                .configuration
                .retain(|file| file_names::is_for_opentofu(&file.name) || !is_hidden(&file.name));
        }
        listing
            .configuration
            .sort_by_cached_key(|file| (file_names::is_override(&file.name), file.name.clone()));
        listing.variables.sort_by_cached_key(|file| (load_order(&file.name), file.name.clone()));
        listing.automatic_variables =
            listing.variables.iter().filter(|file| load_order(&file.name) < 2).count();
        if !listing.configuration.is_empty() {
            listing.init_evidence =
                overlay.evidence(path).cloned().unwrap_or_else(|| init_evidence::read(path, &names, scope));
            listing.find_sources(links, overlay);
        }
        if !overlay.is_in_copy(path) {
            scope.listed.remember(path, names);
        }
        listing
    }

    /// Finds the sources after files were added to the configuration.
    pub(super) fn find_sources_again(&mut self, scope: &Scope) {
        self.sources.clear();
        self.remote_sources.clear();
        self.find_sources(&scope.links, &scope.overlay);
    }

    pub(super) fn files(&self) -> impl Iterator<Item = &File> {
        self.configuration.iter().chain(&self.variables).chain(self.configured.backend_files())
    }

    pub(super) fn called_folders(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(|(_, folder)| &**folder)
    }

    /// Takes the overlay's version of each file, and adds the configuration files that only the overlay has.
    fn cover_with(&mut self, overlay: &Overlay) {
        for file in self.configuration.iter_mut().chain(&mut self.variables) {
            if let Some(planned) = overlay.files.0.get(&file.path) {
                *file = File::new(file.name.clone(), file.path.clone(), Ok(planned.bytes.to_vec()));
            }
        }
        for (path, planned) in overlay.files.below(&self.path) {
            let is_own = path.parent() == Some(&self.path) && is_configuration(path);
            if is_own && self.configuration.iter().all(|file| file.path != *path) {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                self.configuration.push(File::new(name, path.clone(), Ok(planned.bytes.to_vec())));
            }
        }
    }

    fn find_sources(&mut self, links: &Links, overlay: &Overlay) {
        let mut sources: Vec<&str> = self
            .configuration
            .iter()
            .flat_map(|file| &file.bytes)
            .flat_map(|bytes| source_strings(bytes))
            .collect();
        sources.sort_unstable();
        sources.dedup();
        for source in sources.into_iter().filter(|source| !source.is_empty() && !source.contains("${")) {
            // A download has no say in how the user's own modules are migrated.
            let is_in_reach =
                |folder: &PathBuf| !overlay.is_in_copy(&self.path) || overlay.is_in_copy(folder);
            let folder_at = |relative: &str| {
                let path = self.path.join(relative);
                overlay.folder(&path).or_else(|| links.folder(&path)).filter(is_in_reach)
            };
            let as_url = || {
                let path = ModuleSource(source).legacy_path().filter(|path| path != source)?;
                Some((folder_at(&path)?, path))
            };
            if let Some(folder) = folder_at(source) {
                self.sources.push((source.to_owned(), folder));
            } else if let Some((folder, path)) = as_url() {
                // The `module-sources` transform changes the first spelling into the second.
                self.sources.extend([(source.to_owned(), folder.clone()), (path, folder)]);
            } else {
                self.remote_sources.push(source.to_owned());
            }
        }
    }
}

/// Whether Terraform would load a file of this name as part of its folder's module.
pub(crate) fn is_configuration(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with(['.', '#']) && name.trim_end_matches(".json").ends_with(".tf")
}

pub(super) fn load_order(name: &str) -> u8 {
    match name.trim_end_matches(".json") {
        "terraform.tfvars" => 0,
        name if name.ends_with(".auto.tfvars") => 1,
        _ => 2,
    }
}

/// The string after each `source =` or `"source":`.
fn source_strings(bytes: &[u8]) -> impl Iterator<Item = &str> {
    static SOURCE: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("source"));
    SOURCE.find_iter(bytes).filter_map(|at| {
        let rest = &bytes[at + "source".len()..];
        let [b'=' | b':', rest @ ..] = past_comments(rest.strip_prefix(b"\"").unwrap_or(rest))? else {
            return None;
        };
        let rest = past_comments(rest)?.strip_prefix(b"\"")?;
        std::str::from_utf8(&rest[..memchr::memchr2(b'"', b'\n', rest)?]).ok()
    })
}

/// Skips leading white space and comments.
fn past_comments(mut bytes: &[u8]) -> Option<&[u8]> {
    loop {
        bytes = match bytes.trim_ascii_start() {
            [b'#', rest @ ..] | [b'/', b'/', rest @ ..] => &rest[memchr::memchr(b'\n', rest)?..],
            [b'/', b'*', rest @ ..] => &rest[memchr::memmem::find(rest, b"*/")? + 2..],
            code => return Some(code),
        };
    }
}
