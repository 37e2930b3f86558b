//! Paths, as the file system resolves them and as the user sees them.

use std::cmp::Ordering;
use std::path::{Component, Path, PathBuf, is_separator};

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

/// Orders two normalized paths name by name. It is several times as fast as [`Path::cmp`], which parses them.
pub(crate) fn compare(left: &Path, right: &Path) -> Ordering {
    let [left, right] = [left, right].map(|path| path.as_os_str().as_encoded_bytes());
    let shared = left.iter().zip(right).take_while(|(left, right)| left == right).count();
    // A name that ends here sorts before one that goes on.
    let rank = |path: &[u8]| path.get(shared).map(|byte| (!is_separator(char::from(*byte)), *byte));
    rank(left).cmp(&rank(right))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_compared_name_by_name() {
        let paths = ["a", "a/b", "a/b/c", "a-b", "a.tf", "a/b.tf", "a b/c", "ab", "é/a"].map(Path::new);
        for (left, right) in paths.iter().flat_map(|left| paths.map(|right| (left, right))) {
            assert_eq!(compare(left, right), left.cmp(&right), "{left:?} {right:?}");
        }
    }
}
