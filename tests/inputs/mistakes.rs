//! Code that parses, but that has no rewrite. The error names the mistake, and does not blame tflift.

use super::{Tree, refusal};

#[test]
fn a_mistake_is_named_with_its_line() {
    for (argument, cause) in [
        ("a = 0x", "`0x` is not a number"),
        ("a = 1e999", "`1e999` is not a number"),
        (r#"a = "${sort.(list())}""#, "no function named `sort.`"),
        (r#"a = "${data.}""#, "`data.` does not refer to anything"),
        (
            r#"} resource "aws_instance" "a" { root_block_device "b c" { d = 1 }"#,
            "\"b c\" is not a valid block name",
        ),
        (r#"a = "${b_c.d.01.id}" } resource "b_c" "d" {"#, "`b_c.d.01.id` does not refer to anything"),
        (r#"a "b" {} a "c" {}"#, "`a` is set more than once"),
    ] {
        let failure = refusal(format!("locals {{\n  {argument}\n}}\n").as_bytes());
        assert!(failure.message.contains(cause), "{argument}: {}", failure.message);
        assert_eq!(failure.line, 2, "{argument}");
    }
}

#[test]
fn providers_in_brackets_are_named() {
    let child = b"variable \"a\" {}\nresource \"null_resource\" \"b\" {}\n";
    let root = r#"module "a" { source = "./child", providers = [{ null = "null.b" }], a = 0x }"#;
    let migration = Tree::of_bytes(&[("main.tf", root.as_bytes()), ("child/main.tf", child)]).plan();
    assert_eq!(migration.failures()[0].message, "`providers` must be a map");
}

#[test]
fn a_provider_with_an_impossible_name_is_named() {
    let root = b"module \"a\" {\n  source = \"./child\"\n  region = \"b\"\n}\n";
    let child = b"provider \"@aws\" {\n  alias = \"c-${var.region}\"\n}\n";
    let migration = Tree::of_bytes(&[("main.tf", root), ("child/main.tf", child)]).plan();
    assert_eq!(
        migration.failures()[0].message,
        "\"@aws\" is not a valid name for a provider or a resource type"
    );
}
