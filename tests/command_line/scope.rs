//! Modules and variable files that lie beside the paths.

use super::{BROKEN, MODERN, Tree};

const ROOT: &str =
    "terraform {\n  required_version = \"< 0.12\"\n}\n\nmodule \"app\" {\n  source = \"../app\"\n}\n";
const APP: &str = "resource \"null_resource\" \"a\" {\n  triggers {\n    half = \"${7 / 2}\"\n  }\n}\n";
const WITH_MAP: &str = "terraform {\n  required_version = \"< 0.12\"\n}\n\nvariable \"m\" {\n  default = {\n    a = \"1\"\n  }\n}\n";
const LEFT: &str = "app may still be 0.11 code";

#[test]
fn a_called_module_that_is_left_behind_opens_the_summary_until_it_is_migrated() {
    let tree = Tree::new(&[("prod/main.tf", ROOT), ("app/main.tf", APP)]);
    assert!(!tree.tflift(&["prod", "app"]).exits(0).stderr.contains(LEFT));
    tree.tflift(&["--exclude", "/app"]).exits(0).says(LEFT);
    tree.tflift(&["--write", "prod"])
        .exits(0)
        .says(&format!("Before you plan or merge:\n  - prod/main.tf:6:12: {LEFT}"));
    tree.tflift(&["prod"]).exits(0).says(LEFT);
    tree.tflift(&["--write", "app"]).exits(0);
    assert!(!tree.tflift(&["prod"]).exits(0).stderr.contains(LEFT));
}

#[test]
fn a_called_module_outside_the_paths_is_named_if_it_is_unreadable_but_not_if_it_is_modern() {
    Tree::new(&[("prod/main.tf", ROOT), ("app/main.tf", BROKEN)]).tflift(&["prod"]).exits(0).says(LEFT);
    for other in [("app/main.tf", MODERN), ("app", "an archive")] {
        let tree = Tree::new(&[("prod/main.tf", ROOT), other]);
        assert!(!tree.tflift(&["prod"]).exits(0).stderr.contains(LEFT));
    }
}

#[test]
fn a_variable_file_kept_elsewhere_is_completed_only_beside_its_root() {
    let tree = Tree::new(&[("root/main.tf", WITH_MAP), ("vars/a.tfvars", "m = {\n  b = \"2\"\n}\n")]);
    tree.tflift(&["--var-file", "vars/a.tfvars", "root"]).says("add it to the paths of this run");
    tree.tflift(&["root", "vars/a.tfvars"]).says("vars/a.tfvars was not changed, because no module uses it");
    tree.tflift(&["--from", "0.11", "vars/a.tfvars"]).says("copy any missing entries from the default");
    let run = tree.tflift(&["--write", "--var-file", "vars/a.tfvars", "root", "vars/a.tfvars"]).exits(0);
    assert!(!run.stderr.contains("was not changed"), "{run:#?}");
    assert_eq!(tree.text("vars/a.tfvars"), "m = {\n  a = \"1\"\n  b = \"2\"\n}\n");
}

#[test]
fn a_variable_file_kept_elsewhere_is_escaped_once() {
    let migrated = "# tflift has migrated this file from Terraform 0.11.\ns = \"$${x}\"\n";
    let root = "terraform {\n  required_version = \"< 0.12\"\n}\n\nvariable \"s\" {}\n";
    let tree = Tree::new(&[("a/main.tf", root), ("b/main.tf", root)]);
    let alone = ["--write", "--from", "0.11", "vars/s.tfvars"];
    let beside = |root| ["--write", "--var-file", "vars/s.tfvars", root, "vars/s.tfvars"];
    for runs in [[&alone[..], &alone], [&beside("a"), &beside("b")]] {
        tree.put("vars/s.tfvars", "s = \"${x}\"\n");
        for args in runs {
            tree.tflift(args).exits(0);
            assert_eq!(tree.text("vars/s.tfvars"), migrated);
        }
    }
    tree.put("c/main.tf", root);
    tree.put("c/s.tfvars", "s = \"${x}\"\n");
    for _ in 0..2 {
        tree.tflift(&["--write", "--from", "0.11", "c/s.tfvars"]).exits(0);
        assert_eq!(tree.text("c/s.tfvars"), migrated);
    }
    tree.put("vars/s.tfvars", "s = \"$${x}\"\n");
    tree.tflift(&alone[1..]).says("this string looks escaped already");
}

#[test]
fn a_module_that_may_be_a_root_is_told_that_it_gets_no_bound() {
    let module = "provider \"aws\" {}\n\nvariable \"name\" {}\n\nresource \"aws_vpc\" \"a\" {\n  tags {\n    Name = \"${var.name}\"\n  }\n}\n";
    let tree = Tree::new(&[("site/main.tf", module), ("modules/site/main.tf", module)]);
    tree.tflift(&["site"]).exits(0).says("its providers get no upper bound");
    assert!(!tree.tflift(&["modules"]).exits(0).stderr.contains("upper bound"));
}

#[test]
fn callers_that_stay_on_the_old_version_are_named() {
    let calls_prod = ROOT.replace("../app", "../prod");
    let tree = Tree::new(&[("prod/main.tf", ROOT), ("top/main.tf", &calls_prod), ("app/main.tf", APP)]);
    tree.put("new/main.tf", format!("{MODERN}module \"app\" {{\n  source = \"../app\"\n}}\n"));
    tree.commit();
    tree.tflift(&["app"]).exits(1).says("leaves 0.11 code that calls it in prod and top\n");
    tree.tflift(&["app", "prod"]).exits(1).says("leaves 0.11 code that calls it in top\n");
    tree.tflift(&["--exclude", "top"]).exits(1).says("leaves 0.11 code that calls it in top\n");
    tree.tflift(&["app", "prod", "top"]).exits(0);
    for _ in 0..2 {
        tree.tflift(&["--write", "app"]).exits(1).says("calls it in prod and top\n");
    }
    tree.tflift(&["--write"]).exits(0);
}

#[test]
fn a_caller_that_cannot_be_read_is_named() {
    for (file, text) in [("prod/other.tf", BROKEN), ("prod/terraform.tfvars", "\0GITCRYPT\0secret")] {
        let tree = Tree::new(&[("prod/main.tf", ROOT), (file, text), ("app/main.tf", APP)]);
        tree.commit();
        tree.tflift(&["app"]).exits(1).says("leaves a caller that tflift could not read in prod\n");
        assert!(!tree.tflift(&["app", "prod"]).exits(2).says(file).stderr.contains("leaves a caller"));
    }
}

#[test]
fn a_child_that_goes_first_keeps_the_digit_that_its_caller_reads() {
    let child = "variable \"on\" {\n  default = false\n}\n\noutput \"on\" {\n  value = \"${var.on}\"\n}\n";
    let root = format!("{ROOT}\noutput \"flag\" {{\n  value = \"on=${{module.app.on}}\"\n}}\n");
    let tree = Tree::new(&[("prod/main.tf", &root), ("app/main.tf", child)]);
    tree.commit();
    tree.tflift(&["--write", "app"]).exits(1);
    assert!(tree.text("app/main.tf").contains("default = \"0\""), "{}", tree.text("app/main.tf"));
}

#[cfg(unix)]
#[test]
fn a_module_that_is_skipped_for_a_linked_file_fails_the_run() {
    let tree = Tree::new(&[("app/main.tf", APP), ("common/variables.tf", "variable \"a\" {}\n")]);
    std::os::unix::fs::symlink("../common/variables.tf", tree.path("app/variables.tf")).unwrap();
    let before = tree.files();
    tree.tflift(&["--write", "app"])
        .exits(1)
        .says("app was not migrated, because its file common/variables.tf");
    assert_eq!(tree.files(), before);
    tree.tflift(&["--write"]).exits(0);
}

#[test]
fn a_missing_local_module_fails_the_run() {
    let tree = Tree::new(&[("prod/main.tf", ROOT)]);
    tree.tflift(&[]).exits(1).says("the module in `../app` is missing");
    std::fs::create_dir(tree.path("app")).unwrap();
    tree.tflift(&[]).exits(1).says("the module in `../app` is missing");
    tree.put("app/main.tf", APP);
    tree.tflift(&[]).exits(0);
}

#[test]
fn changes_in_a_submodule_are_pointed_out() {
    let library = Tree::new(&[("main.tf", APP)]);
    library.commit();
    let tree = Tree::new(&[("prod/main.tf", ROOT)]);
    tree.commit();
    tree.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "-q",
        "add",
        library.top.to_str().unwrap(),
        "app",
    ]);
    let inside = super::run(tree.command(&[]).current_dir(tree.path("app"))).exits(0);
    assert!(!inside.stderr.contains("submodule"), "{inside:#?}");
    tree.tflift(&["--write"]).exits(0).says("app is a git submodule");
    assert!(!tree.tflift(&[]).exits(0).stderr.contains("submodule"));
}

#[test]
fn a_nested_worktree_is_left_alone_unless_it_is_named() {
    let tree = Tree::new(&[("app/main.tf", APP)]);
    tree.commit();
    tree.git(&["worktree", "add", "-q", "trees/fix"]);
    tree.tflift(&["--write"]).exits(0);
    assert_ne!(tree.text("app/main.tf"), APP);
    assert_eq!(tree.text("trees/fix/app/main.tf"), APP);
    tree.tflift(&["--write", "trees/fix"]).exits(0);
    assert_eq!(tree.text("trees/fix/app/main.tf"), tree.text("app/main.tf"));
}
