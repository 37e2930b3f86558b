//! Files and links that are held in memory, by path.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::system::files::FileMode;

/// How many links one path may pass through. It ends a loop of links.
const MAX_LINKS: usize = 40;

#[derive(Clone, Debug)]
pub(crate) struct TreeFile {
    /// The content of a file, or the target of a link.
    pub(crate) bytes: Arc<[u8]>,
    pub(crate) mode: FileMode,
}

/// As in git, a folder exists only if there is a file below it.
#[derive(Clone, Debug, Default)]
pub(crate) struct FileTree(pub(crate) BTreeMap<PathBuf, TreeFile>);

/// Resolves a path that the tree does not hold.
type Fallback<'a> = &'a dyn Fn(&Path) -> Option<PathBuf>;

impl FileTree {
    /// The files at any depth below `folder`, in order.
    pub(crate) fn below<'t>(&'t self, folder: &'t Path) -> impl Iterator<Item = (&'t PathBuf, &'t TreeFile)> {
        let later = self.0.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        later.take_while(move |(path, _)| path.starts_with(folder))
    }

    pub(crate) fn has_folder(&self, path: &Path) -> bool {
        self.below(path).next().is_some()
    }

    /// `path` with links and `..` resolved, or `None` if it does not exist or leaves the tree.
    pub(crate) fn resolve(&self, path: &Path) -> Option<PathBuf> {
        self.resolve_or(path, &|_| None)
    }

    pub(super) fn resolve_or(&self, path: &Path, fallback: Fallback<'_>) -> Option<PathBuf> {
        self.follow(PathBuf::new(), path, &mut 0, fallback)
    }

    fn follow(
        &self,
        mut real: PathBuf,
        path: &Path,
        links: &mut usize,
        fallback: Fallback<'_>,
    ) -> Option<PathBuf> {
        for component in path.components() {
            if component == Component::CurDir {
                continue;
            }
            if component == Component::ParentDir {
                real = real.parent()?.to_owned();
                continue;
            }
            let next = real.join(component);
            real = match self.0.get(&next) {
                Some(link) if link.mode == FileMode::Link => {
                    *links += 1;
                    let target = str::from_utf8(&link.bytes).ok().filter(|_| *links <= MAX_LINKS)?;
                    self.follow(real, Path::new(target), links, fallback)?
                }
                None if !self.has_folder(&next) => fallback(&next)?,
                _ => next,
            };
        }
        Some(real)
    }
}
