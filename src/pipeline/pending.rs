//! Lets a transform read the files that earlier transforms plan to write, as if they were on disk.

use std::path::{Path, PathBuf};

use super::apply::Run;
use crate::analysis::Disk;

impl Run<'_> {
    fn pending(&self, path: &Path) -> Option<&Vec<u8>> {
        self.written.iter().find(|(written, ..)| written == path).map(|(.., after)| after)
    }
}

impl Disk for Run<'_> {
    fn read(&self, path: &Path) -> Option<(PathBuf, Vec<u8>)> {
        let stored = self.settings.scope.read(path);
        let real = stored.as_ref().map_or(path, |(real, _)| real);
        self.pending(real).map(|bytes| (real.to_owned(), bytes.clone())).or(stored)
    }

    fn exists(&self, path: &Path) -> bool {
        self.pending(path).is_some() || self.settings.scope.exists(path)
    }

    fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        self.settings.scope.files_below(folder)
    }

    fn is_writable(&self, path: &Path) -> bool {
        self.settings.scope.is_writable(path)
    }

    fn is_named(&self, path: &Path) -> bool {
        self.settings.scope.is_named(path)
    }

    fn leaves_copy(&self, path: &Path) -> bool {
        self.settings.scope.leaves_copy(path)
    }

    fn display(&self, path: &Path) -> PathBuf {
        self.settings.scope.display(path)
    }
}
