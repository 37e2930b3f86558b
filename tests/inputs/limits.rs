use std::fmt::Write;

use super::{Tree, refusal};

const DEEP: usize = 200_000;

#[test]
fn deep_nesting_is_refused_in_each_language() {
    let nested = |open: &str, close: &str| format!("{}1{}", open.repeat(DEEP), close.repeat(DEEP));
    let values = [
        nested("[", "]"),
        nested("{a=", "}"),
        nested("(", ")"),
        nested("f(", ")"),
        nested("!", ""),
        nested("a ? 1 : ", ""),
        nested("1 + ", ""),
        nested("\"${", "}\""),
        // To 0.11, a directive is plain text.
        format!("[for a in b : \"{}\"]", nested("%{ if a }", "%{ endif }")),
        format!("a{}", "[0]".repeat(DEEP)),
    ];
    let bare = values.iter().map(|value| format!("locals {{\n  a = {value}\n}}\n"));
    let interpolated = values.iter().map(|value| format!("locals {{\n  a = \"${{{value}}}\"\n}}\n"));
    for text in
        bare.chain(interpolated).chain([nested("a {\n", "}\n"), format!("{{\"a\":{}}}", nested("[", "]"))])
    {
        let message = refusal(text.as_bytes()).message;
        assert!(message.contains("limit") && message.len() < 200, "{message}, for {}", &text[..40]);
    }
}

#[test]
fn what_only_the_newer_parser_takes_for_its_depth_does_not_pass_for_modern() {
    let text = format!("locals {{\n  a = {}\"${{7 / 2}}\"{}\n}}\n", "[".repeat(50), "]".repeat(50));
    assert!(refusal(text.as_bytes()).message.contains("limit"));
}

#[test]
fn a_huge_file_is_refused_unread() {
    let tree = Tree::of_bytes(&[]);
    std::fs::File::create(tree.path("main.tf")).unwrap().set_len(1 << 30).unwrap();
    assert!(tree.plan().failures()[0].message.contains("limit of 64 MiB"));
}

#[test]
fn a_cycle_of_locals_is_named() {
    let failure = refusal(b"locals {\n  a = \"${local.b}\"\n  b = \"${local.a}-x\"\n}\n");
    assert!(failure.message.contains("local.a -> local.b -> local.a"), "{}", failure.message);
    assert_eq!(failure.line, 2);
}

#[test]
fn a_cycle_of_modules_is_named() {
    let call =
        |folder: &str| format!("module \"next\" {{\n  source = \"../{folder}\"\n  a = \"${{1}}\"\n}}\n");
    let migration =
        Tree::of_bytes(&[("a/main.tf", call("b").as_bytes()), ("b/main.tf", call("a").as_bytes())]).plan();
    assert!(migration.changes().is_empty());
    assert_eq!(migration.failures().len(), 2);
    assert!(
        migration
            .failures()
            .iter()
            .all(|failure| failure.message.contains("calls itself") && failure.line == 2)
    );
}

#[test]
fn a_long_chain_of_locals_is_followed_to_its_end() {
    let mut text = "locals {\n  a0 = true\n".to_owned();
    (1..=5000).for_each(|at| writeln!(text, "  a{at} = \"${{local.a{}}}\"", at - 1).unwrap());
    text += "  last = \"on=${local.a5000}\"\n}\n";
    let result = Tree::of_bytes(&[("main.tf", text.as_bytes())]).migrated().read("main.tf");
    assert!(String::from_utf8(result).unwrap().contains("\"on=${local.a5000 ? \"1\" : \"0\"}\""));
}

/// Each of these would have 2^60 bytes, elements or paths if it were worked out in full.
#[test]
fn doubling_is_never_worked_out() {
    let mut text = "locals {\n  s0 = \"x\"\n  l0 = [1]\n  m0 = { a = true }\n".to_owned();
    for (at, last) in (1..=60).zip(0..) {
        writeln!(text, "  s{at} = \"${{local.s{last}}}${{local.s{last}}}\"").unwrap();
        writeln!(text, "  l{at} = [\"${{local.l{last}}}\", \"${{local.l{last}}}\"]").unwrap();
        writeln!(text, "  m{at} = {{ a = \"${{local.m{last}}}\", b = \"${{local.m{last}}}\" }}").unwrap();
    }
    text += "  all = \"${length(local.s60)}${jsonencode(local.l60)}${jsonencode(local.m60)}\"\n}\n";
    text += "module \"first\" {\n  source = \"./m0\"\n  on = true\n}\n";
    let call = |name: &str, at: usize| {
        format!("module \"{name}\" {{\n  source = \"../m{at}\"\n  on = \"${{var.on}}\"\n}}\n")
    };
    let mut files = vec![("main.tf".to_owned(), text)];
    files.extend((0..60).map(|at| {
        (
            format!("m{at}/main.tf"),
            format!("variable \"on\" {{}}\n{}{}", call("a", at + 1), call("b", at + 1)),
        )
    }));
    let last = "variable \"on\" {}\nresource \"null_resource\" \"a\" {\n  count = \"${var.on}\"\n}\n";
    files.push(("m60/main.tf".to_owned(), last.to_owned()));
    let files: Vec<_> = files.iter().map(|(name, text)| (&**name, text.as_bytes())).collect();
    let result = Tree::of_bytes(&files).migrated().read("m60/main.tf");
    assert!(String::from_utf8(result).unwrap().contains("count = var.on ? 1 : 0"));
}
