//! A temporary checkout of the default branch, in which the migration is made.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::repository::Repository;
use super::{Error, process};
use crate::config::MigrationFlags;
use crate::system::{escape, git};
use crate::{Migration, WriteOptions};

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
        Ok(worktree)
    }

    /// Migrates `folders`, and returns the migration and the id of the resulting git tree.
    ///
    /// Paths in a migration's messages and comments are relative to the working folder. So this temporarily
    /// changes the working folder of the whole process.
    pub(super) fn migrate(
        &self,
        folders: &[PathBuf],
        flags: &MigrationFlags,
    ) -> Result<(Migration, String), Error> {
        let home = env::current_dir()?;
        env::set_current_dir(&self.path)?;
        let migration = plan_and_write(folders, flags);
        env::set_current_dir(home)?;
        let migration = migration?;

        let paths =
            migration.changes.iter().flat_map(|change| [change.renamed_from.as_ref(), Some(&change.path)]);
        let list = self.scratch.path().join("paths");
        fs::write(&list, paths.flatten().flat_map(|path| entry(path)).collect::<Vec<u8>>())?;
        let mut stage = git::command(&self.path);
        stage.args(["update-index", "--add", "--remove", "-z", "--stdin"]).stdin(File::open(list)?);
        process::text(&mut stage, "stage the changes")?;
        Ok((migration, process::text(git::command(&self.path).arg("write-tree"), "stage the changes")?))
    }
}

fn plan_and_write(folders: &[PathBuf], flags: &MigrationFlags) -> Result<Migration, Error> {
    let migration = flags.with_options(folders, |options| Migration::plan(folders, options))?;
    // The checkout is fresh, but git's line-ending rules can still make it look modified.
    migration.write(&WriteOptions { allow_dirty: true })?;
    Ok(migration)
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
