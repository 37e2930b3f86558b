//! A temporary checkout of the default branch, in which the migration is made.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use tempfile::TempDir;

use super::repository::Repository;
use super::{Error, process};
use crate::config::MigrationFlags;
use crate::load::downloads;
use crate::system::files::{self, FileMode};
use crate::system::{escape, git};
use crate::{Change, Migration, WriteOptions};

/// The ids of the git trees to commit.
pub(super) struct Trees {
    /// The default branch with the plain copies of remote modules, if `--vendor` made any.
    pub(super) copied: Option<String>,
    pub(super) migrated: String,
}

pub(super) struct Worktree<'a> {
    repository: &'a Repository,
    path: PathBuf,
    scratch: TempDir,
}

impl<'a> Worktree<'a> {
    pub(super) fn add(repository: &'a Repository, commit: &str) -> Result<Self, Error> {
        let scratch = tempfile::Builder::new().prefix("tflift-").tempdir()?;
        let worktree = Self { repository, path: scratch.path().join("tflift"), scratch };
        let mut add = repository.git();
        // The whole tree, with no hook and no download of large files.
        add.env("GIT_LFS_SKIP_SMUDGE", "1").args(["-c", "core.sparseCheckout=false", "-c"]);
        add.arg(format!("core.hooksPath={}", worktree.scratch.path().join("no-hooks").display()));
        add.args(["worktree", "add", "--quiet", "--detach"]).arg(&worktree.path).arg(commit);
        process::text(&mut add, "check out the default branch")?;
        // Windows may not allow a link. The migration then goes on as in a fresh clone.
        let _ = worktree.link_downloads();
        Ok(worktree)
    }

    /// Links each root to the clone's `.terraform/modules`, which git does not hold. It is only read.
    fn link_downloads(&self) -> io::Result<()> {
        let mut walk = ignore::WalkBuilder::new(&self.path);
        walk.standard_filters(false)
            .filter_entry(|entry| entry.file_type().is_some_and(|kind| kind.is_dir()));
        let folders: Vec<PathBuf> = walk.build().flatten().map(ignore::DirEntry::into_path).collect();
        for folder in folders {
            let inner = folder.strip_prefix(&self.path).unwrap_or(&folder);
            let downloads = self.repository.top().join(inner).join(downloads::FOLDER);
            let link = folder.join(downloads::FOLDER);
            if downloads.is_dir() && link.parent().is_some_and(|parent| fs::create_dir(parent).is_ok()) {
                files::create(&link, FileMode::Link, &escape::path_bytes(&downloads))?;
            }
        }
        Ok(())
    }

    /// Copies the clone's local states and variable files that git does not track, which a plan needs.
    pub(super) fn copy_local_files(&self) -> Result<(), Error> {
        let mut list = self.repository.git();
        list.args(["--no-literal-pathspecs", "ls-files", "-z", "--others", "--"]);
        list.args(["*.tfstate", "*.tfvars", "*.tfvars.json", ":!*.terraform/*", ":!*.tflift*"]);
        for name in process::text(&mut list, "list the local states")?.split_terminator('\0') {
            let copy = self.path.join(name);
            if copy.symlink_metadata().is_err() {
                fs::create_dir_all(copy.with_file_name(""))?;
                fs::copy(self.repository.top().join(name), copy)?;
            }
        }
        Ok(())
    }

    /// Runs `work` with the checkout as the working folder of the whole process. Paths in a migration's messages
    /// and comments are relative to that folder.
    pub(super) fn inside<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let home = env::current_dir()?;
        env::set_current_dir(&self.path)?;
        let result = work();
        env::set_current_dir(home)?;
        result
    }

    /// Migrates `folders`, and returns the migration and the resulting git trees.
    pub(super) fn migrate(
        &self,
        folders: &[PathBuf],
        flags: &MigrationFlags,
    ) -> Result<(Migration, Trees), Error> {
        self.inside(|| self.plan_and_write(folders, flags))
    }

    fn plan_and_write(
        &self,
        folders: &[PathBuf],
        flags: &MigrationFlags,
    ) -> Result<(Migration, Trees), Error> {
        let migration = flags.with_options(folders, |options| Migration::plan(folders, options))?;
        // The checkout is fresh, but git's line-ending rules can still make it look modified.
        let options = WriteOptions { allow_dirty: true };

        let changes = migration.copies.iter().flat_map(|copy| copy.files.clone()).collect();
        let plain = Migration { changes, ..Migration::default() };
        let mut copied = None;
        if !plain.changes.is_empty() {
            plain.write(&options)?;
            copied = Some(self.stage(plain.changes.iter())?);
            // The migration creates these files again, with their migrated text.
            plain.changes.iter().try_for_each(|change| fs::remove_file(&change.path))?;
        }
        migration.write(&options)?;
        let migrated = self.stage(plain.changes.iter().chain(&migration.changes))?;
        Ok((migration, Trees { copied, migrated }))
    }

    /// Stages the files of `changes` as they now are, and returns the id of the git tree.
    fn stage<'c>(&self, changes: impl Iterator<Item = &'c Change>) -> Result<String, Error> {
        let paths = changes.flat_map(|change| [change.renamed_from.as_ref(), Some(&change.path)]);
        let list = self.scratch.path().join("paths");
        fs::write(&list, paths.flatten().flat_map(|path| entry(path)).collect::<Vec<u8>>())?;
        let mut stage = git::command(&self.path);
        stage.args(["update-index", "--add", "--remove", "-z", "--stdin"]).stdin(File::open(list)?);
        process::text(&mut stage, "stage the changes")?;
        process::text(git::command(&self.path).arg("write-tree"), "stage the changes")
    }
}

fn entry(path: &Path) -> Vec<u8> {
    [&escape::path_bytes(path), &b"\0"[..]].concat()
}

impl Drop for Worktree<'_> {
    fn drop(&mut self) {
        // If this fails, `git gc` forgets the worktree once its folder is gone.
        let _ = self.repository.git().args(["worktree", "remove", "--force"]).arg(&self.path).output();
    }
}
