//! Writes a migration to disk, so that nothing is lost.
//!
//! First, [`guard`] checks that git could restore each file. Then each group of changes is written as one
//! [`transaction`]: it stages the new text, checks that the old text is unchanged, and renames the files into
//! place. On an error it undoes everything. If the process is killed, the [`journal`] stays on disk, and
//! [`recovery`] undoes the write in the next run.

mod disk;
mod error;
mod guard;
mod journal;
mod recovery;
#[cfg(test)]
pub(crate) mod tests;
mod transaction;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use disk::Disk;
use error::Fault;
pub use error::WriteError;
pub(crate) use guard::ignored;
pub(crate) use recovery::recover;
use transaction::{CommitError, Transaction};

use crate::migration::UnchangedFile;
use crate::{Change, Failure, Migration};

/// The name starts with a dot, so that Terraform and tflift skip the folder.
const BACKUP_FOLDER: &str = ".tflift-backup";

/// The settings of a write.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Overwrite files that hold changes which git has not committed.
    pub allow_dirty: bool,
}

/// What a write did.
#[derive(Clone, Debug, Default)]
pub struct Written {
    pub(crate) files: Vec<PathBuf>,
    backups: Vec<(PathBuf, PathBuf)>,
}

impl Written {
    /// The path of each change that was written.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Each file that git could not have restored, with the path of its backup.
    pub fn backups(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.backups.iter().map(|(file, backup)| (file.as_path(), backup.as_path()))
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.files.extend(other.files);
        self.backups.extend(other.backups);
    }
}

impl Migration {
    /// Writes the changes. The working folder must be the one in which they were planned.
    ///
    /// Modules that must change together are written together or not at all. Files keep their modes,
    /// and links stay links. A file that git ignores gets a backup.
    ///
    /// # Errors
    ///
    /// Nothing is written if a file holds uncommitted work. If a file cannot be written, or has
    /// changed since it was read, its modules stay as they were and the others are still written.
    pub fn write(&self, options: &WriteOptions) -> Result<Written, WriteError> {
        self.write_on(&Disk::REAL, options)
    }

    fn write_on(&self, disk: &Disk<'_>, options: &WriteOptions) -> Result<Written, WriteError> {
        let unprotected = guard::check(self.changes.iter().filter_map(original).map(|old| old.0), options)?;
        let mut groups = BTreeMap::<usize, Vec<&Change>>::new();
        for change in &self.changes {
            groups.entry(change.group).or_default().push(change);
        }

        let mut written = Written::default();
        let mut failures = Vec::new();
        let mut unchanged = BTreeMap::<usize, Vec<&UnchangedFile>>::new();
        self.unchanged.iter().for_each(|file| unchanged.entry(file.group).or_default().push(file));
        for (group, changes) in groups {
            let mut transaction = Transaction::new(unchanged.remove(&group).unwrap_or_default());
            let mut done = Written::default();
            for change in changes {
                transaction.add(change);
                done.files.push(change.path.clone());
                if let Some((file, text)) = original(change).filter(|old| unprotected.contains(old.0)) {
                    done.backups.push((file.to_owned(), back_up(&mut transaction, file, text)));
                }
            }
            let linked = done.backups.iter().map(|(_, backup)| folder_of(backup)).find(|it| it.is_symlink());
            let stop = match linked {
                Some(link) => Some(CommitError::Undone(Fault::LinkedBackupFolder(link.to_owned()))),
                None => transaction.commit(disk).err(),
            };
            if matches!(stop, None | Some(CommitError::CleanupFailed(_))) {
                written.extend(done);
            }
            failures.extend(stop.map(failure));
        }
        if failures.is_empty() { Ok(written) } else { Err(WriteError::Incomplete { written, failures }) }
    }
}

/// The file that a change overwrites or removes, and its text.
fn original(change: &Change) -> Option<(&Path, &[u8])> {
    Some((change.renamed_from.as_deref().unwrap_or(&change.path), change.before()?))
}

/// Adds a backup of `file` to the transaction, under an unused name.
fn back_up<'a>(transaction: &mut Transaction<'a>, file: &'a Path, text: &'a [u8]) -> PathBuf {
    let folder = file.with_file_name(BACKUP_FOLDER);
    // Ignored files may hold secrets, and a rule such as `*.tfvars` would not match the backup's name.
    let rules = folder.join(".gitignore");
    if !disk::exists(&rules) {
        transaction.put(rules, b"*\n", None);
    }
    let copy = folder.join(file.file_name().unwrap_or_default());
    let mut backup = copy.with_added_extension("backup");
    let mut number = 1;
    while disk::exists(&backup) {
        number += 1;
        backup = copy.with_added_extension(format!("{number}.backup"));
    }
    transaction.put(backup.clone(), text, Some(file));
    backup
}

fn failure(stop: CommitError) -> Failure {
    let (outcome, fault) = match stop {
        CommitError::Undone(fault) => {
            ("This module was not changed, nor were the modules that must change with it".into(), fault)
        }
        CommitError::CleanupFailed(fault) => (
            "The changes were written. Run `tflift --write` again to remove the temporary files".into(),
            fault,
        ),
        CommitError::UndoFailed(fault, second) => (
            format!(
                "Undoing the write failed too ({second}). Run `tflift --write` again before you run `terraform plan`"
            ),
            fault,
        ),
    };
    let message = format!("{fault}. {outcome}");
    Failure { path: fault.path().to_owned(), line: 0, column: 0, message, excerpt: None }
}

/// The folder that holds `file`. For a bare file name it is `.`, since an empty path cannot be opened.
fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
