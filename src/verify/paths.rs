//! Paths as the user sees them.

use std::path::{self, Path, PathBuf};
use std::{env, fs};

use super::Error;
use crate::system::paths::{normalize, relative_to};

/// The working folder, with links resolved.
pub(crate) struct WorkingFolder(PathBuf);

impl WorkingFolder {
    pub(crate) fn read() -> Result<Self, Error> {
        real(Path::new(".")).map(Self)
    }

    /// Turns a path from a migration's report into an absolute path.
    pub(crate) fn locate(&self, shown: &Path) -> PathBuf {
        normalize(&self.0.join(shown))
    }

    /// Turns an absolute path into the form that reports use.
    pub(crate) fn show(&self, path: &Path) -> PathBuf {
        relative_to(&self.0, path)
    }
}

pub(crate) fn real(path: &Path) -> Result<PathBuf, Error> {
    fs::canonicalize(path).map_err(Error::io("read", path))
}

pub(super) fn absolute(path: &Path) -> Result<PathBuf, Error> {
    path::absolute(path).map_err(Error::io("read", path))
}

/// The value of `path.cwd` after `cd folder` in a shell. Unlike `real`, it keeps symbolic links.
pub(super) fn as_entered(folder: &Path, real: &Path) -> PathBuf {
    let entered = env::var_os("PWD").map(|shell| normalize(&Path::new(&shell).join(folder)));
    let leads_there =
        |path: &PathBuf| path.is_absolute() && fs::canonicalize(path).is_ok_and(|it| it == real);
    entered.filter(leads_there).unwrap_or_else(|| real.to_owned())
}

/// The entries of `folder` in order of name; none if it cannot be read.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}

pub(crate) fn name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}
