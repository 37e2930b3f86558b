//! What a copy holds, and how it is shown and written.

use super::*;
use crate::{BROKEN, MODERN};

/// An estate in `folder` that calls a repository with every kind of file.
fn with_every_kind_of_file(folder: &str) -> Estate {
    let source = "git::https://example.com/pool.git//modules/a?ref=v1";
    let estate = Estate::new(&[(&format!("{folder}/main.tf"), &call("pool", source))]);
    let template = "provider \"template\" {\n  version = \"~> 1.0\"\n}\n\ndata \"template_file\" \"a\" {\n  template = \"${file(\"${path.module}/a.tpl\")}\"\n}\n";
    for (name, content) in [
        ("LICENSE", &b"The licence\n"[..]),
        ("ORIGIN.md", b"The author's own note\n"),
        (".hidden", b"no line end"),
        ("empty", b""),
        ("code.zip", b"PK\x03\x04\0\0\xff\r\n\0\n-- \n\x1b"),
        ("run me.sh", b"#!/bin/sh\r\n"),
        ("common/variables.tf", LEGACY.replace('\n', "\r\n").as_bytes()),
        ("modules/a/main.tf", template.as_bytes()),
        ("modules/a/a.tpl", b"${7 / 2}\n"),
        ("modules/a/json.tf", b"{ \"variable\": { \"b\": { \"default\": \"b\" } } }\n"),
        ("examples/draft/main.tf", BROKEN.as_bytes()),
        ("examples/draft/terraform.tfvars", b"a = true\n"),
    ] {
        estate.host.put(format!("pool.git/{name}"), content);
    }
    for name in ["run me.sh", "modules/a/main.tf"] {
        fs::set_permissions(estate.host.path("pool.git").join(name), fs::Permissions::from_mode(0o755))
            .unwrap();
    }
    estate.link("pool.git/modules/a/variables.tf", "../../common/variables.tf");
    estate.link("pool.git/modules/a/licence", "../../LICENSE");
    estate.link("pool.git/latest", "modules/a");
    estate.publish("pool", "v1");
    estate
}

#[test]
fn a_copy_keeps_all_but_the_history_and_the_code_that_nothing_calls() {
    let estate = with_every_kind_of_file(".");
    estate.write().exits(0).says("vendor/pool-v1 is a copy of https://example.com/pool.git at v1");
    assert!(estate.own.text("main.tf").contains("source = \"./vendor/pool-v1/modules/a\""));

    let files = estate.snapshot();
    let file = |name: &str| files.get(&PathBuf::from("vendor/pool-v1").join(name));
    assert_eq!(file("code.zip").unwrap().2, Some(estate.host.read("pool.git/code.zip")));
    assert!(
        file("run me.sh").unwrap().0 && file("modules/a/main.tf").unwrap().0 && !file("LICENSE").unwrap().0
    );
    assert_eq!(file("latest").unwrap().1, Some("modules/a".into()));
    assert!(file(".hidden").is_some() && file("examples").is_none() && file("common").is_none());
    assert!(!estate.own.path("vendor/pool-v1/.git").exists());
    assert_eq!(estate.own.text("vendor/pool-v1/ORIGIN.md"), "The author's own note\n");
    assert!(estate.own.text("vendor/pool-v1/ORIGIN.tflift.md").contains("- Version: `v1`"));
    assert!(estate.own.text("vendor/pool-v1/modules/a/variables.tf").contains("type = string\r\n"));
    assert!(estate.own.text("vendor/pool-v1/modules/a/a.tpl").contains("floor"));

    estate.write().exits(0).says("Nothing to change");
    assert_eq!(estate.snapshot(), files);
}

#[test]
fn the_patch_equals_the_write_at_and_below_the_top_of_a_repository() {
    for folder in [".", "infra"] {
        let estate = with_every_kind_of_file(folder);
        let before = estate.snapshot();
        let tflift =
            |args: &[&str]| estate.command(args).current_dir(estate.own.path(folder)).output().unwrap();
        let patch = tflift(&["--vendor", "vendor"]).stdout;
        assert_eq!(estate.snapshot(), before, "the dry run wrote something");
        assert!(String::from_utf8_lossy(&patch).contains("\n-  type = \"string\"\r\n+  type = string\r\n"));

        estate.own.put(".git/patch", patch);
        estate.own.git(&["-C", folder, "apply", estate.own.path(".git/patch").to_str().unwrap()]);
        let patched = estate.snapshot();
        estate.own.git(&["clean", "-qfdx"]);
        estate.own.git(&["reset", "-q", "--hard"]);
        assert_eq!(estate.snapshot(), before);
        assert!(tflift(&["--write", "--vendor", "vendor"]).status.success());
        assert_eq!(estate.snapshot(), patched);
    }
}

#[test]
fn a_terminal_gets_one_line_for_the_copy_and_the_diff_of_its_migration() {
    let estate = with_every_kind_of_file(".");
    let diff = estate.tflift(&["--vendor", "vendor", "--color", "always"]).exits(0).stdout;
    assert_eq!(diff.matches("vendor/pool-v1 is a copy of").count(), 1);
    assert!(diff.contains("-  type = \"string\"") && !diff.contains("The licence"), "{diff}");
}

#[test]
fn a_branch_is_named_by_its_commit_and_gets_a_review() {
    let calls = call("tip", "git::https://example.com/pool.git") + &call("tag", POOL);
    let estate = Estate::new(&[("main.tf", &calls)]);
    estate.host.put("pool.git/main.tf", LEGACY);
    estate.publish("pool", "v1");
    let tip = estate.publish("pool", "v2");
    let result = estate.write().exits(0).says(&tip);
    assert_eq!(result.stderr.matches("review[remote-modules]").count(), 1);
    assert_eq!(estate.copies(), [format!("pool-master-{}", &tip[..7]), "pool-v1".to_owned()]);
}

#[test]
fn a_module_that_1x_loads_stays_remote() {
    let estate = Estate::calling_pool();
    estate.host.put("pool.git/main.tf", format!("{MODERN}variable \"a\" {{}}\n"));
    estate.publish("pool", "v1");
    assert!(!estate.write().exits(0).stderr.contains("remote-modules"));
    assert!(estate.own.text("main.tf").contains(POOL) && estate.copies().is_empty());
}

#[test]
fn a_later_run_uses_the_earlier_copy_and_adds_what_it_lacks() {
    let inner = "git::https://example.com/pool.git//inner?ref=v1";
    let later = call("pool", POOL) + &call("inner", inner);
    let estate = Estate::new(&[("a/main.tf", &call("pool", POOL)), ("b/main.tf", &later)]);
    estate.host.put("pool.git/main.tf", LEGACY);
    estate.host.put("pool.git/inner/main.tf", LEGACY);
    estate.publish("pool", "v1");
    estate.tflift(&["--write", "--vendor", "vendor", "a"]).exits(0);
    assert!(estate.own.text("b/main.tf").contains(POOL) && !estate.own.path("vendor/pool-v1/inner").exists());

    estate.tflift(&["--write", "--vendor", "vendor", "b"]).exits(0).says("an earlier run migrated");
    assert_eq!(estate.copies(), ["pool-v1"]);
    assert!(estate.own.text("b/main.tf").contains("\"../vendor/pool-v1\""));
    assert!(estate.own.text("vendor/pool-v1/inner/main.tf").contains("type = string"));
}

#[test]
fn a_caller_that_cannot_be_migrated_keeps_its_source() {
    let cycle = call("pool", POOL) + &call("self", "./");
    let estate =
        Estate::new(&[("cycle/main.tf", &cycle), ("broken/main.tf", &(call("pool", POOL) + BROKEN))]);
    estate.host.put("pool.git/main.tf", LEGACY);
    estate.publish("pool", "v1");
    let before = estate.snapshot();
    estate.write().exits(2);
    assert_eq!(estate.snapshot(), before);
}

#[test]
fn the_caller_keeps_its_byte_order_mark_and_line_ends() {
    let estate = Estate::calling_pool();
    estate.own.put("main.tf", format!("\u{feff}{}", call("pool", POOL).replace('\n', "\r\n")));
    estate.publish("pool", "v1");
    estate.write().exits(0);
    assert!(
        estate
            .own
            .text("main.tf")
            .starts_with("\u{feff}module \"pool\" {\r\n  source = \"./vendor/pool-v1\"\r\n")
    );
}

#[test]
fn the_folder_can_stand_in_the_configuration_file() {
    let estate =
        Estate::new(&[("infra/main.tf", &call("pool", POOL)), ("tflift.toml", "vendor = \"vendor\"\n")]);
    estate.host.put("pool.git/main.tf", LEGACY);
    estate.publish("pool", "v1");
    run(estate.command(&["--write"]).current_dir(estate.own.path("infra"))).exits(0);
    assert_eq!(estate.copies(), ["pool-v1"]);
}

#[test]
fn each_of_several_clones_gets_its_own_folder() {
    let estate = Estate::calling_pool();
    let other = Estate::calling_pool();
    estate.publish("pool", "v1");
    estate.tflift(&["--write", "--vendor", "vendor", ".", other.own.top.to_str().unwrap()]).exits(0);
    assert_eq!(estate.copies(), ["pool-v1"]);
    assert_eq!(other.copies(), ["pool-v1"]);
}

#[test]
fn the_summary_says_which_clones_call_which() {
    let net = call("a", "git::https://example.com/pool?ref=v2")
        + &call("b", "git::https://example.com/other.git?ref=v1");
    let estate = Estate::new(&[]);
    for (clone, code) in
        [("app", call("a", POOL) + &call("b", "../net")), ("net", net), ("library", LEGACY.into())]
    {
        estate.host.put(format!("{clone}/main.tf"), code);
        estate.host.git(&["init", "-q", clone]);
    }
    estate.host.git(&["-C", "library", "remote", "add", "origin", "git@example.com:pool.git"]);
    for (name, tag) in [("pool", "v1"), ("pool", "v2"), ("other", "v1")] {
        estate.host.put(format!("{name}.git/main.tf"), LEGACY);
        estate.publish(name, tag);
    }
    let tflift = |args: &[&str]| run(estate.command(args).current_dir(&estate.host.top));
    let expected = "Calls between repositories:\n  - app (at v1) and net (at v2) call library\n  - app calls net\n  \
                    - net (at v1) calls example.com/other, which is not among the paths\n";
    tflift(&["app", "net", "library"]).says(expected);
    tflift(&["--vendor", "vendor", "app", "net", "library"]).says(expected);
    assert!(!tflift(&["app"]).stderr.contains("Calls between"));
}

#[test]
fn paths_outside_git_share_one_copy() {
    let estate = Estate::calling_pool();
    estate.publish("pool", "v1");
    let tree = Tree::new(&[("a/main.tf", &call("pool", POOL)), ("b/main.tf", &call("pool", POOL))]);
    run(estate.command(&["--write", "--vendor", "vendor", "a", "b"]).current_dir(&tree.top)).exits(0);
    for root in ["a", "b"] {
        assert!(tree.text(&format!("{root}/main.tf")).contains("\"../vendor/pool-v1\""));
    }
}

#[test]
fn a_release_for_0_12_is_copied_if_1x_rejects_it() {
    let estate = Estate::calling_pool();
    estate.host.put("pool.git/main.tf", "variable \"a\" {}\n\noutput \"a\" {\n  value = list(var.a)\n}\n");
    estate.publish("pool", "v1");
    estate.write().exits(0);
    assert!(!estate.own.text("vendor/pool-v1/main.tf").contains("= list("));
}
