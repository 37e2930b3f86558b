//! Runs over several paths.

use super::{BROKEN, LEGACY, MANUAL, MODERN, Tree, run};

const PATHS: [&str; 5] = ["ready", "missing", "manual", "broken", "modern"];

fn organisation() -> Tree {
    Tree::new(&[
        ("ready/main.tf", LEGACY),
        ("ready/child/main.tf", LEGACY),
        ("manual/main.tf", MANUAL),
        ("broken/main.tf", BROKEN),
        ("modern/main.tf", MODERN),
    ])
}

/// The path, modules and verdict of each row of the closing table.
fn table(stderr: &str) -> Vec<String> {
    let rows = stderr.lines().skip_while(|line| !line.starts_with("Path ")).skip(1);
    let cells = rows.map(|row| row.split_whitespace().collect::<Vec<_>>());
    cells.map(|cells| format!("{} {} {}", cells[0], cells[1], cells[7])).collect()
}

#[test]
fn each_path_gets_a_row_whether_or_not_they_share_a_repository() {
    let expected =
        ["ready 2 ready", "missing 0 error", "manual 1 manual", "broken 0 error", "modern 1 ready"];
    let tree = organisation();
    assert_eq!(table(&tree.tflift(&PATHS).exits(2).stderr), expected);
    tree.commit();
    assert_eq!(table(&tree.tflift(&PATHS).exits(2).stderr), expected);
}

#[test]
fn the_output_does_not_depend_on_the_number_of_threads() {
    let tree = organisation();
    for format in ["diff", "json", "sarif", "markdown"] {
        let with =
            |threads| run(tree.command(&PATHS).args(["--format", format]).env("RAYON_NUM_THREADS", threads));
        assert_eq!(with("1"), with("8"));
    }
    let cases = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");
    let with = |threads| run(tree.command(&["--format", "json", cases]).env("RAYON_NUM_THREADS", threads));
    assert!(with("1") == with("8"), "the report of tests/cases differs");
}

#[test]
fn overlapping_paths_are_migrated_once() {
    let tree = organisation();
    let overlapping = tree.tflift(&["ready/child", "ready", "./ready/main.tf"]).exits(0);
    assert_eq!(overlapping.stdout, tree.tflift(&["ready"]).stdout);
    assert_eq!(
        table(&overlapping.stderr),
        ["ready/child 1 ready", "ready 2 ready", "./ready/main.tf 1 ready"]
    );
}

#[test]
fn one_dirty_repository_does_not_stop_the_rest() {
    let tree = Tree::new(&[("dirty/main.tf", LEGACY), ("plain/main.tf", LEGACY)]);
    tree.git(&["init", "-q", "dirty"]);
    let report = tree.tflift(&["--write", "--format", "json", "dirty", "plain"]).exits(2).json();
    assert_eq!(
        [&report["summary"]["paths"][0]["verdict"], &report["summary"]["paths"][1]["verdict"]],
        ["error", "ready"]
    );
    assert_eq!(report["summary"]["written_files"], report["summary"]["paths"][1]["changed_files"]);
    assert_eq!(tree.text("dirty/main.tf"), LEGACY);
}

#[test]
fn paths_that_call_each_other_are_migrated_as_one_tree_even_across_repositories() {
    let call = "module \"a\" {\n  source = \"../modules/a\"\n  rules  = [{ port = \"80\" }]\n}\n";
    let tree = Tree::new(&[
        ("live/main.tf", call),
        ("modules/a/main.tf", "variable \"rules\" {\n  type = \"list\"\n}\n"),
        ("other/main.tf", LEGACY),
    ]);
    let together = tree.tflift(&["--format", "json"]).exits(0).json();
    for repository in ["live", "modules"] {
        let apart = tree.tflift(&["--format", "json", "modules", "other", "live"]).exits(0).json();
        for field in ["changes", "findings", "roots"] {
            assert_eq!(apart[field], together[field], "{field}");
        }
        assert_eq!(apart["summary"]["paths"][2]["path"], "live");
        tree.git(&["init", "-q", repository]);
    }
}

#[test]
fn the_summary_alone_has_the_table_and_the_next_steps_and_no_finding() {
    let tree = Tree::new(&[("app/main.tf", LEGACY), ("net/main.tf", MANUAL)]);
    let run = tree
        .tflift(&["--summary", "app", "net"])
        .exits(1)
        .says("1 to do by hand")
        .says("Next:")
        .says("Verdict");
    assert!(run.stdout.is_empty() && !run.stderr.contains("-->"), "{run:#?}");
}
