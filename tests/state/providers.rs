//! The provider that each entry names.

use super::*;

fn blocks(aliases: &[&str]) -> String {
    aliases
        .iter()
        .map(|alias| format!("provider \"aws\" {{\n  alias = \"{alias}\"\n  region = \"x\"\n}}\n"))
        .collect()
}

fn call(name: &str, source: &str, providers: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"{source}\"\n  providers = {{ {providers} }}\n}}\n")
}

#[test]
fn a_resource_takes_its_provider_through_maps_and_inheritance() {
    let root =
        blocks(&["site-us", "global"]) + &call("us", "./outer", "aws = aws.site-us, aws.dns = aws.global");
    let outer = call("store", "../inner", "aws.zone = aws.dns");
    let inner = "resource \"aws_vpc\" \"a\" {}\nresource \"aws_vpc\" \"b\" {\n  provider = aws.zone\n}\n";
    let tree = Tree::with_state(
        &[("main.tf", &root), ("outer/main.tf", &outer), ("inner/main.tf", inner)],
        &[
            ("us.store", "aws_vpc.a", entry("module.us.module.store.provider.aws.site-${var.region}")),
            ("us.store", "aws_vpc.b", entry("aws.zone")),
        ],
    );
    tree.repair(&[]);
    tree.holds(&[
        ("us.store", "aws_vpc.a", entry("provider.aws.site-us")),
        ("us.store", "aws_vpc.b", entry("provider.aws.global")),
    ]);
}

#[test]
fn an_orphan_follows_the_resources_that_shared_its_provider() {
    let root =
        blocks(&["renamed", "cluster"]) + "resource \"aws_vpc\" \"a\" {\n  provider = aws.renamed\n}\n";
    let tree = Tree::with_state(
        &[("main.tf", &root)],
        &[
            ("", "aws_vpc.a", entry("provider.aws.cluster-$${var.region}")),
            ("gone", "aws_vpc.b", entry("provider.aws.cluster-${var.region}")),
        ],
    );
    tree.repair(&[]);
    tree.holds(&[
        ("", "aws_vpc.a", entry("provider.aws.renamed")),
        ("gone", "aws_vpc.b", entry("provider.aws.renamed")),
    ]);
}

#[test]
fn an_orphan_that_is_alone_goes_by_the_name() {
    let root =
        blocks(&["cluster", "db-writer", "db-reader", "prod_west", "prod_west_2", "_123", "backup_region"]);
    for (old, new) in [
        ("cluster-${var.region}", "cluster"),
        ("db-${local.reader}", "db-reader"),
        ("123", "_123"),
        ("${var.backup_region}", "backup_region"),
        ("prod.west", "prod_west_2"),
    ] {
        let root = format!("{root}resource \"aws_vpc\" \"a\" {{\n  provider = aws.prod_west\n}}\n");
        let entries = |alias| {
            [
                ("", "aws_vpc.a", entry("provider.aws.prod_west")),
                ("", "aws_vpc.b", entry(&format!("provider.aws.{alias}"))),
            ]
        };
        let tree = Tree::with_state(&[("main.tf", &root)], &entries(old));
        tree.repair(&[]);
        tree.holds(&entries(new));
    }
}

#[test]
fn an_orphan_in_a_child_takes_what_its_own_call_passes() {
    let root = blocks(&["site-us", "site-eu"])
        + &call("us", "./site", "aws = aws.site-us")
        + &call("eu", "./site", "aws = aws.site-eu");
    let files = [("main.tf", &*root), ("site/main.tf", "")];
    let tree =
        Tree::with_state(&files, &[("eu", "aws_vpc.a", entry("module.eu.provider.aws.site-${var.region}"))]);
    tree.repair(&[]);
    tree.holds(&[("eu", "aws_vpc.a", entry("provider.aws.site-eu"))]);
}

#[test]
fn an_orphan_whose_provider_cannot_be_told_stops_everything() {
    let root = blocks(&["prod_west", "prod_west_2", "site-us"]) + "resource \"aws_vpc\" \"_1\" {}\n";
    for (path, provider, cause) in [
        ("", "provider.aws.prod.west", "could now be provider.aws.prod_west or provider.aws.prod_west_2"),
        ("", "provider.aws.other-${var.region}", "neither is its provider.aws.other-${var.region}"),
        ("", "provider.aws.site-${var.region}", "could now be provider.aws.site-us."),
        ("eu", "module.eu.provider.aws", "neither is its module.eu.provider.aws."),
        // The only block with that stem belongs to another call.
        ("eu", "module.eu.provider.aws.site-${var.region}", "neither is its module.eu.provider.aws.site-"),
    ] {
        let entries = [("", "aws_vpc.1", entry("provider.aws")), (path, "aws_vpc.b", entry(provider))];
        Tree::with_state(&[("main.tf", &root)], &entries).leaves(&[], 1).says("aws_vpc.b").says(cause);
    }
}

#[test]
fn a_module_that_is_not_downloaded_keeps_its_own_providers_and_follows_those_passed() {
    let root = blocks(&["cluster"]) + &call("vpc", "acme/vpc/aws", "aws = aws.cluster");
    let own = ("vpc", "random_id.a", entry("module.vpc.provider.random"));
    let passed = |provider| ("vpc", "aws_vpc.a", entry(provider));
    let tree =
        Tree::with_state(&[("main.tf", &root)], &[passed("provider.aws.cluster-${var.region}"), own.clone()]);
    tree.repair(&[]);
    tree.holds(&[passed("provider.aws.cluster"), own]);
}

#[test]
fn what_a_state_from_before_0_11_says_is_left_where_1x_reads_it_right() {
    let root = blocks(&["west"])
        + "resource \"aws_vpc\" \"a\" {}\nresource \"aws_vpc\" \"b\" {\n  provider = aws.west\n}\n";
    let entries = [("", "aws_vpc.a", entry("")), ("", "aws_vpc.b", entry("aws.west"))];
    Tree::with_state(&[("main.tf", &root)], &entries)
        .leaves(&[], 0)
        .says("nothing to do")
        .says("-/aws hashicorp/aws");
}

#[test]
fn an_orphan_keeps_the_default_that_another_resource_has_left() {
    let root = blocks(&["west"]) + "resource \"aws_vpc\" \"a\" {\n  provider = aws.west\n}\n";
    let orphan = ("", "aws_vpc.b", entry("provider.aws"));
    let tree = Tree::with_state(
        &[("main.tf", &root)],
        &[("", "aws_vpc.a", entry("provider.aws")), orphan.clone(), ("gone", "aws_vpc.c", entry(""))],
    );
    tree.repair(&[]);
    tree.holds(&[
        ("", "aws_vpc.a", entry("provider.aws.west")),
        orphan,
        ("gone", "aws_vpc.c", entry("provider.aws")),
    ]);
}
