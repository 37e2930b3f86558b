//! What `--write` refuses, and what it keeps.

use super::{LEGACY, Tree};

#[test]
fn uncommitted_work_is_refused_with_both_ways_out() {
    let tree = Tree::new(&[("main.tf", LEGACY)]);
    tree.commit();
    tree.put("main.tf", format!("# mine\n{LEGACY}"));
    let before = tree.files();
    tree.tflift(&["--write"]).exits(2).says("\n  main.tf\n").says("Commit or stash").says("--allow-dirty");
    assert_eq!(tree.files(), before);
    tree.tflift(&["--write", "--allow-dirty"]).exits(0);
    assert!(tree.text("main.tf").starts_with("# mine\n") && tree.text("main.tf").contains("= var.a"));
}

#[test]
fn an_ignored_variable_file_gets_a_backup_that_no_later_run_reads() {
    let values = "tags {\n  a = \"b\"\n}\n";
    let tree =
        Tree::new(&[("main.tf", "variable \"tags\" {\n  type = \"map\"\n}\n"), (".gitignore", "*.tfvars\n")]);
    tree.put("terraform.tfvars", values);
    tree.commit();
    tree.tflift(&["--write"]).exits(0).says(".tflift-backup/terraform.tfvars.backup");
    assert_eq!(tree.text(".tflift-backup/terraform.tfvars.backup"), values);
    assert_ne!(tree.text("terraform.tfvars"), values);
    tree.tflift(&["--check"]).exits(0);
}

#[cfg(unix)]
#[test]
fn an_unwritable_folder_stops_the_modules_that_share_a_file_with_it_and_no_other() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    let output = "output \"b\" {\n  value = \"${var.a}\"\n}\n";
    let tree = Tree::new(&[("a/shared.tf", LEGACY), ("b/main.tf", output), ("c/main.tf", LEGACY)]);
    symlink("../a/shared.tf", tree.path("b/shared.tf")).unwrap();
    let set_mode =
        |folder, mode| fs::set_permissions(tree.path(folder), Permissions::from_mode(mode)).unwrap();
    for (folder, mode) in [(".", 0o755), ("a", 0o777), ("b", 0o555), ("c", 0o777)] {
        set_mode(folder, mode);
    }
    let mut command = tree.command(&["--write"]);
    // Root may write anywhere, so it runs a copy of the program as `nobody`.
    if fs::metadata(tree.path(".")).unwrap().uid() == 0 {
        super::run(Command::new("cp").arg(command.get_program()).arg(tree.path("tflift"))).exits(0);
        command = Command::new(tree.path("tflift"));
        command.current_dir(tree.path(".")).arg("--write").uid(65534);
    }
    let run = super::run(&mut command);
    set_mode("b", 0o755);

    run.exits(2).says("cannot write b: Permission denied");
    assert_eq!([tree.text("a/shared.tf"), tree.text("b/main.tf")], [LEGACY, output]);
    assert_eq!(fs::read_dir(tree.path("a")).unwrap().count(), 1);
    assert_ne!(tree.text("c/main.tf"), LEGACY);
}

#[cfg(unix)]
#[test]
fn a_linked_backup_folder_is_not_followed() {
    let tree = Tree::new(&[("main.tf", LEGACY), (".gitignore", "main.tf\n")]);
    let outside = Tree::new(&[]);
    std::os::unix::fs::symlink(&outside.top, tree.path(".tflift-backup")).unwrap();
    tree.commit();
    tree.tflift(&["--write"]).exits(2).says(".tflift-backup is a link");
    assert_eq!(tree.text("main.tf"), LEGACY);
    assert!(outside.files().is_empty());
}
