//! The `source` of a Terragrunt unit.

use super::{Estate, LEGACY, POOL, call};

const INCLUDE: &str = "terragrunt = {\n  include {\n    path = \"${find_in_parent_folders()}\"\n  }\n}\n";

fn with_source(source: &str) -> String {
    format!("terragrunt = {{\n  terraform {{\n    source = \"{source}\"\n  }}\n}}\n")
}

/// An estate with `files`, whose host has the modules `app` and `db` in `stack.git`.
fn with_stack(files: &[(&str, &str)]) -> (Estate, String) {
    let estate = Estate::new(files);
    let module = format!("terraform {{\n  backend \"s3\" {{}}\n}}\n\n{LEGACY}");
    estate.host.put("stack.git/app/main.tf", &module);
    estate.host.put("stack.git/db/main.tf", &module);
    let commit = estate.publish("stack", "v1");
    (estate, commit)
}

#[test]
fn an_inherited_source_serves_all_units_from_one_copy() {
    let parent = with_source("git::https://example.com/stack.git//${path_relative_to_include()}?ref=v1");
    let (estate, _) = with_stack(&[
        ("terraform.tfvars", &parent),
        ("app/terraform.tfvars", INCLUDE),
        ("db/terraform.tfvars", INCLUDE),
    ]);
    estate.write().exits(0);
    let source = "\"${get_parent_terragrunt_dir()}/vendor//stack-v1/${path_relative_to_include()}\"";
    assert!(estate.own.text("root.hcl").contains(source), "{}", estate.own.text("root.hcl"));
    assert!(!estate.own.text("vendor/stack-v1/db/main.tf").contains("${"));

    let before = estate.snapshot();
    estate.write().exits(0);
    assert_eq!(estate.snapshot(), before);
}

#[test]
fn a_source_without_a_ref_gets_a_review_that_names_the_commit() {
    let unit = with_source("git::https://example.com/stack.git//app");
    let (estate, commit) = with_stack(&[("app/terraform.tfvars", &unit)]);
    estate.write().exits(0).says(&commit[..7]).says("review[terragrunt-source]");
}

#[test]
fn a_later_run_with_vendor_finishes_the_unit() {
    let unit = with_source("git::https://example.com/stack.git//app?ref=v1") + "\nname = true\n";
    let (estate, _) =
        with_stack(&[("app/terraform.tfvars", &unit), ("app/extra.tf", "locals {\n  b = \"${1}\"\n}\n")]);
    estate.tflift(&["--write"]).exits(1);
    assert!(estate.own.text("app/terragrunt.hcl").contains("--vendor"));

    estate.write().exits(0);
    assert_eq!(
        estate.own.text("app/terragrunt.hcl"),
        "terraform {\n  source = \"../vendor//stack-v1/app\"\n}\n"
    );
    assert!(!estate.own.text("app/extra.tf").contains("${"));
}

#[test]
fn a_source_that_cannot_be_fetched_is_manual_with_the_cause() {
    let unit = with_source("git::https://example.com/stack.git//gone?ref=v1");
    let (estate, _) = with_stack(&[("app/terraform.tfvars", &unit)]);
    estate.write().exits(1);
    assert!(estate.own.text("app/terragrunt.hcl").contains("cannot copy the module"));
    assert!(estate.copies().is_empty());
}

#[test]
fn a_local_source_takes_in_the_copies_that_its_module_calls() {
    let module = format!("terraform {{\n  backend \"s3\" {{}}\n}}\n\n{}", call("pool", POOL));
    let estate = Estate::new(&[
        ("live/terraform.tfvars", &with_source("../modules//app")),
        ("modules/app/main.tf", &module),
    ]);
    estate.host.put("pool.git/main.tf", LEGACY);
    estate.publish("pool", "v1");
    estate.write().exits(0);
    assert!(estate.own.text("live/terragrunt.hcl").contains("source = \"..//modules/app\""));
}
