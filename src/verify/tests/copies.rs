//! What is copied, and what is not.

use std::fs;

use super::Tree;
use crate::verify::configuration::Configuration;
use crate::verify::mirror::Mirror;
use crate::verify::named_paths;

/// The files beside the root that `code` names.
fn named(code: &str) -> Vec<String> {
    let files = ["keys/a.pub", "keys/a.pem", "net/terraform.tfstate", "my files/a", "run.sh"];
    let tree = Tree::new(&[&files.map(|name| (name, ""))[..], &[("root/main.tf", code)]].concat());
    let found = named_paths::find(&Configuration::read(&tree.path("root"), &[]), [].into_iter());
    let name = |path| fs::canonicalize(path).unwrap().strip_prefix(&tree.top).unwrap().display().to_string();
    found.into_iter().map(name).collect()
}

#[test]
fn strings_name_files_outside_the_module() {
    for (value, expected) in [
        (r#""${file("${path.module}/../keys/a.pem")}""#, "keys/a.pem"),
        (r#""${path.root}/../keys/${var.name}.pub""#, "keys/a.pub"),
        (r#""../${var.stack}/terraform.tfstate""#, "net/terraform.tfstate"),
        (r#""${dirname(path.module)}/run.sh""#, "run.sh"),
        (r#"format("%s/../keys/%s.pub", path.module, var.name)"#, "keys/a.pub"),
        (r#"["sh", "-c", "sh ../run.sh --fast"]"#, "run.sh"),
        (r#""../my files/a""#, "my files/a"),
        (r#"fileset(path.module, "../keys/*.pem")"#, "keys/a.pem"),
    ] {
        assert_eq!(named(&format!("locals {{\n  a = {value}\n}}\n")), [expected], "{value}");
    }
}

#[test]
fn what_a_plan_never_opens_is_not_named() {
    let code = r#"
        variable "a" { description = "See ../keys" }
        resource "null_resource" "a" {
          triggers { wait = "soon..." }
          provisioner "local-exec" { command = "cd .. && make" }
        }"#;
    assert_eq!(named(code), [""; 0]);
}

#[test]
fn modules_that_call_each_other_are_read_once() {
    let tree = Tree::new(&[
        ("a/main.tf", r#"module "b" { source = "../b" } module "far" { source = "acme/vpc/aws" }"#),
        ("b/main.tf.json", r#"{"module": {"a": {"source": "../a"}}}"#),
    ]);
    let configuration = Configuration::read(&tree.path("a"), &[]);
    let folders: Vec<_> = configuration.modules().iter().map(|module| module.folder.path.clone()).collect();
    assert_eq!(folders, [tree.path("a"), tree.path("b")]);
}

#[test]
fn caches_old_pins_and_withheld_files_stay_behind() {
    let stay =
        [(".git/HEAD", ""), (".terraform/environment", ""), (".terraform-version", "0.11.14"), ("kept", "")];
    let go = [("main.tf", ""), (".tool-versions", "nodejs 0.10\nterraform 1.5.7"), ("files/.env", "")];
    let tree = Tree::new(&[&stay[..], &go[..]].concat());
    let mut mirror = Mirror::new().unwrap();
    mirror.withheld.push(tree.path("kept"));
    mirror.add(&tree.top).unwrap();
    assert!(stay.iter().all(|(name, _)| !mirror.copy_of(&tree.path(name)).exists()));
    assert!(go.iter().all(|(name, _)| mirror.copy_of(&tree.path(name)).exists()));
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_copy() {
    let tree = Tree::new(&[("root/main.tf", ""), ("shared/a", "mine")]);
    for (link, target) in [
        ("absolute", tree.path("shared/a")),
        ("folder", "../shared".into()),
        ("dangling", tree.path("shared/new")),
        ("loop", "loop".into()),
        ("itself", ".".into()),
    ] {
        std::os::unix::fs::symlink(target, tree.path("root").join(link)).unwrap();
    }
    let mut mirror = Mirror::new().unwrap();
    mirror.add(&tree.path("root")).unwrap();
    let copy = mirror.copy_of(&tree.path("root"));
    assert_eq!(fs::read_to_string(copy.join("itself/folder/a")).unwrap(), "mine");
    for name in ["absolute", "folder/a", "dangling"] {
        fs::write(copy.join(name), "overwritten").unwrap();
    }
    assert_eq!(fs::read_to_string(tree.path("shared/a")).unwrap(), "mine");
    assert!(!tree.path("shared/new").exists());
    assert_eq!(mirror.left_out, [(tree.path("root/loop"), "its links form a loop".to_owned())]);
}

#[test]
fn a_large_folder_is_copied_only_on_request() {
    let tree = Tree::new(&[("data/small", "")]);
    let large = fs::File::create(tree.path("data/large")).unwrap();
    large.set_len(300 << 20).unwrap();
    let mut mirror = Mirror::new().unwrap();
    mirror.add_if_small(&tree.path("data")).unwrap();
    assert_eq!(mirror.left_out, [(tree.path("data"), "it is large".to_owned())]);
    assert!(!mirror.holds(&tree.path("data/small")));
    mirror.add(&tree.path("data/small")).unwrap();
    assert!(mirror.copy_of(&tree.path("data/small")).exists());
}
