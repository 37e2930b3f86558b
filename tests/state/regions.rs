//! The call that a state belongs to after `--regions`.

use super::*;

const REGIONS: [&str; 2] = ["us-east-1", "eu-west-1"];
const OLD: &str = "module.cluster.provider.aws.cluster-${var.region}";

const CHILD: (&str, &str) = (
    "cluster/main.tf",
    "resource \"aws_vpc\" \"a\" {}\nresource \"aws_subnet\" \"_1\" {}\nmodule \"dns\" {\n  source = \"../dns\"\n}\n",
);
const GRANDCHILD: (&str, &str) = ("dns/main.tf", "resource \"aws_route53_zone\" \"a\" {}\n");

const COMMON: &str = r#"
variable "region" {}
variable "extra_regions" {
  type    = set(string)
  default = []
}
locals {
  enabled_regions = setunion([var.region], var.extra_regions)
}
resource "null_resource" "last" {}
"#;

fn for_terraform() -> String {
    let call = r#"
provider "aws" {
  alias  = "cluster-REGION"
  region = "REGION"
}
module "cluster_REGION" {
  source    = "./cluster"
  count     = contains(local.enabled_regions, "REGION") ? 1 : 0
  providers = { aws = aws.cluster-REGION }
}
moved {
  from = module.cluster_REGION
  to   = module.cluster_REGION[0]
}
"#;
    COMMON.to_owned() + &REGIONS.map(|region| call.replace("REGION", region)).concat()
}

fn for_opentofu() -> String {
    let call = r#"
provider "aws" {
  alias    = "cluster"
  for_each = toset(["us-east-1", "eu-west-1"])
  region   = each.key
}
module "cluster" {
  source    = "./cluster"
  for_each  = local.enabled_regions
  providers = { aws = aws.cluster[each.key] }
}
"#;
    let moved = |region| {
        format!("moved {{\n  from = module.cluster_{region}\n  to = module.cluster[\"{region}\"]\n}}\n")
    };
    [COMMON, call, &REGIONS.map(moved).concat()].concat()
}

fn last(dependencies: &[&str]) -> Stored {
    ("", "null_resource.last", depending(entry("provider.null"), dependencies))
}

fn in_child(root: &str) -> Tree {
    let entries = [
        last(&["module.cluster"]),
        ("cluster", "aws_vpc.a", entry(OLD)),
        ("cluster.dns", "aws_route53_zone.a", entry(OLD)),
    ];
    Tree::with_state(&[("main.tf", root), CHILD, GRANDCHILD], &entries)
}

#[test]
fn the_call_of_the_present_region_gets_the_resources() {
    for (root, provider, plan) in [
        (for_terraform(), "provider.aws.cluster-eu-west-1", "terraform plan"),
        (for_opentofu(), "provider.aws.cluster", "tofu plan"),
    ] {
        let tree = in_child(&root);
        tree.put("terraform.tfvars", "region = \"eu-west-1\"\nextra_regions = [\"us-east-1\"]\n");
        tree.repair(&[]).says("the repair uses var.region from terraform.tfvars").says(plan);
        tree.holds(&[
            last(&["module.cluster_eu-west-1"]),
            ("cluster_eu-west-1", "aws_vpc.a", entry(provider)),
            ("cluster_eu-west-1.dns", "aws_route53_zone.a", entry(provider)),
        ]);
    }
}

#[test]
fn variables_take_precedence_as_in_terraform() {
    let tree = in_child(&for_terraform());
    let chosen = |flags: &[&str], region: &str| {
        let args = [&["state", FILE, "--config", "."], flags].concat();
        tree.run(&args, &[("TF_VAR_region", "eu-west-1")], 0)
            .says(&format!("module.cluster -> module.cluster_{region}"));
    };
    tree.put("other.tfvars", "region = \"us-east-1\"");
    chosen(&[], "eu-west-1");
    tree.put("terraform.tfvars", "region = \"us-east-1\"");
    chosen(&[], "us-east-1");
    tree.put("a.auto.tfvars.json", r#"{"region": "eu-west-1"}"#);
    chosen(&[], "eu-west-1");
    chosen(&["--var-file", "other.tfvars"], "us-east-1");
    chosen(&["--var-file", "other.tfvars", "--var", "region=eu-west-1"], "eu-west-1");
}

#[test]
fn without_a_region_the_candidates_are_named() {
    for root in [for_terraform(), for_opentofu()] {
        let tree = in_child(&root);
        tree.leaves(&[], 1)
            .says("module.cluster_us-east-1 or module.cluster_eu-west-1")
            .says("var.region has no value");
        tree.leaves(&["--var", "region=ap-south-1"], 1).says("enable none of them");
    }
}

#[test]
fn a_region_that_the_arns_contradict_is_refused() {
    let vpc = with(entry(OLD), json!({"arn": "arn:aws:ec2:eu-west-1:1:vpc/a"}));
    let tree = Tree::with_state(&[("main.tf", &for_terraform()), CHILD], &[("cluster", "aws_vpc.a", vpc)]);
    tree.leaves(&["--var", "region=us-east-1"], 1).says("point to module.cluster_eu-west-1");
    tree.repair(&["--var", "region=eu-west-1"]);
}

#[test]
fn what_was_in_the_root_moves_into_the_child() {
    let (old, new) = (|| entry("provider.aws"), || entry("provider.aws.cluster-us-east-1"));
    let tree = Tree::with_state(
        &[("main.tf", &for_terraform()), CHILD, GRANDCHILD],
        &[
            ("", "aws_subnet.1.0", depending(old(), &["aws_vpc.a", "module.dns", "null_resource.last"])),
            ("", "aws_vpc.a", old()),
            ("", "aws_vpc.orphan", old()),
            last(&["aws_subnet.1.*", "aws_vpc.a"]),
            ("cluster_us-east-1", "", Value::Null),
            ("dns", "aws_route53_zone.a", old()),
        ],
    );
    tree.repair(&["--var", "region=us-east-1"]);
    let mut expected = state(&[
        ("", "aws_vpc.orphan", new()),
        last(&["module.cluster_us-east-1"]),
        ("cluster_us-east-1", "aws_subnet._1.0", depending(new(), &["aws_vpc.a", "module.dns"])),
        ("cluster_us-east-1", "aws_vpc.a", new()),
        ("cluster_us-east-1.dns", "aws_route53_zone.a", new()),
    ]);
    expected["modules"].as_array_mut().unwrap().swap(1, 2);
    assert_eq!(tree.text(FILE), text_of(&expected));
}

#[test]
fn an_orphan_of_the_root_is_not_taken_for_a_resource_of_a_child_that_was_there() {
    let orphan = ("", "aws_subnet._1", entry("provider.aws"));
    let tree = Tree::with_state(
        &[("main.tf", &for_terraform()), CHILD],
        &[orphan.clone(), ("cluster", "aws_vpc.a", entry(OLD))],
    );
    tree.repair(&["--var", "region=us-east-1"]);
    tree.holds(&[orphan, ("cluster_us-east-1", "aws_vpc.a", entry("provider.aws.cluster-us-east-1"))]);
}

#[test]
fn two_modules_never_become_one() {
    let entries =
        [("cluster", "aws_vpc.a", entry(OLD)), ("cluster_us-east-1", "aws_vpc.a", entry("provider.aws"))];
    let tree = Tree::with_state(&[("main.tf", &for_terraform()), CHILD], &entries);
    tree.leaves(&["--var", "region=us-east-1"], 1).says("only one can become module.cluster_us-east-1");
}

#[test]
fn what_another_provider_manages_says_nothing_about_the_region() {
    let child = "provider \"aws\" {\n  alias = \"edge\"\n  region = \"us-east-1\"\n}\nresource \"aws_acm_certificate\" \"a\" {\n  provider = aws.edge\n}\n";
    let stored = with(entry("module.cluster.provider.aws.edge"), json!({"arn": "arn:aws:acm:us-east-1:1:a"}));
    let files = [("main.tf", &*for_terraform()), (CHILD.0, child)];
    Tree::with_state(&files, &[("cluster", "aws_acm_certificate.a", stored)])
        .repair(&["--var", "region=eu-west-1"]);
}

#[test]
fn an_orphan_cannot_name_an_instance_of_a_repeated_provider() {
    let entries = [("cluster", "aws_vpc.a", entry(OLD)), ("cluster", "aws_vpc.orphan", entry(OLD))];
    let tree = Tree::with_state(&[("main.tf", &for_opentofu()), CHILD], &entries);
    tree.leaves(&["--var", "region=us-east-1"], 1).says("which instance of provider.aws.cluster");
}
