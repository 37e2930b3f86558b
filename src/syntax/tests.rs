//! Tests of valid 1.x code that hcl-edit rejects, of mixed files, and of error messages.

use super::{Document, FileKind, Kind, Language, Mixing, read_either};

fn document(text: &str) -> Document {
    Document::new("main.tf".into(), FileKind::Configuration, text.as_bytes())
}

fn modern(text: &str) -> Document {
    let mut document = document(text);
    document.parse(Language::Modern).unwrap_or_else(|error| panic!("{text}: {error:?}"));
    document
}

#[test]
fn a_line_may_break_anywhere_in_brackets() {
    for value in [
        "{ for k, v in var.m : k => v != null # why\n ? v\n : 0 }",
        "{\n for k in var.a\n ? var.b\n : var.c :\n k\n => k...\n if k\n != 1\n}",
        "[for k in a\n.b : !\nk]",
        "\"%{ if a\n && b }x%{ endif }\"",
        "provider::aws::arn_parse(\n a,\n)[\"account_id\"]",
        "{ a = b ? c : d, e : f == g ? { h = 1 } : {}\n\n (i) = j >= 1, }",
    ] {
        let document = modern(&format!("x = {value}\n"));
        assert_eq!(document.items().next().unwrap().value.text(), value);
    }
}

#[test]
fn a_repeated_key_keeps_its_name() {
    let document = modern("x = {\n  a = 1 # first\n  \"é\" = 2\n  \"é\" = <<E\ntext\nE\n  a = 4\n}\n");
    let entries: Vec<_> =
        document.items().flat_map(|x| x.items()).map(|it| (it.name(), it.value.text())).collect();
    assert_eq!(entries, [("a", "1"), ("é", "2"), ("é", "<<E\ntext\nE"), ("a", "4")]);
}

#[test]
fn only_a_marker_on_its_own_closes_a_heredoc() {
    let document = modern("a = <<EOF\nEOF\nb = <<EOF\nEOF.\nAAA\n  EOF \n");
    let texts: Vec<_> = document.items().map(|item| item.value.literal()).collect();
    assert_eq!(texts, [Some(""), Some("EOF.\nAAA\n")]);
    assert!(document.items().all(|item| item.value.is_heredoc()));
}

#[test]
fn the_mask_lets_nothing_invalid_through() {
    for value in [
        "{ a }",
        "{ a, b }",
        "{ a = }",
        "{ a\n = 1 }",
        "{ a =\n 1 }",
        "{ a = 1 b = 2 }",
        "{ a = 1\n, b = 2 }",
        "{ a = 1 +\n 2 }",
        "{ a = 1 ]",
        "[a = 1]",
        "\"a\nb\"",
        "[<<E\ntext\nE]",
    ] {
        assert!(document(&format!("x = {value}\n")).parse(Language::Modern).is_err(), "{value}");
    }
}

#[test]
fn no_prefix_of_a_file_panics() {
    let text = "a \"é\" {\n  b = { \"c\\\"é\" = <<-É\n  ${d /* é */}\n  É\n  e: [for f in g : f], }\n  h { \"i\" = 0x1 }\n}\n";
    assert!(read_either(&mut document(text)).is_ok());
    for (end, _) in text.char_indices().skip(1).filter(|(end, _)| *end < text.len() - 1) {
        assert!(read_either(&mut document(&text[..end])).is_err(), "{}", &text[..end]);
    }
}

#[test]
fn a_mixed_file_knows_its_modern_parts() {
    let mut document = document("a {\n  b = \"1\", c = 2 + var.d\n  e = [0x1, !var.f]\n  \"g\" = \"h\"\n}\n");
    read_either(&mut document).unwrap();
    let modern_values = |document: &Document| -> Vec<String> {
        let values = document.nodes_where(|kind| !matches!(kind, Kind::Name | Kind::Item { .. }));
        values.filter(|it| document.is_modern_at(it.span())).map(|it| it.text().to_owned()).collect()
    };
    assert_eq!(document.mixing, Some(Mixing::PrefersModern));
    assert_eq!(modern_values(&document), ["\"1\"", "2", "var.d", "2 + var.d", "var.f", "!var.f", "\"h\""]);
    document.prefer_legacy();
    assert_eq!(modern_values(&document), ["2", "var.d", "2 + var.d", "var.f", "!var.f"]);
}

#[test]
fn unknown_syntax_is_an_error_that_says_so() {
    let error = read_either(&mut document("a = var.b\nc = var.d ?? 1\n")).unwrap_err();
    assert!(error.message.contains("newer than this version of tflift"), "{}", error.message);
    let old = read_either(&mut document("a = \"${split(\\\",\\\", var.b)}\"\n")).unwrap_err();
    assert!(old.message.contains("before 0.7"), "{}", old.message);
    assert_eq!(error.span.start(), "a = var.b\nc = var.d ?".len());
}

#[test]
fn only_a_real_limit_is_reported_as_one() {
    let message = |text: &str| read_either(&mut document(text)).unwrap_err().message;
    assert!(message("a = var.b\n\"c\" = 1\nd <<limit\nlimit\n").contains("found `<<limit`"));
    let long_sum = format!("a = var.b{}\n", " + 1".repeat(200));
    assert!(message(&long_sum).contains("tflift's limit"));
}
