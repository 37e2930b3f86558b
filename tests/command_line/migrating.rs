//! What a run over one path prints, and how it exits.

use std::process::Stdio;

use super::{BROKEN, LEGACY, MANUAL, MODERN, Tree, run};

#[test]
fn a_dry_run_prints_only_the_diff_on_standard_output_and_writes_nothing() {
    let tree = Tree::new(&[("infra/main.tf", LEGACY)]);
    let before = tree.files();
    let run = tree.tflift(&["./infra/"]).exits(0).says("safe rewrite").says("--write");
    assert!(run.stdout.starts_with("diff --git a/infra/main.tf b/infra/main.tf\n"), "{}", run.stdout);
    assert!(run.stdout.contains("\n+  value = var.a\n") && !run.stdout.contains('\x1b'));
    assert_eq!(tree.files(), before);
}

#[test]
fn git_apply_gives_what_write_gives_from_any_folder() {
    for folder in [".", "infra"] {
        let [patched, written] = [(); 2].map(|()| {
            let tree = Tree::new(&[("infra/a b/main.tf", &LEGACY.replace('\n', "\r\n"))]);
            tree.put("infra/latin/main.tf", [b"# caf\xe9\n", LEGACY.trim_end().as_bytes()].concat());
            tree.put("infra/json/main.tf", r#"{"variable": {"a": {"type": "string"}}}"#);
            tree.commit();
            tree
        });
        let diff = patched.command(&[]).current_dir(patched.path(folder)).output().unwrap().stdout;
        patched.put(".git/migration.diff", diff);
        patched.git(&["-C", folder, "apply", patched.path(".git/migration.diff").to_str().unwrap()]);
        assert_eq!(written.tflift(&["--write"]).exits(0).stdout, "");
        assert_eq!(patched.files(), written.files());
    }
}

#[test]
fn check_prints_no_diff_and_fails_until_the_code_is_migrated() {
    let tree = Tree::new(&[("main.tf", LEGACY)]);
    assert_eq!(tree.tflift(&["--check"]).exits(1).says("Would change main.tf").stdout, "");
    tree.tflift(&["--check", "--exit-zero"]).exits(0);
    tree.tflift(&["--write"]).exits(0);
    tree.tflift(&["--check"]).exits(0).says("Nothing to change in 1 module");
}

#[test]
fn manual_work_exits_with_1_and_shows_its_place_and_line() {
    let tree = Tree::new(&[("main.tf", MANUAL)]);
    tree.tflift(&[]).exits(1).says("manual[set-order]").says("main.tf:5:").says("5 | # TFLIFT-TODO");
    tree.tflift(&["--exit-zero"]).exits(0);
    assert_eq!(tree.tflift(&["--quiet"]).exits(1).stderr, "");
}

#[test]
fn an_unreadable_module_is_an_error_that_no_flag_hides() {
    let tree = Tree::new(&[("bad/main.tf", BROKEN), ("good/main.tf", LEGACY)]);
    tree.tflift(&["--write", "--quiet", "--exit-zero"]).exits(2).says("bad/main.tf:2:");
    assert_eq!(tree.text("bad/main.tf"), BROKEN);
    assert_ne!(tree.text("good/main.tf"), LEGACY);
}

#[test]
fn a_path_with_no_terraform_files_gets_a_note() {
    Tree::new(&[("docs/README.md", "")]).tflift(&["docs"]).exits(0).says("note: ");
}

#[test]
fn the_next_steps_name_the_target() {
    let tree =
        Tree::new(&[("main.tf", "provider \"null\" {}\n"), ("more.tf", LEGACY), ("terraform.tfvars", "")]);
    tree.tflift(&[]).exits(0).says("tflift cutover --write");
    tree.tflift(&["--target", "opentofu"]).exits(0).says("tflift cutover --target opentofu --write");
}

#[test]
fn a_coloured_diff_spells_out_the_escapes_of_a_file() {
    let tree = Tree::new(&[("main.tf", &format!("{LEGACY}# \x1b]0;title\x07\n"))]);
    let coloured = tree.tflift(&["--color", "always"]).stdout;
    assert!(coloured.contains("\x1b[32m+  value = var.a") && coloured.contains(r"# \u{1b}]0;title\u{7}"));
    assert!(tree.tflift(&[]).stdout.contains("# \x1b]0;title\x07"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let tree = Tree::new(&[("main.tf", LEGACY), ("modern/main.tf", MODERN)]);
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for args in [&[][..], &["--format", "json"], &["explain"], &["completions", "bash"], &["man"]] {
        // A test on another thread may hold the reading end for an instant, between its fork and its exec.
        assert!(
            (0..5).any(|_| run(tree.command(args).stdout(closed())).exits(0).stderr.is_empty()),
            "{args:?}"
        );
        run(tree.command(args).stdout(closed()).stderr(closed())).exits(0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_that_cannot_be_stored_is_an_error() {
    let tree = Tree::new(&[("main.tf", LEGACY)]);
    for format in ["diff", "json", "sarif", "markdown"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        run(tree.command(&["--format", format]).stdout(full)).exits(2).says("No space left on device");
    }
}

#[test]
fn markdown_quotes_nothing_from_a_file_that_git_ignores() {
    let tree = Tree::new(&[("main.tf", MODERN), (".gitignore", "*.tfvars\n")]);
    tree.commit();
    tree.put("terraform.tfvars", "# TFLIFT-TODO(set-order): hunter2\n");
    let body = tree.tflift(&["--format", "markdown"]).exits(1).says("hunter2").stdout;
    assert!(body.contains("`terraform.tfvars:1`") && !body.contains("hunter2"), "{body}");
}
