//! The small commands, and wrong command lines.

use super::{LEGACY, Tree};

#[test]
fn explain_prints_each_manual_that_it_lists() {
    let tree = Tree::new(&[]);
    let list = tree.tflift(&["explain"]).exits(0).stdout;
    let names: Vec<&str> = list.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    for name in &names {
        assert!(tree.tflift(&["explain", name]).exits(0).stdout.starts_with(&format!("# {name}\n\n")));
    }
    tree.tflift(&["explain", &names[0][1..]]).exits(2).says(&format!("Did you mean `{}`", names[0]));
}

#[test]
fn completions_and_the_manual_page_know_the_flags() {
    let tree = Tree::new(&[]);
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(tree.tflift(&["completions", shell]).exits(0).stdout.contains("allow-dirty"));
    }
    let page = tree.tflift(&["man"]).exits(0).stdout;
    assert!(page.contains(r"allow\-dirty") && page.contains(".SH EXIT STATUS"), "{page}");
    tree.tflift(&["man", "--out-dir", "pages"]).exits(0);
    assert_eq!(tree.text("pages/tflift.1"), page);
}

#[test]
fn the_manual_lists_every_flag() {
    let manual =
        [include_str!("../../docs/command-line.md"), include_str!("../../docs/pull-requests.md")].concat();
    for args in [&["--help"][..], &["pr", "--help"]] {
        let help = Tree::new(&[]).tflift(args).exits(0).stdout;
        for flag in help.split([' ', ',', ';', ']', '\n']).filter(|word| word.starts_with("--")) {
            assert!(manual.contains(&format!("`{flag}")), "{flag}");
        }
    }
}

#[test]
fn colour_may_be_chosen_on_either_side_of_a_command() {
    for args in [["--color", "always", "explain"], ["explain", "--color", "always"]] {
        assert!(Tree::new(&[]).tflift(&args).exits(0).stdout.contains("\x1b[1m"));
    }
}

#[test]
fn after_an_option_a_commands_name_is_a_path() {
    let tree = Tree::new(&[("state/main.tf", LEGACY)]);
    tree.tflift(&["--write", "state"]).exits(0);
    assert_ne!(tree.text("state/main.tf"), LEGACY);
}

#[test]
fn a_wrong_command_line_names_its_fault_and_writes_nothing() {
    let tree = Tree::new(&[("main.tf", LEGACY)]);
    for (args, fault) in [
        (&["--check"][..], "--check"),
        (&["--var", "region"], "region=eu-west-1"),
        (&["--from", "0.10"], "0.11"),
        (&["--skip", "no-such-transform"], "no-such-transform"),
        (&["--var-file", "missing.tfvars"], "missing.tfvars"),
        (&["--exclude", "a[", "--exit-zero"], "--exclude"),
        (&["--regions", "a,,b"], "separated by commas"),
        (&["missing"], "cannot read missing: No such file or directory\n"),
        (&["explian"], "Did you mean `explain`?"),
        (&["pr"], "put `pr` before any option"),
    ] {
        tree.tflift(&[&["--write"], args].concat()).exits(2).says(fault);
    }
    assert_eq!(tree.text("main.tf"), LEGACY);
}
