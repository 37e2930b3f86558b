//! Long chains of references, and tight limits on the process.

use std::fmt::Write;

use super::{Run, Tree, run};

/// Locals that each apply `link` to the one before, starting from a map with a bare bool. The last one comes
/// first, so that the whole chain is followed at once.
fn chain(link: &str, length: usize) -> Tree {
    let mut code =
        format!("output \"json\" {{\n  value = \"${{jsonencode(local.l{length})}}\"\n}}\n\nlocals {{\n");
    for number in (0..length).rev() {
        let value = link.replace("PREVIOUS", &format!("local.l{number}"));
        writeln!(code, "  l{} = \"${{{value}}}\"", number + 1).unwrap();
    }
    code.push_str("  l0 = { a = true }\n}\n");
    Tree::new(&[("main.tf", &code)])
}

fn under_limit(tree: &Tree, kilobytes: usize) -> Run {
    let mut command = std::process::Command::new("sh");
    command.arg("-c").arg(format!("ulimit -v {kilobytes} && exec \"$0\"")).arg(env!("CARGO_BIN_EXE_tflift"));
    run(command.current_dir(&tree.top).env("RAYON_NUM_THREADS", "64"))
}

#[test]
fn a_value_is_followed_through_a_chain_of_any_length() {
    for link in ["merge(PREVIOUS, map(\"k\", \"v\"))", "list(PREVIOUS)"] {
        let run = under_limit(&chain(link, 3000), 1_000_000).exits(0);
        assert!(run.stdout.contains("{ a = \"1\" }"), "{link}: the bool did not become a digit");
    }
}

#[test]
fn a_limit_on_memory_changes_no_output() {
    let tree = chain("list(PREVIOUS)", 2);
    for kilobytes in [300_000, 2_000_000] {
        assert_eq!(under_limit(&tree, kilobytes), tree.tflift(&[]).exits(0));
    }
}
