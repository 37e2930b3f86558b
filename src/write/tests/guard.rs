//! What git has, and has not, committed.

use super::PlannedTree;
use crate::{WriteError, WriteOptions};

const ALLOW_DIRTY: WriteOptions = WriteOptions { allow_dirty: true };

#[test]
fn committed_files_are_written_whatever_else_is_dirty() {
    let mut tree = PlannedTree::new();
    tree.edit("a [1]/münchen *.tf");
    tree.commit();
    tree.put("a [1]/notes.txt", "untracked");
    let written = tree.migration.write(&WriteOptions::default()).unwrap();
    assert_eq!((written.files().len(), written.backups().count()), (1, 0));
}

#[test]
fn modified_staged_and_untracked_files_are_refused_and_listed() {
    let mut tree = PlannedTree::new();
    tree.edit("clean/main.tf").group = 1;
    tree.put("a/modified.tf", "committed");
    tree.put("a/staged.tf", "committed");
    tree.commit();
    let dirty = ["a/modified.tf", "a/staged.tf", "new/untracked.tf"];
    for name in dirty {
        tree.edit(name);
    }
    tree.git(&["add", "a/staged.tf"]);
    let before = tree.contents();

    let error = tree.migration.write(&WriteOptions::default()).unwrap_err();
    assert!(error.to_string().contains("Commit or stash them first, or pass --allow-dirty"), "{error}");
    assert!(matches!(error, WriteError::Uncommitted { files } if files == dirty.map(|name| tree.path(name))));
    assert_eq!(tree.contents(), before);
    assert_eq!(tree.migration.write(&ALLOW_DIRTY).unwrap().files().len(), 4);
}

#[test]
fn an_ignored_file_gets_a_backup_that_git_ignores_too() {
    let mut tree = PlannedTree::new();
    tree.put(".gitignore", "*.tfvars\n");
    tree.edit("prod/secret.tfvars");
    tree.commit();
    for backup in
        ["secret.tfvars.backup", "secret.tfvars.2.backup"].map(|name| format!("prod/.tflift-backup/{name}"))
    {
        tree.put("prod/secret.tfvars", "old\n");
        let written = tree.migration.write(&WriteOptions::default()).unwrap();
        assert_eq!(written.backups().map(|pair| pair.1).collect::<Vec<_>>(), [tree.path(&backup)]);
        assert_eq!([tree.text(&backup), tree.text("prod/secret.tfvars")], ["old\n", "new\n"]);
        assert_eq!(tree.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn a_file_that_git_was_told_not_to_watch_gets_a_backup() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let mut tree = PlannedTree::new();
        tree.put("local.tfvars", "committed");
        tree.commit();
        tree.git(&["update-index", flag, "local.tfvars"]);
        tree.edit("local.tfvars");
        tree.migration.write(&WriteOptions::default()).unwrap();
        assert_eq!(tree.text(".tflift-backup/local.tfvars.backup"), "old\n");
    }
}

#[test]
fn a_nested_repository_answers_for_its_own_files() {
    let mut tree = PlannedTree::new();
    tree.put(".gitignore", "inner\n");
    tree.commit();
    tree.edit("inner/main.tf");
    tree.git(&["init", "-q", "inner"]);
    assert!(matches!(tree.migration.write(&WriteOptions::default()), Err(WriteError::Uncommitted { .. })));
}

#[test]
fn a_broken_repository_stops_the_write_unless_dirt_is_allowed() {
    let mut tree = PlannedTree::new();
    tree.edit("main.tf");
    tree.commit();
    tree.put(".git/index", "not an index");
    assert!(matches!(tree.migration.write(&WriteOptions::default()), Err(WriteError::Git { .. })));
    assert_eq!(tree.migration.write(&ALLOW_DIRTY).unwrap().backups().count(), 1);
}
