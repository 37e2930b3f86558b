//! `.tofu` files, test files, encrypted files, unknown variables, and more findings than SARIF can hold.

use super::{LEGACY, MODERN, Tree};

const ENCRYPTED: &[u8] = b"\0GITCRYPT\0\x9f{\xe2\x01secret";
const REMOVED_FUNCTION: &str = "locals {\n  zones = list(\"a\")\n}\n";
const WRITE_FOR_OPENTOFU: [&str; 4] = ["--write", "--allow-dirty", "--target", "opentofu"];

#[test]
fn a_tofu_file_hides_its_twin_from_opentofu_and_is_ignored_by_terraform() {
    let files = [("versions.tf", MODERN), ("main.tf", REMOVED_FUNCTION), ("main.tofu", REMOVED_FUNCTION)];
    for (target, repaired, untouched) in
        [("opentofu", "main.tofu", "main.tf"), ("terraform", "main.tf", "main.tofu")]
    {
        let tree = Tree::new(&files);
        tree.tflift(&["--write", "--allow-dirty", "--target", target]).exits(0);
        assert!(tree.text(repaired).contains("[\"a\"]"), "{target}");
        assert_eq!(tree.text(untouched), REMOVED_FUNCTION);
    }
}

#[test]
fn required_providers_in_a_tofu_file_gets_no_second_block() {
    let versions =
        "terraform {\n  required_providers {\n    aws = {\n      source = \"hashicorp/aws\"\n    }\n  }\n}\n";
    let main = "provider \"aws\" {\n  region  = \"eu-west-1\"\n  version = \"~> 5.0\"\n}\n";
    let tree = Tree::new(&[("versions.tofu", versions), ("main.tf", main)]);
    tree.tflift(&["--check"]).exits(0);
    tree.tflift(&WRITE_FOR_OPENTOFU).exits(0);
    assert!(tree.text("versions.tofu").contains("version = \"~> 5.0\""));
    assert!(!tree.text("main.tf").contains("version"));
}

#[test]
fn a_test_file_shows_that_its_module_is_modern() {
    let code = "output \"half\" {\n  value = \"${length(\"abc\") / 2} left\"\n}\n";
    Tree::new(&[("main.tf", code)]).tflift(&["--check"]).exits(1);
    for test in ["tests/main.tftest.hcl", "main.tftest.json"] {
        Tree::new(&[("main.tf", code), (test, "")]).tflift(&["--check"]).exits(0);
    }
}

#[test]
fn an_encrypted_variable_file_stops_only_0_11_code() {
    for path in ["terraform.tfvars", "envs/live.tfvars"] {
        let tree = Tree::new(&[("main.tf", LEGACY)]);
        tree.put(path, ENCRYPTED);
        tree.tflift(&[]).exits(2).says("git-crypt unlock");

        tree.put("main.tf", format!("{MODERN}{REMOVED_FUNCTION}"));
        tree.tflift(&["--write", "--allow-dirty"]).exits(0).says("git-crypt has encrypted it");
        assert!(tree.text("main.tf").contains("[\"a\"]"));
        assert_eq!(tree.read(path), ENCRYPTED);
    }
}

#[test]
fn an_unknown_variable_gets_the_nearest_name() {
    let tree = Tree::new(&[("main.tf", "variable \"aws_region\" {}\n")]);
    tree.tflift(&["--var", "aws_regoin=a"]).exits(0).says("`aws_regoin`. Did you mean `aws_region`?");
    assert!(!tree.tflift(&["--var", "aws_region=a"]).exits(0).stderr.contains("no module declares"));
}

#[test]
fn unreadable_input_has_a_page() {
    let page = Tree::new(&[]).tflift(&["explain", "unreadable-input"]).exits(0).stdout;
    assert!(page.contains("git-crypt unlock"), "{page}");
}

#[test]
fn sarif_stays_within_the_limit_of_code_scanning() {
    let code = MODERN.to_owned() + &"# TFLIFT-TODO(set-order): sort\n".repeat(25_001);
    let log = Tree::new(&[("main.tf", &code)]).tflift(&["--quiet", "--format", "sarif"]).json();
    assert_eq!(log["runs"][0]["results"].as_array().unwrap().len(), 25_000);
    assert!(log["runs"][0]["invocations"].to_string().contains("most severe of 25001 results"));
}
