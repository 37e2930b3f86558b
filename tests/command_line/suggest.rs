//! `tflift cutover --suggest`.

use super::Tree;

const ROOT: &str = "terraform {\n  backend \"s3\" {}\n}\n\nvariable \"size\" {}\n";

/// The draft without its heading. It must be a file that tflift reads, and that leaves nothing more to draft.
fn draft(tree: &Tree) -> String {
    let text = tree.tflift(&["cutover", "--suggest"]).exits(0).stdout;
    tree.put("tflift.toml", &text);
    assert!(!tree.tflift(&["--exit-zero"]).exits(0).stderr.contains("does not exist"));
    assert!(!tree.tflift(&["cutover", "--suggest"]).exits(0).stdout.contains("\n[[states]]"));
    text.split_once("\n\n").unwrap().1.to_owned()
}

#[test]
fn backend_files_fold_into_globs_and_environments() {
    let tree = Tree::new(&[("vars/dev.tfvars", "size = 1"), ("vars/prod.tfvars", "size = 2")]);
    for root in ["app-a", "app-b", "net", "app[c]"] {
        tree.put(format!("live/{root}/main.tf"), ROOT);
    }
    for file in ["app-a/dev.backend", "app-a/prod.backend", "app-b/dev.backend", "app-b/prod.backend"] {
        tree.put(format!("live/{file}"), "bucket = \"b\"\nkey = \"k\"\nsecret_key = \"hunter2\"\n");
    }
    tree.put("live/net/backend-eu.tfvars", "bucket = \"b\"\nkey = \"net\"\n");
    let expected = r#"[[states]]
roots = ["live/app-*"]
envs = ["dev", "prod"]
backend-config = ["{env}.backend"]
var-file = ["../../vars/{env}.tfvars"]

# Nothing in the repository shows where these states are. Replace each `...`, and uncomment the entry.
# [[states]]
# roots = ["live/app[[]c[]]"]
# backend-config = ["bucket=...", "key=..."]

[[states]]
roots = ["live/net"]
envs = ["eu"]
backend-config = ["backend-{env}.tfvars"]
"#;
    assert_eq!(draft(&tree), expected);
}

#[test]
fn saved_settings_complete_a_shared_file_and_lose_their_secrets() {
    let tree = Tree::new(&[("backend/common.tfvars", "bucket = \"app-states\"\n")]);
    for root in ["app", "net"] {
        let config = serde_json::json!({
            "bucket": "app-states", "key": format!("{root}.tfstate"), "encrypt": true, "profile": "",
            "access_key": "hunter2", "unknown": "hunter2", "endpoint": "https://me:hunter2@example.com",
        });
        let saved = serde_json::json!({"backend": {"type": "s3", "config": config}});
        tree.put(format!("stacks/{root}/main.tf"), ROOT);
        tree.put(format!("stacks/{root}/.terraform/terraform.tfstate"), saved.to_string());
        tree.put(format!("stacks/{root}/.terraform/environment"), "prod");
        tree.put(format!("stacks/{root}/env/prod.tfvars"), "size = 1");
    }
    let expected = r#"# Left out, because they may be secret or are not plain values: access_key, endpoint, unknown.
# Give secrets to Terraform through the environment, and add the others.
[[states]]
roots = ["stacks/*"]
backend-config = ["../../backend/common.tfvars", "key={name}.tfstate", "encrypt=true"]
var-file = ["env/{workspace}.tfvars"]
"#;
    assert_eq!(draft(&tree), expected);
}

#[test]
fn atlantis_gives_workspaces_and_flags() {
    let atlantis = r#"
version: 3
projects:
  - &dev { dir: ./app, workspace: dev, workflow: own }
  - { <<: *dev, workspace: prod }
workflows:
  own:
    plan:
      steps:
        - init:
            extra_args: ["-backend-config=bucket=b", -backend-config, "key=app"]
        - run: terraform plan -var-file "$WORKSPACE.tfvars" -var db_password=hunter2 -var size={n} -var a=$USER
"#;
    let tree = Tree::new(&[("app/main.tf", ROOT), ("app/dev.tfvars", ""), ("app/prod.tfvars", "")]);
    tree.put("atlantis.yaml", format!("\u{feff}{}", atlantis.replace('\n', "\r\n")));
    let expected = r#"# Left out, because they may be secret or are not plain values: a, db_password.
# Give secrets to Terraform through the environment, and add the others.
[[states]]
roots = ["app"]
envs = ["dev", "prod"]
workspace = "{env}"
backend-config = ["bucket=b", "key=app"]
var-file = ["{env}.tfvars"]
var = ["size={{n}}"]
"#;
    assert_eq!(draft(&tree), expected);
    tree.put("atlantis.yaml", "version: 3\nprojects: ]\n");
    tree.tflift(&["cutover", "--suggest"]).exits(2).says("atlantis.yaml:2:");
}

#[test]
fn a_complete_backend_needs_no_entry() {
    let tree = Tree::new(&[("main.tf", &ROOT.replace("{}\n}", "{\nbucket = \"b\"\nkey = \"k\"\n}\n}"))]);
    assert!(tree.tflift(&["cutover", "--suggest"]).exits(0).stdout.contains("no root that needs"));
}
