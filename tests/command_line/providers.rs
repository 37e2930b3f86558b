//! `--regions` where it cannot be obeyed, and providers whose modules are migrated at different times.

use super::Tree;

const ROOT: &str = r#"variable "region" {
  default = "north"
}

module "site" {
  source = "./site"
  region = "${var.region}"
}
"#;

const SITE: &str = r#"variable "region" {}

provider "aws" {
  alias  = "site-${var.region}"
  region = "${var.region}"
}

resource "aws_sqs_queue" "jobs" {
  provider = "aws.site-${var.region}"
}
"#;

#[track_caller]
fn refuses(more: &[(&str, &str)], flags: &[&str], cause: &str) {
    let tree = Tree::new(&[&[("main.tf", ROOT), ("site/main.tf", SITE)], more].concat());
    let before = tree.files();
    tree.tflift(&[&["--write"], flags].concat()).exits(2).says("--regions").says(cause);
    assert_eq!(tree.files(), before);
}

#[test]
fn a_bad_list_of_regions_is_refused() {
    refuses(&[], &["--regions", "north,,south"], "separated by commas");
    refuses(&[], &["--regions", "north,north"], "twice");
    refuses(&[], &["--regions", "north,${x}"], "is not a valid region name");
}

#[test]
fn every_account_s_region_must_be_listed() {
    let account = [("prod.tfvars", "region = \"west\"\n")];
    refuses(&account, &["--regions", "north,south"], "prod.tfvars:1:1: `var.region` is \"west\"");
    refuses(&[], &["--regions", "east,south"], "is \"north\", which is not in the list");
    refuses(&[], &["--regions", "north", "--var", "region=east"], "is \"east\"");
}

#[test]
fn regions_need_a_provider_that_follows_one_variable() {
    let constant = ROOT.replace("${var.region}", "north");
    refuses(&[("main.tf", &constant)], &["--regions", "north,south"], "no provider in use depends on");
    let second =
        ROOT.replace("site\" {", "backup\" {").replace("\"region\"", "\"b\"").replace("var.region", "var.b");
    let first = ROOT.replace("\"region\"", "\"a\"").replace("var.region", "var.a");
    refuses(&[("main.tf", &first), ("b.tf", &second)], &["--regions", "north"], "`var.a` and `var.b`");
}

#[test]
fn regions_need_every_provider_to_reach_the_root() {
    let own = "provider \"helm\" {\n  host = \"${aws_sqs_queue.jobs.id}\"\n}\n";
    refuses(&[("site/helm.tf", own)], &["--regions", "north"], "site/helm.tf:1:1: this provider cannot move");
}

#[test]
fn opentofu_s_form_refuses_a_cycle() {
    let root = ROOT.replace("  region =", "  peer = \"${module.site.name}\"\n  region =");
    let peer = "variable \"peer\" {}\n\noutput \"name\" {\n  value = \"a\"\n}\n";
    refuses(
        &[("main.tf", &root), ("site/peer.tf", peer)],
        &["--regions", "north", "--target", "opentofu"],
        "cycle",
    );
}

#[test]
fn a_second_split_must_name_the_same_regions() {
    let tree = Tree::new(&[("main.tf", ROOT), ("site/main.tf", SITE)]);
    tree.tflift(&["--write", "--regions", "north,south"]).exits(0);
    tree.tflift(&["--check", "--regions", "north,south"]).exits(0);
    tree.tflift(&["--regions", "north,west"]).exits(2).says("\"west\" is not one");
}

#[test]
fn an_inherited_alias_is_passed_whichever_side_is_migrated_first() {
    let (provider, resource) = SITE.split_at(SITE.find("resource").unwrap());
    let root = format!("{provider}module \"site\" {{\n  source = \"../site\"\n}}\n");
    for order in [["root", "site"], ["site", "root"]] {
        let tree = Tree::new(&[("root/main.tf", &root), ("site/main.tf", resource)]);
        tree.commit();
        migrate_in_turn(&tree, &order);
        assert!(tree.text("root/main.tf").contains("{\n    aws.site = aws.site\n  }"), "{order:?}");
        assert!(tree.text("site/main.tf").contains("provider = aws.site\n"), "{order:?}");
        assert!(tree.text("site/versions.tf").contains("configuration_aliases = [aws.site]"), "{order:?}");
    }
}

#[test]
fn an_alias_inherited_through_a_module_gets_one_name_in_any_order() {
    let (provider, resource) = SITE.split_at(SITE.find("resource").unwrap());
    let root = format!("{provider}module \"tier\" {{\n  source = \"../tier\"\n}}\n");
    let tier = format!("{resource}\nmodule \"site\" {{\n  source = \"../site\"\n}}\n");
    for order in [
        ["root", "tier", "site"],
        ["root", "site", "tier"],
        ["tier", "root", "site"],
        ["tier", "site", "root"],
        ["site", "root", "tier"],
        ["site", "tier", "root"],
    ] {
        let tree = Tree::new(&[("root/main.tf", &root), ("tier/main.tf", &tier), ("site/main.tf", resource)]);
        tree.commit();
        migrate_in_turn(&tree, &order);
        for caller in ["root/main.tf", "tier/main.tf"] {
            let text = tree.text(caller);
            assert!(text.contains("{\n    aws.site = aws.site\n  }"), "{order:?}\n{text}");
        }
        for module in ["tier", "site"] {
            let text = tree.text(&format!("{module}/main.tf")) + &tree.text(&format!("{module}/versions.tf"));
            assert!(text.contains("provider = aws.site\n"), "{order:?}\n{text}");
            assert!(text.contains("configuration_aliases = [aws.site]"), "{order:?}\n{text}");
        }
    }
}

#[test]
fn a_module_that_also_runs_on_its_own_keeps_its_provider() {
    let backend = "terraform {\n  backend \"s3\" {}\n}\n";
    let tree = Tree::new(&[("main.tf", ROOT), ("site/main.tf", SITE), ("site/backend.tf", backend)]);
    tree.tflift(&["--write"]).exits(0);
    assert!(tree.text("site/main.tf").contains("alias  = \"site\""));
    assert!(!tree.text("main.tf").contains("provider"));
}

/// A run exits with 1 while it leaves 0.11 callers behind, but the last one must leave nothing to do.
fn migrate_in_turn(tree: &Tree, paths: &[&str]) {
    for path in paths {
        let run = tree.tflift(&["--write", "--allow-dirty", path]);
        let leaves_callers = run.stderr.contains("manual[unmigrated-modules]");
        run.exits(i32::from(leaves_callers));
    }
    tree.tflift(&["--check"]).exits(0);
}
