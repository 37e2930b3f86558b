//! A scratch copy of a fixture.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::support::Tree;

impl Tree {
    pub fn copy_of(fixture: &Path) -> io::Result<Self> {
        let tree = Self::new(&[]);
        for path in entries(fixture, Path::new(""))? {
            let from = fixture.join(&path);
            let to = tree.path(&path);
            fs::create_dir_all(to.parent().unwrap_or(&to))?;
            match fs::read_link(&from) {
                #[cfg(unix)]
                Ok(target) => std::os::unix::fs::symlink(target, to)?,
                _ => fs::write(to, fs::read(from)?)?,
            }
        }
        Ok(tree)
    }

    /// The bytes of each file. A link counts as a comment that names its target.
    pub fn files_and_links(&self) -> io::Result<BTreeMap<PathBuf, Vec<u8>>> {
        let content = |path: &Path| match fs::read_link(path) {
            Ok(target) => Ok(format!("# {}\n", target.display()).into_bytes()),
            Err(_) => fs::read(path),
        };
        entries(&self.top, Path::new(""))?
            .into_iter()
            .map(|path| Ok((path.clone(), content(&self.path(path))?)))
            .collect()
    }
}

fn entries(root: &Path, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let path = folder.join(entry.file_name());
        if entry.file_type()?.is_dir() { found.extend(entries(root, &path)?) } else { found.push(path) }
    }
    Ok(found)
}
