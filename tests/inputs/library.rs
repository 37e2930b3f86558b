//! What a user of the library can read from a migration.

use tflift::{Migration, Options};

use super::Tree;

const LEGACY: &str = "terraform {\n  required_version = \"~> 0.11.0\"\n}\n";

#[test]
fn a_renamed_file_gives_its_old_path() {
    let migration = Tree::new(&[("main.tf", LEGACY), ("json.tf", r#"{"variable": {"a": {}}}"#)]).plan();
    let change = |name| migration.changes().iter().find(|change| change.path().ends_with(name)).unwrap();
    assert!(change("json.tf.json").renamed_from().unwrap().ends_with("json.tf"));
    assert_eq!(change("main.tf").renamed_from(), None);
}

#[test]
fn a_root_says_whether_its_state_needs_repair() {
    let invalid_name = format!("{LEGACY}resource \"null_resource\" \"1st\" {{}}\n");
    let migration = Tree::new(&[("a/main.tf", LEGACY), ("b/main.tf", &invalid_name)]).plan();
    let [a, b] = migration.roots() else { panic!("{:?}", migration.roots()) };
    assert!(a.path().ends_with("a") && !a.needs_state_repair());
    assert!(b.path().ends_with("b") && b.needs_state_repair());
}

#[test]
fn a_change_that_a_file_outside_the_run_needs_is_a_headline() {
    let module = format!("{LEGACY}variable \"version\" {{}}\n");
    let tree = Tree::new(&[
        ("main.tf", &module),
        ("terraform.tfvars", "version = \"1\"\n"),
        ("old/main.tf", "# TFLIFT-TODO(sets): put these in order\n"),
    ]);
    let mut options = Options::default();
    options.exclude.push("terraform.tfvars".to_owned());
    let migration = Migration::plan(&[&tree.top], &options).unwrap();
    let saying = |text| migration.findings().iter().find(|finding| finding.message.contains(text)).unwrap();
    assert!(saying("needs this change too").is_headline());
    assert!(!saying("put these in order").is_headline());
}
