//! The roots that a migration names, and their order.

use super::*;

/// A 0.11 root with the s3 backend at `key`, or with a local state, that reads the states in `configs`.
fn root(key: Option<&str>, configs: &[(&str, &str)]) -> String {
    let backend =
        key.map(|key| format!("  backend \"s3\" {{\n    bucket = \"b\"\n    key = \"{key}\"\n  }}\n"));
    let read = |(at, (backend, config)): (usize, &(&str, &str))| {
        format!(
            "data \"terraform_remote_state\" \"s{at}\" {{\n  backend = \"{backend}\"\n  config {{\n{config}\n  }}\n}}\n"
        )
    };
    let reads: String = configs.iter().enumerate().map(read).collect();
    format!("terraform {{\n  required_version = \"~> 0.11.0\"\n{}}}\n{reads}", backend.unwrap_or_default())
}

fn order(tree: &Tree) -> Vec<String> {
    let said = tree.run(&["--format", "json", "--quiet", "--exit-zero", "."], &[], 0).0;
    let report: Value = serde_json::Deserializer::from_str(&said).into_iter().next().unwrap().unwrap();
    let line = |root: &Value| format!("{} {}", root["path"].as_str().unwrap(), root["reads"]);
    report["roots"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_root_comes_before_those_that_read_its_state() {
    let by_stage = root(None, &[("s3", "key = \"${terraform.workspace}/db.tfstate\"")]);
    let tree = Tree::new(&[
        ("a/main.tf", &(root(None, &[]) + "module \"m\" {\n  source = \"../modules/m\"\n}\n")),
        (
            "modules/m/main.tf",
            &root(None, &[("local", "path = \"${path.module}/../../b/terraform.tfstate\"")]),
        ),
        ("b/main.tf", &by_stage),
        (
            "c/main.tf",
            &root(
                Some("prod/db.tfstate"),
                &[("local", "path = \"../d/terraform.tfstate.d/x/terraform.tfstate\"")],
            ),
        ),
        ("d/main.tf", &root(None, &[("s3", "bucket = \"b\"\nkey = \"env:/prod/net\"")])),
        ("e/main.tf", &root(Some("net"), &[])),
        (
            "f/main.tf",
            &root(None, &[("s3", "bucket = \"other\"\nkey = \"net\""), ("consul", "path = \"net\"")]),
        ),
    ]);
    assert_eq!(order(&tree), ["e []", "f []", r#"d ["e"]"#, r#"c ["d"]"#, r#"b ["c"]"#, r#"a ["b"]"#]);
}

#[test]
fn roots_that_read_each_other_come_before_their_other_readers() {
    let reading = |own, other| root(Some(own), &[("s3", &format!("key = \"{other}\""))]);
    let tree = Tree::new(&[
        ("a/main.tf", &reading("a", "b")),
        ("b/main.tf", &reading("b", "c")),
        ("c/main.tf", &reading("c", "b")),
    ]);
    assert_eq!(order(&tree), [r#"b ["c"]"#, r#"a ["b"]"#, r#"c ["b"]"#]);
}

#[test]
fn the_order_holds_across_paths_that_are_migrated_apart() {
    let tree = Tree::new(&[
        ("a/main.tf", &root(None, &[("s3", "key = \"z\"")])),
        ("z/main.tf", &root(Some("z"), &[])),
    ]);
    tree.run(&["--write", "a", "z"], &[], 0).says("z\n       a (reads z)\n");
}

#[test]
fn many_roots_take_few_lines_and_are_all_named() {
    let tree = Tree::new(&[("net/main.tf", &root(Some("net"), &[]))]);
    for number in 0..30 {
        let code = root(None, &[("s3", "key = \"net\"")]) + "resource \"null_resource\" \"1st\" {}\n";
        tree.put(format!("app{number:02}/main.tf"), code);
    }
    let said = tree
        .run(&["--write", "."], &[], 0)
        .says("repaired the state of app00, app01")
        .says("First net.")
        .says("and app29.");
    assert!(said.0.split_once("Next:").unwrap().1.lines().count() < 20, "{said:?}");
}

#[test]
fn cutover_is_given_one_folder_for_each_repository() {
    let tree = Tree::new(&[("one/.git/HEAD", ""), ("two/.git/HEAD", "")]);
    for folder in ["one/live/a", "one/live/b", "two"] {
        tree.put(format!("{folder}/main.tf"), root(Some(folder), &[]));
    }
    (tree.run(&["--format", "markdown", "one", "two"], &[], 0))
        .says("tflift cutover one/live --write")
        .says("tflift cutover two --write");
}
