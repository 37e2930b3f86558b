//! Roots that read each other's states, in one run and in several.

use super::Tree;

const NET: &str = "terraform {\n  required_version = \"< 0.12\"\n}\n\nlocals {\n  ports = [80]\n\n  tags = {\n    Backup = true\n    Public = \"true\"\n  }\n}\n\noutput \"ports\" {\n  value = \"${local.ports}\"\n}\n\noutput \"tags\" {\n  value = \"${local.tags}\"\n}\n";
const DIGIT: &str = "Backup = \"1\"";
const CONVERSION: &str = "try({ true = \"1\", false = \"0\" }[value], value)";

/// A root that stores the `tags` of the local state at `path`.
fn reader(path: &str) -> String {
    format!(
        "variable \"state\" {{}}\n\nprovider \"aws\" {{\n  region = \"us-east-1\"\n}}\n\n\
         data \"terraform_remote_state\" \"net\" {{\n  backend = \"local\"\n\n  config {{\n    path = \"{path}\"\n  }}\n}}\n\n\
         resource \"null_resource\" \"a\" {{\n  triggers = \"${{data.terraform_remote_state.net.tags}}\"\n}}\n"
    )
}

fn two_roots() -> Tree {
    Tree::new(&[("net/main.tf", NET), ("app/main.tf", &reader("../net/terraform.tfstate"))])
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_roots_of_a_repository_come_out_the_same_in_any_order() {
    let together = two_roots();
    together.tflift(&["--write"]).exits(0);
    assert!(together.text("net/main.tf").contains(DIGIT));
    assert!(together.text("app/main.tf").contains(CONVERSION));
    for order in [["net", "app"], ["app", "net"]] {
        let tree = two_roots();
        tree.commit();
        for root in order {
            tree.tflift(&["--write", root]).exits(0);
        }
        assert_eq!(tree.files(), together.files(), "{order:?}");
    }
}

#[test]
fn paths_outside_a_repository_are_planned_together_if_one_reads_the_other() {
    let tree = two_roots();
    tree.tflift(&["--write", "app", "net"]).exits(0).says("app (reads net)");
    assert!(tree.text("net/main.tf").contains(DIGIT));
    assert!(tree.text("app/main.tf").contains(CONVERSION));
}

#[test]
fn a_reader_that_stays_on_the_old_version_is_named_if_a_number_would_crash_it() {
    let crash = "app reads this root's state with Terraform 0.11, which will crash on the numbers in the output `ports`";
    let tree = two_roots();
    tree.commit();
    tree.tflift(&["net"]).exits(0).says(crash);
    assert!(!tree.tflift(&[]).stderr.contains("crash"));
    tree.put("app/main.tf", reader("../other/terraform.tfstate"));
    assert!(!tree.tflift(&["net"]).stderr.contains("crash"));
}

#[test]
fn the_runbook_says_why_the_order_of_the_roots_is_unknown() {
    let read = "`data.terraform_remote_state.net` in `app`.";
    let partial = "terraform {\n  backend \"s3\" {}\n}\n";
    for (path, backend, reason) in [
        (
            "../gone/terraform.tfstate",
            "",
            format!("No root is known to write the state that is read by {read}"),
        ),
        ("${var.state}", "", format!("The code does not show which state is read by {read}")),
        (
            "../net/terraform.tfstate",
            partial,
            "Neither the backend block nor tflift.toml names the state of `net`.".to_owned(),
        ),
    ] {
        let net = format!("{NET}{backend}");
        let tree = Tree::new(&[("net/main.tf", &net), ("app/main.tf", &reader(path))]);
        let preview = tree.tflift(&["--format", "markdown"]).exits(0);
        assert!(on_one_line(&preview.stderr).contains("2 roots, whose order is unknown"), "{preview:#?}");
        assert!(preview.stdout.contains(&reason), "{preview:#?}");
        let summary = on_one_line(&tree.tflift(&["--write"]).exits(0).stderr);
        assert!(summary.contains("The order of the roots is unknown."), "{summary}");
        assert!(summary.contains(&reason.replace('`', "")) && !summary.contains("any order"), "{summary}");
    }
}

#[test]
fn a_state_whose_root_is_migrated_already_leaves_the_order_known() {
    let tree = two_roots();
    tree.put("web/main.tf", reader("../net/terraform.tfstate"));
    tree.commit();
    tree.tflift(&["--write", "net"]).exits(0);
    tree.tflift(&["--write"]).exits(0).says("in any order");
}
