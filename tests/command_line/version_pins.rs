//! The files that pin the version of Terraform or Terragrunt.

use crate::support::Tree;
use crate::{BROKEN, LEGACY};

const ATLANTIS: &str = "version: 3\nprojects:\n- dir: app\n  terraform_version: v0.11.14 # pinned\n\
                        - {dir: net, terraform_version: \"0.11.13\"}\n";

fn pinned() -> Tree {
    Tree::new(&[
        ("app/main.tf", LEGACY),
        ("app/.terraform-version", "0.11.14\r\n"),
        (".tool-versions", "# terraform 0.11.1\nterraform  0.11.14\nterraform-docs 0.6.0\nterragrunt 0.18.7"),
        ("atlantis.yaml", ATLANTIS),
    ])
}

#[test]
fn each_pin_is_raised_and_the_rest_of_its_file_stays() {
    let tree = pinned();
    tree.tflift(&["--check"]).exits(1).says("atlantis.yaml");
    tree.tflift(&["--write"]).exits(0);
    assert_eq!(tree.text("app/.terraform-version"), "1.15.5\r\n");
    assert_eq!(
        tree.text(".tool-versions"),
        "# terraform 0.11.1\nterraform  1.15.5\nterraform-docs 0.6.0\nterragrunt 1.0.6"
    );
    assert_eq!(
        tree.text("atlantis.yaml"),
        ATLANTIS.replace("0.11.14", "1.15.5").replace("0.11.13", "1.15.5")
    );
    tree.tflift(&["--check"]).exits(0);
}

#[test]
fn the_configuration_names_the_version() {
    let tree = pinned();
    tree.put("tflift.toml", "terraform-version = \"1.9.8\"\n");
    tree.tflift(&["--terraform-version", "0.12.31"]).exits(2).says("expected a version from 1.0.0 on");
    tree.tflift(&["--write"]).exits(0);
    assert_eq!(tree.text("app/.terraform-version"), "1.9.8\r\n");
}

#[test]
fn opentofu_gets_its_own_pins() {
    let tree = pinned();
    tree.tflift(&["--write", "--target", "opentofu"]).exits(0);
    assert!(!tree.path("app/.terraform-version").exists());
    assert_eq!(tree.text("app/.opentofu-version"), "1.11.5\r\n");
    assert!(tree.text(".tool-versions").contains("\nopentofu 1.11.5\n"));
    let atlantis = tree.text("atlantis.yaml");
    assert!(
        atlantis.contains("\n  terraform_distribution: opentofu\n  terraform_version: v1.11.5 # pinned\n")
    );
    assert!(atlantis.contains("{dir: net, terraform_distribution: opentofu, terraform_version: \"1.11.5\"}"));
}

#[test]
fn a_pin_stays_while_a_module_below_it_needs_0_11() {
    let tree = pinned();
    tree.put("net/main.tf", BROKEN);
    tree.tflift(&["--write"]).exits(2);
    assert_eq!(tree.text("app/.terraform-version"), "1.15.5\r\n");
    assert_eq!(tree.text("atlantis.yaml"), ATLANTIS);
}

#[test]
fn the_pins_can_be_skipped() {
    let tree = pinned();
    tree.tflift(&["--write", "--skip", "version-pins"]).exits(0);
    assert_eq!(tree.text("app/.terraform-version"), "0.11.14\r\n");
}
