//! Code that parses, but that has no rewrite. The error names the mistake, and does not blame tflift.

use super::refusal;

#[test]
fn a_mistake_is_named_with_its_line() {
    for (argument, cause) in [
        ("a = 0x", "`0x` is not a number"),
        ("a = 1e999", "`1e999` is not a number"),
        (r#"a = "${sort.(list())}""#, "no function named `sort.`"),
        (r#"a "b" {} a "c" {}"#, "`a` is set more than once"),
    ] {
        let failure = refusal(format!("locals {{\n  {argument}\n}}\n").as_bytes());
        assert!(failure.message.contains(cause), "{argument}: {}", failure.message);
        assert_eq!(failure.line, 2, "{argument}");
    }
}
