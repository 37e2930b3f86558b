//! `tflift.toml`.

use super::{LEGACY, Tree};

fn repository(config: &str) -> Tree {
    let tree = Tree::new(&[("tflift.toml", config), ("a/main.tf", LEGACY), ("a/old/main.tf", LEGACY)]);
    tree.commit();
    tree
}

#[test]
fn a_key_acts_as_its_flag_and_the_flag_wins() {
    let plain = repository("");
    let tree = repository("\u{feff}target = \"tofu\"\r\nexclude = [\"a/old\"]\r\n");
    let flags = ["--target", "opentofu", "--exclude", "a/old"];
    assert_eq!(tree.tflift(&[]), plain.tflift(&flags));
    assert_ne!(tree.tflift(&[]), plain.tflift(&[]));
    assert_eq!(tree.tflift(&["--target", "terraform", "--exclude", "none"]), plain.tflift(&[]));
}

#[test]
fn paths_and_globs_start_from_the_file() {
    let tree = repository("exclude = [\"a/old\"]\nvar-file = [\"all.tfvars\"]\n");
    tree.put("all.tfvars", "a = \"x\"\n");
    let run = super::run(tree.command(&[]).current_dir(tree.path("a"))).exits(0);
    assert!(run.stdout.contains("main.tf") && !run.stdout.contains("old/"), "{}", run.stdout);
}

#[test]
fn each_clone_has_its_own_file() {
    let tree = Tree::new(&[("tflift.toml", "outside = 1"), ("bad/tflift.toml", "skip = [\"nope\"]")]);
    tree.put("one/tflift.toml", "exclude = [\"old\"]");
    for clone in ["one", "two", "bad"] {
        tree.put(format!("{clone}/.git/HEAD"), "");
        tree.put(format!("{clone}/old/main.tf"), LEGACY);
    }
    let run = tree.tflift(&["one", "two", "bad"]).exits(2).says("bad/tflift.toml:1: `skip`: no transform");
    assert!(run.stdout.contains("two/old/main.tf") && !run.stdout.contains("one/old"), "{}", run.stdout);
}

#[test]
fn an_error_gives_the_line_and_the_nearest_name() {
    let entry = |line: &str| format!("[[states]]\nroots = [\"a\"]\n{line}\n");
    for (config, message) in [
        ("\nexlude = []".to_owned(), "2: unknown key `exlude`. Did you mean `exclude`?"),
        ("write = true".to_owned(), "1: unknown key `write`. The keys that can stand here are `from`,"),
        ("target = \"pulumi\"".to_owned(), "1: unknown variant `pulumi`"),
        ("\n\nvar = [\"a\"]".to_owned(), "3: expected a name, `=` and a value"),
        ("schema = [\"gone.json\"]".to_owned(), "1: cannot read gone.json"),
        ("from = \"0.11".to_owned(), "1: "),
        ("[states]".to_owned(), "1: start each entry with `[[states]]`"),
        ("[[states]]\nenvs = []".to_owned(), "1: this entry names no root"),
        (entry("var_file = []"), "3: unknown key `var_file`. Did you mean `var-file`?"),
        (entry("var-file = [\"{nmae}\"]"), "3: unknown placeholder `{nmae}`. Did you mean `name`?"),
        (entry("workspace = \"{env}\""), "3: `{env}` has no value"),
        (entry("backend-config = [\"key={workspace}\"]"), "3: `{workspace}` has no value"),
    ] {
        let tree = Tree::new(&[("tflift.toml", &config), ("a/main.tf", LEGACY)]);
        tree.tflift(&["a"]).exits(2).says(&format!("tflift.toml:{message}"));
    }
    repository(&entry("var = ['a={b={c=1}}', 'b={{word}}']")).tflift(&[]).exits(0);
    repository("skip = []").tflift(&["--skip", "nope"]).exits(2).says("--skip: no transform");
}

const EMPTY_BACKEND: &str = "terraform {\n  backend \"s3\" {}\n}\n";

fn estate(entry: &str) -> Tree {
    let reader = "data \"terraform_remote_state\" \"net\" {\n  backend = \"s3\"\n\n  config {\n    \
                  key = \"prod/net.tfstate\"\n  }\n}\n";
    Tree::new(&[
        ("tflift.toml", &format!("[[states]]\nroots = ['*']\n{entry}")),
        ("app/main.tf", &format!("{EMPTY_BACKEND}{reader}")),
        ("net/main.tf", &format!("{EMPTY_BACKEND}{LEGACY}")),
    ])
}

#[test]
fn keys_in_entries_order_the_roots() {
    let tree = estate("envs = ['dev', 'prod']\nbackend-config = ['key={env}/{name}.tfstate']");
    let roots = tree.tflift(&["--format", "json"]).exits(0).json()["roots"].take();
    assert_eq!([&roots[0]["path"], &roots[1]["path"], &roots[1]["reads"][0]], ["net", "app", "net"]);
}

#[test]
fn a_setting_that_cannot_be_migrated_is_manual() {
    let tree = estate("backend-config = ['lock_table=locks']");
    tree.tflift(&[]).exits(1).says("`lock_table` in tflift.toml: rename it to `dynamodb_table`");
    let tree = estate("backend-config = ['../s3.hcl', 'gone.hcl']");
    tree.put("s3.hcl", "lock_table = \"locks\"\n");
    tree.tflift(&["net"]).exits(1).says("`lock_table` in s3.hcl").says("net/gone.hcl does not exist");
    tree.tflift(&["--write"]).exits(0);
    assert_eq!(tree.text("s3.hcl"), "dynamodb_table = \"locks\"\n");
}

#[test]
fn variables_in_entries_need_no_review() {
    let code = "variable \"on\" {\n  default = true\n}\n\noutput \"a\" {\n  value = \"on=${var.on}\"\n}\n";
    let reviews = |entry: &str| {
        let tree =
            Tree::new(&[("a/main.tf", code), ("a/terraform.tfstate", ""), ("vars/blue/in", "on = false\n")]);
        tree.put("tflift.toml", format!("[[states]]\nroots = ['a']\n{entry}"));
        tree.tflift(&[]).exits(0).stderr.contains("outside-values")
    };
    assert!(reviews(""));
    assert!(!reviews("var = ['on=1']"));
    assert!(reviews("var = ['on={workspace}']"));
    assert!(!reviews("var-file = ['../vars/{workspace}/in']"));
    assert!(reviews("var-file = ['../vars/blue/in', 'gone']"));
}
