//! The part of the disk that a migration may change.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::Overlay;
use super::init_evidence::Pins;
use super::links::Links;
use super::listed_names::ListedNames;
use crate::analysis::Disk;
use crate::system::{git, paths};
use crate::{Error, Options};

/// Files larger than this are refused.
pub(super) const MAX_FILE_SIZE: u64 = 64 << 20;

/// The default holds no path, for code that only reads.
#[derive(Default)]
pub(crate) struct Scope {
    pub(crate) working_folder: PathBuf,
    pub(super) paths: Vec<ScopePath>,
    excluded: GlobSet,
    /// The `exclude` globs of each `tflift.toml`, with the folder that they start from.
    excluded_below: Vec<(PathBuf, GlobSet)>,
    pub(super) links: Links,
    pub(super) listed: ListedNames,
    pub(super) pins: Pins,
    pub(super) overlay: Overlay,
}

/// One of the paths that the caller named, with links resolved.
#[derive(Clone)]
pub(super) struct ScopePath {
    pub(super) given: PathBuf,
    pub(super) folder: PathBuf,
    /// Set if the path is a file. That selects the file's module, without the folders below it.
    pub(super) file: Option<PathBuf>,
}

impl Scope {
    pub(crate) fn new(paths: &[&Path], options: &Options) -> Result<Self, Error> {
        let real = |path: &Path| {
            fs::canonicalize(path).map_err(|source| Error::Read { path: path.to_owned(), source })
        };
        let scope_path = |given: &&Path| {
            let resolved = real(given)?;
            if resolved.is_dir() {
                return Ok(ScopePath { given: given.into(), folder: resolved, file: None });
            }
            let folder =
                given.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
            Ok(ScopePath { given: given.into(), folder: real(folder)?, file: Some(resolved) })
        };
        let below = |(top, globs): &(PathBuf, Vec<String>)| Ok((top.clone(), glob_set(globs)?));
        Ok(Self {
            working_folder: real(Path::new("."))?,
            paths: paths.iter().map(scope_path).collect::<Result<_, Error>>()?,
            excluded: glob_set(&options.exclude)?,
            excluded_below: options.exclude_below.iter().map(below).collect::<Result<_, Error>>()?,
            links: Links::default(),
            listed: ListedNames::default(),
            pins: Pins::default(),
            overlay: Overlay::default(),
        })
    }

    /// This scope, with the files of `overlay` in front of those on disk. The copies in it are migrated too.
    pub(crate) fn with_overlay(&self, overlay: Overlay) -> Self {
        Self {
            working_folder: self.working_folder.clone(),
            paths: self.paths.clone(),
            excluded: self.excluded.clone(),
            excluded_below: self.excluded_below.clone(),
            links: Links::default(),
            listed: ListedNames::default(),
            pins: Pins::default(),
            overlay,
        }
    }

    /// The real folder of each path that the caller named.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(|path| &*path.folder)
    }

    /// Whether an `--exclude` glob matches `path` or a parent folder, relative to a given path or to the
    /// working folder. A glob in `tflift.toml` is relative to that file.
    pub(super) fn is_excluded(&self, path: &Path) -> bool {
        let matches = |scope: &ScopePath| {
            let below = path
                .ancestors()
                .take_while(|outer| outer.starts_with(&scope.folder) && *outer != scope.folder);
            let names = below.flat_map(|outer| {
                [outer.strip_prefix(&scope.folder).map(Path::to_owned).ok(), Some(self.display(outer))]
            });
            names.flatten().any(|name| self.excluded.is_match(name))
        };
        let is_in_file = |(top, globs): &(PathBuf, GlobSet)| {
            let below = path.strip_prefix(top).into_iter().flat_map(Path::ancestors);
            below.filter(|outer| !outer.as_os_str().is_empty()).any(|outer| globs.is_match(outer))
        };
        self.excluded_below.iter().any(is_in_file)
            || !self.excluded.is_empty() && self.paths.iter().any(matches)
    }

    /// The real path of a folder, or `None` if `path` is not a folder.
    pub(super) fn real_folder(&self, path: &Path) -> Option<PathBuf> {
        self.overlay.folder(path).or_else(|| self.links.folder(path))
    }

    /// A cheap check before reading `name` in the real `folder`. It can wrongly answer yes.
    pub(crate) fn may_list(&self, folder: &Path, name: &str) -> bool {
        self.listed.may_list(folder, name)
    }

    /// Like [`git::enclosing_repository`], for when it is asked of every module.
    pub(crate) fn repository_of<'p>(&self, folder: &'p Path) -> Option<&'p Path> {
        folder.ancestors().find(|top| self.may_list(top, ".git") && git::is_top(top))
    }

    /// Whether the module in `folder` is to be migrated.
    pub(crate) fn holds_folder(&self, folder: &Path) -> bool {
        let holds = |scope: &ScopePath| match folder.strip_prefix(&scope.folder) {
            Ok(below) if scope.file.is_some() => below.as_os_str().is_empty(),
            Ok(below) => !below.iter().any(|name| name == ".terraform" || name == ".terragrunt-cache"),
            Err(_) => false,
        };
        (self.paths.iter().any(holds) || self.overlay.is_in_copy(folder)) && !self.is_excluded(folder)
    }
}

fn glob_set(globs: &[String]) -> Result<GlobSet, Error> {
    let invalid = |error: globset::Error| Error::Option { flag: "--exclude", reason: error.to_string() };
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        // As in .gitignore, a glob without a slash matches at any depth.
        let glob = glob.trim_start_matches("./").trim_end_matches('/');
        let glob =
            if glob.contains('/') { glob.trim_start_matches('/').to_owned() } else { format!("**/{glob}") };
        set.add(GlobBuilder::new(&glob).literal_separator(true).build().map_err(invalid)?);
    }
    set.build().map_err(invalid)
}

impl Disk for Scope {
    fn read(&self, path: &Path) -> Option<(PathBuf, Vec<u8>)> {
        if let Some((real, file)) = self.overlay.file(path) {
            return Some((real.clone(), file.bytes.to_vec()));
        }
        let (real, _) =
            self.links.resolve(path).filter(|(_, it)| it.is_file() && it.len() <= MAX_FILE_SIZE)?;
        fs::read(&real).ok().map(|bytes| (real, bytes))
    }

    fn exists(&self, path: &Path) -> bool {
        fs::symlink_metadata(path).is_ok() || self.overlay.resolve(path).is_some()
    }

    fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        // A walk is costly to set up, and the `source` of a remote module names no folder.
        let walk = folder.exists().then(|| ignore::WalkBuilder::new(folder).standard_filters(false).build());
        let entries = walk.into_iter().flatten().flatten();
        let on_disk = entries.map(ignore::DirEntry::into_path).filter(|path| path.is_file());
        let files: BTreeSet<PathBuf> = on_disk.chain(self.overlay.files_below(folder)).collect();
        files.into_iter().collect()
    }

    fn is_writable(&self, path: &Path) -> bool {
        path.parent().is_some_and(|folder| self.holds_folder(folder)) && !self.is_excluded(path)
    }

    fn is_named(&self, path: &Path) -> bool {
        self.paths.iter().any(|given| given.file.as_deref() == Some(path))
    }

    fn leaves_copy(&self, path: &Path) -> bool {
        let leaves = |copy: &PathBuf| path.starts_with(copy) && !paths::normalize(path).starts_with(copy);
        self.overlay.copies.keys().any(leaves)
    }

    fn display(&self, path: &Path) -> PathBuf {
        paths::relative_to(&self.working_folder, path)
    }
}
