//! The private copy. Each file is stored under its absolute path inside a temporary folder, so relative paths
//! and folder names keep their meaning. No link leads out of the copy.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf, Prefix};
use std::{env, fs, io};

use super::{Error, paths};
use crate::system::files::{self, FileMode};

/// A folder that is only guessed to be needed is left out if it holds more than this.
const MAX_GUESSED_BYTES: u64 = 256 << 20;
const MAX_GUESSED_FILES: usize = 20_000;
const MAX_LINKS: usize = 40;

pub(super) struct Mirror {
    scratch: tempfile::TempDir,
    /// The real path of `scratch`.
    top: PathBuf,
    /// Real paths that are not copied, nor anything below them.
    pub(super) withheld: Vec<PathBuf>,
    /// Real paths that are not in the copy, each with the reason.
    pub(super) left_out: Vec<(PathBuf, String)>,
    copied: HashSet<PathBuf>,
}

impl Mirror {
    pub(super) fn new() -> Result<Self, Error> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = builder.prefix("tflift-verify-").tempdir();
        let scratch = scratch.map_err(Error::io("create a folder in", &env::temp_dir()))?;
        // Terraform cannot work in the verbatim paths that Windows resolves to.
        let top = if cfg!(windows) { scratch.path().to_owned() } else { paths::real(scratch.path())? };
        Ok(Self { scratch, top, withheld: Vec::new(), left_out: Vec::new(), copied: HashSet::new() })
    }

    /// The temporary folder that holds the copy.
    pub(super) fn top(&self) -> &Path {
        &self.top
    }

    /// A path for tflift's own files, beside the copied tree.
    pub(super) fn private(&self, name: &str) -> PathBuf {
        self.top.join(name)
    }

    /// Where the copy of the absolute `path` is.
    pub(super) fn copy_of(&self, path: &Path) -> PathBuf {
        let mut place = self.private("tree");
        for component in path.components() {
            match component {
                Component::RootDir => {}
                Component::Prefix(prefix) => place.push(match prefix.kind() {
                    Prefix::Disk(letter) | Prefix::VerbatimDisk(letter) => format!("{}_", char::from(letter)),
                    _ => "unc".to_owned(),
                }),
                other => place.push(other),
            }
        }
        place
    }

    /// Whether the real `path` has been copied.
    pub(super) fn holds(&self, path: &Path) -> bool {
        self.copied.contains(path)
    }

    /// `text` with each path into the copy turned into that of the original.
    pub(super) fn restore(&self, text: &str) -> String {
        let tree = self.private("tree").to_string_lossy().into_owned();
        if !cfg!(windows) {
            return text.replace(&tree, "");
        }
        let tree = tree.replace('\\', "/") + "/";
        let mut parts = text.split(&tree);
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |done, part| done + &part.replacen('_', ":", 1))
    }

    /// Copies a file, or a folder with all that is in it, and gives its real path.
    pub(super) fn add(&mut self, path: &Path) -> Result<PathBuf, Error> {
        let real = self.resolve(path, 0).map_err(Error::io("copy", path))?;
        self.copy(&real).map(|()| real)
    }

    /// Like [`Mirror::add`], but skips a large folder, because the string may name it only by chance.
    pub(super) fn add_if_small(&mut self, path: &Path) -> Result<(), Error> {
        match self.resolve(path, 0) {
            Ok(real) if self.holds(&real) || !is_large(&real) => self.copy(&real)?,
            Ok(real) => self.left_out.push((real, "it is large".to_owned())),
            Err(error) => self.left_out.push((path.to_owned(), error.to_string())),
        }
        Ok(())
    }

    /// Gives the copy of the real `path` new content, or removes it.
    pub(super) fn write(&self, path: &Path, bytes: Option<&[u8]>) -> Result<(), Error> {
        let place = self.copy_of(path);
        let write = || {
            // The file may be read-only.
            let old = fs::metadata(&place).ok();
            old.as_ref().map_or(Ok(()), |_| fs::remove_file(&place))?;
            let Some(bytes) = bytes else { return Ok(()) };
            place.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(&place, bytes)?;
            old.map_or(Ok(()), |old| fs::set_permissions(&place, old.permissions()))
        };
        write().map_err(Error::io("write", &place))
    }

    /// Adds a file or link of a module that `--vendor` copies. No such link leads out of that module's folder.
    pub(super) fn create(&self, path: &Path, mode: FileMode, content: &[u8]) -> Result<(), Error> {
        let place = self.copy_of(path);
        let create = || {
            place.parent().map_or(Ok(()), fs::create_dir_all)?;
            files::create(&place, mode, content).map(drop)
        };
        create().map_err(Error::io("write", &place))
    }

    pub(super) fn remove(self) -> Result<(), Error> {
        self.scratch.close().map_err(Error::io("remove the copy, which holds your state, at", &self.top))
    }

    /// Resolves `path`, which need not exist, and recreates in the copy each folder and link that it passes.
    fn resolve(&self, path: &Path, links: usize) -> io::Result<PathBuf> {
        let mut real = PathBuf::new();
        for component in path.components() {
            match component {
                Component::CurDir => continue,
                Component::ParentDir => drop(real.pop()),
                other => real.push(other),
            }
            let place = self.copy_of(&real);
            let is_withheld = self.is_withheld(&real);
            if let Ok(target) = fs::read_link(&real) {
                if links == MAX_LINKS {
                    return Err(io::Error::other("its links form a loop"));
                }
                real = self.resolve(&real.with_file_name("").join(target), links + 1)?;
                if !is_withheld && fs::symlink_metadata(&place).is_err() {
                    link(&self.copy_of(&real), &place, real.is_dir())?;
                }
            } else if real.is_dir() && !is_withheld {
                fs::create_dir_all(place)?;
            }
        }
        Ok(real)
    }

    fn is_withheld(&self, real: &Path) -> bool {
        real.starts_with(&self.top) || self.withheld.iter().any(|path| real.starts_with(path))
    }

    fn copy(&mut self, real: &Path) -> Result<(), Error> {
        crate::runner::check_interrupt()?;
        if self.is_withheld(real) || !self.copied.insert(real.to_owned()) {
            return Ok(());
        }
        let Ok(metadata) = fs::metadata(real) else { return Ok(()) };
        let place = self.copy_of(real);
        if metadata.is_dir() {
            fs::create_dir_all(&place).map_err(Error::io("create", &place))?;
            for entry in paths::entries(real).iter().filter(|entry| !is_tooling(entry)) {
                if entry.is_symlink() && !self.is_withheld(entry) {
                    self.add_if_small(entry)?;
                } else {
                    self.copy(entry)?;
                }
            }
        } else if metadata.is_file() {
            match fs::File::open(real) {
                Ok(_) => drop(fs::copy(real, &place).map_err(Error::io("copy", real))?),
                Err(error) => self.left_out.push((real.to_owned(), error.to_string())),
            }
        }
        Ok(())
    }
}

/// Whether `path` is a cache, or a version pin that would make a version manager run the old Terraform.
fn is_tooling(path: &Path) -> bool {
    let pins_old = |prefix: &str| {
        let pins = files::read_to_string(path).unwrap_or_default();
        pins.lines()
            .filter_map(|line| line.strip_prefix(prefix))
            .any(|pin| pin.trim_start_matches(|next: char| !next.is_ascii_digit()).starts_with('0'))
    };
    match &*paths::name(path) {
        ".git" | ".terraform" | ".terragrunt-cache" | ".tflift" => true,
        ".terraform-version" => pins_old(""),
        ".tool-versions" => pins_old("terraform "),
        _ => false,
    }
}

fn is_large(real: &Path) -> bool {
    let mut pending = paths::entries(real);
    let mut bytes = 0;
    let mut files = 0;
    while let Some(path) = pending.pop() {
        let Some(metadata) = fs::symlink_metadata(&path).ok().filter(|_| !is_tooling(&path)) else {
            continue;
        };
        if metadata.is_dir() {
            pending.extend(paths::entries(&path));
        }
        bytes += metadata.len();
        files += 1;
        if bytes > MAX_GUESSED_BYTES || files > MAX_GUESSED_FILES {
            return true;
        }
    }
    false
}

#[cfg(unix)]
fn link(target: &Path, link: &Path, _is_folder: bool) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
fn link(target: &Path, link: &Path, is_folder: bool) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if is_folder { symlink_dir(target, link) } else { symlink_file(target, link) }
}
