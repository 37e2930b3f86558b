//! Files that change between the plan and the write.

use std::fs;

use tflift::WriteOptions;

use super::Tree;

#[test]
fn a_file_that_needed_no_change_and_was_edited_meanwhile_stops_its_module() {
    let legacy = b"output \"a\" {\n  value = \"${7 / 2}\"\n}\n";
    let tree = Tree::of_bytes(&[("main.tf", legacy), ("other.tf", b"# Nothing yet\n")]);
    let migration = tree.plan();
    fs::write(tree.path("other.tf"), "output \"b\" {\n  value = \"${9 / 2}\"\n}\n").unwrap();
    let error = migration.write(&WriteOptions::default()).unwrap_err();
    assert!(format!("{error:?}").contains("other.tf"), "{error:?}");
    assert_eq!(tree.read("main.tf"), legacy);
    assert!(!tree.path("versions.tf").exists());
}
