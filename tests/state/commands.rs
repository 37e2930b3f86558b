//! The commands that the report ends with.

use super::*;

const CODE: &str = r#"
terraform {
  required_providers {
    widget = { source = "example.com/acme/widget" }
  }
}
resource "aws_vpc" "_1" {}
resource "github_team" "a" {}
resource "widget_box" "a" {}
data "terraform_remote_state" "a" {}
"#;

fn stored() -> String {
    text_of(&state(&[
        ("", "aws_vpc.1", entry("provider.aws")),
        ("", "data.terraform_remote_state.a", entry("provider.terraform")),
        ("", "github_team.a", entry("provider.github")),
        ("", "widget_box.a", entry("provider.widget")),
    ]))
}

#[test]
fn each_provider_gets_its_own_source() {
    let said = Tree::new(&[("main.tf", CODE), (FILE, &stored())]).repair(&[]).0;
    let script = "  1. With Terraform 1.x, run:
       rm -rf .terraform
       terraform init  # go on only if it works, or fails on a legacy provider address
       terraform state replace-provider -auto-approve -- -/aws hashicorp/aws
       terraform state replace-provider -auto-approve -- -/github integrations/github
       terraform state replace-provider -auto-approve -- -/widget example.com/acme/widget
       terraform init
       terraform plan  # expect no changes
       terraform apply -refresh-only
";
    assert!(said.ends_with(script), "{said}");
}

#[test]
fn the_commands_name_opentofu_on_request() {
    let tree = Tree::new(&[("main.tf", CODE), (FILE, &stored())]);
    tree.repair(&["--target", "opentofu"]).says("tofu state replace-provider").omits("terraform init");
}

#[test]
fn a_local_workspace_is_named_in_each_command() {
    let file = "my app/terraform.tfstate.d/prod/terraform.tfstate";
    let tree = Tree::new(&[("my app/main.tf", CODE), (file, &stored()), ("prod.tfvars", "")]);
    (tree.run(&["state", file, "--config", "my app", "--var-file", "prod.tfvars"], &[], 0))
        .says("cd 'my app'\n")
        .says("TF_WORKSPACE=prod terraform init")
        .says("TF_WORKSPACE=prod terraform plan -var-file=")
        .omits("push");
}

#[test]
fn a_remote_state_is_pushed_with_0_11() {
    let backend = ("backend.tf", "terraform {\n  backend \"s3\" {}\n}\n");
    let tree = Tree::new(&[("main.tf", CODE), backend, (FILE, &stored())]);
    let args = ["state", FILE, "--config", ".", "--write"];
    tree.run(&args, &[("TF_WORKSPACE", "prod")], 0).says("TF_WORKSPACE=prod terraform-0.11 state push ");
    tree.run(&args, &[], 0).says("nothing to do").says("unless you already have");
    fs::remove_file(tree.path("terraform.tfstate.tflift.backup")).unwrap();
    tree.run(&args, &[], 0).says("replace-provider").omits("push");
}

fn remote(backend: &str) -> Tree {
    let block = format!("terraform {{\n  backend \"{backend}\" {{}}\n}}\n");
    Tree::new(&[("main.tf", CODE), ("backend.tf", &block), (FILE, &stored())])
}

#[test]
fn only_a_file_with_a_lowered_serial_is_offered_for_a_push() {
    let tree = remote("s3");
    tree.repair(&[]).says("state push");
    assert_eq!(tree.state()["serial"], 6);
    assert!(tree.text(FILE).ends_with("}\n\n"));
    // The same file as a new pull after the push, or as 0.1.0 repaired it.
    for serial in ["8", "7"] {
        let mut state = tree.state();
        state["serial"] = serde_json::from_str(serial).unwrap();
        tree.put(FILE, text_of(&state));
        tree.leaves(&[], 0).says("Do not push").omits("state push");
    }
}

#[test]
fn init_gets_the_backend_settings_again() {
    let tree = remote("s3");
    tree.write(&[], 0).says("Add to each `init` the -backend-config flags");
    let entry = "[[states]]\nroots = ['.']\nvar-file = ['a.vars']\nbackend-config = ['s3.hcl', 'key=a b'";
    tree.put("a.vars", "");
    tree.put("tflift.toml", format!("{entry}]"));
    (tree.write(&[], 0).says("terraform init -backend-config=/").says("s3.hcl '-backend-config=key=a b'\n"))
        .says("a.vars  # expect no changes")
        .omits("Add to each");
    tree.put("tflift.toml", format!("{entry}, 'secret_key={SECRET}']"));
    tree.write(&[], 0).says("Add to each `init`");
}

#[test]
fn a_hosted_workspace_needs_its_version_raised() {
    remote("remote").write(&[], 0).says("2. In the workspace's settings");
    remote("s3").write(&[], 0).omits("workspace's settings");
}

#[test]
fn a_folder_named_like_a_flag_gets_commands_that_work() {
    let code = "resource \"aws_vpc\" \"1\" {}\n";
    let tree = Tree::with_state(&[("-rf/main.tf", code)], &[("", "aws_vpc.1", entry("provider.aws"))]);
    tree.run(&["--write", "--", "-rf"], &[], 0).says("tflift cutover ./-rf --write");
    tree.run(&["state", FILE, "--config=-rf"], &[], 0).says("cd ./-rf\n");
}

#[test]
fn a_copy_of_a_local_state_must_be_put_back() {
    let backend = ("backend.tf", "terraform {\n  backend \"local\" {\n    path = \"real.tfstate\"\n  }\n}\n");
    let tree = Tree::new(&[("main.tf", CODE), backend, (FILE, &stored()), ("real.tfstate", &stored())]);
    tree.write(&[], 0).says("real.tfstate. Put this file there");
    tree.run(&["state", "real.tfstate", "--config", "."], &[], 0).omits("Put this file");
}
