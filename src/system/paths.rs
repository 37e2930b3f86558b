//! Paths, as the file system resolves them and as the user sees them.

use std::path::{Component, Path, PathBuf};

/// `path` without `.` and `..`.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// `path` as it is shown to a user whose working folder is `base`. Both must be absolute.
pub(crate) fn relative_to(base: &Path, path: &Path) -> PathBuf {
    let shared = path.iter().zip(base).take_while(|(left, right)| left == right).count();
    if shared == 0 {
        return path.to_owned();
    }
    let up = base.iter().skip(shared).map(|_| "..".as_ref());
    let relative: PathBuf = up.chain(path.iter().skip(shared)).collect();
    if relative.as_os_str().is_empty() { ".".into() } else { relative }
}
