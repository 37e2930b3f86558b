use super::{Tree, refusal};

const BEFORE: &str =
    "# A note\nresource \"null_resource\" \"a\" {\n  triggers {\n    half = \"${7 / 2}\"\n  }\n}\n";
const AFTER: &str =
    "# A note\nresource \"null_resource\" \"a\" {\n  triggers = {\n    half = floor(7 / 2)\n  }\n}\n";

/// The file keeps its form, whatever `save` makes of it.
fn keeps(save: impl Fn(&str) -> Vec<u8>) {
    let result = Tree::of_bytes(&[("main.tf", &save(BEFORE))]).migrated().read("main.tf");
    assert_eq!(result.escape_ascii().to_string(), save(AFTER).escape_ascii().to_string());
}

#[test]
fn crlf_stays_and_a_new_file_gets_it_too() {
    keeps(|text| text.replace('\n', "\r\n").into());
    let tree = Tree::of_bytes(&[("main.tf", BEFORE.replace('\n', "\r\n").as_bytes())]).migrated();
    assert!(tree.read("versions.tf").starts_with(b"terraform {\r\n"));
}

#[test]
fn each_line_keeps_its_own_ending() {
    keeps(|text| text.replace("{\n", "{\r\n").into());
}

#[test]
fn a_byte_order_mark_stays() {
    keeps(|text| format!("\u{feff}{text}").into());
}

#[test]
fn latin_1_in_a_comment_stays() {
    keeps(|text| [b"# caf\xe9\n", text.as_bytes()].concat());
}

#[test]
fn tabs_stay() {
    keeps(|text| text.replace("  ", "\t").into());
}

#[test]
fn a_missing_final_newline_stays_missing() {
    keeps(|text| text.trim_end().into());
}

#[test]
fn names_may_hold_spaces_and_other_scripts() {
    for name in ["my module/main file.tf", "сеть/ネットワーク.tf"] {
        assert_eq!(Tree::of_bytes(&[(name, BEFORE.as_bytes())]).migrated().read(name), AFTER.as_bytes());
    }
}

#[test]
fn empty_files_backups_and_hidden_files_are_left_alone() {
    let others = ["main.tf~", "#main.tf#", ".main.tf", ".#main.tf", "main.tf.bak", ".hidden/main.tf"];
    let mut files = vec![("main.tf", BEFORE.as_bytes()), ("empty.tf", b""), ("blank.tf", b"\n")];
    files.extend(others.map(|name| (name, BEFORE.as_bytes())));
    let tree = Tree::of_bytes(&files).migrated();
    assert_eq!(tree.read("main.tf"), AFTER.as_bytes());
    assert!(files[1..].iter().all(|(name, bytes)| tree.read(name) == *bytes));
}

#[cfg(unix)]
#[test]
fn a_linked_file_is_migrated_once_and_a_loop_of_folders_is_not_followed() {
    use std::os::unix::fs::symlink;
    let tree = Tree::of_bytes(&[("one/main.tf", BEFORE.as_bytes()), ("two/own.tf", b"")]);
    symlink("../one/main.tf", tree.path("two/main.tf")).unwrap();
    symlink("..", tree.path("two/up")).unwrap();
    let tree = tree.migrated();
    assert!(tree.path("two/main.tf").is_symlink());
    assert_eq!(tree.read("two/main.tf"), AFTER.as_bytes());
}

#[cfg(unix)]
#[test]
fn a_link_to_itself_stops_only_its_module() {
    let tree = Tree::of_bytes(&[("good/main.tf", BEFORE.as_bytes()), ("bad/main.tf", BEFORE.as_bytes())]);
    std::os::unix::fs::symlink("loop.tf", tree.path("bad/loop.tf")).unwrap();
    let migration = tree.plan();
    assert!(matches!(migration.failures(), [only] if only.path.ends_with("bad/loop.tf")));
    assert!(migration.changes().iter().all(|change| change.path().parent().unwrap().ends_with("good")));
    assert!(!migration.changes().is_empty());
}

#[test]
fn utf_16_is_named() {
    let bytes: Vec<u8> = format!("\u{feff}{BEFORE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(refusal(&bytes).message.contains("UTF-16"));
}

#[test]
fn a_merge_conflict_is_named_with_its_line() {
    let failure = refusal(format!("{BEFORE}<<<<<<< HEAD\n=======\n>>>>>>> other\n").as_bytes());
    assert!(failure.message.contains("merge conflict"));
    assert_eq!(failure.line, 7);
}

#[test]
fn a_file_cut_short_is_named_wherever_it_ends() {
    let modern = "resource \"a_b\" \"c\" {\n  d = [for e in var.f : upper(e)]\n  g = \"h${var.i}\"\n}\n";
    for text in [BEFORE, modern] {
        for end in text.find("resource").unwrap() + 1..text.len() - 1 {
            let message = refusal(&text.as_bytes()[..end]).message;
            assert!(message.contains("cut short"), "{message}, for {:?}", &text[..end]);
        }
    }
}

#[test]
fn an_empty_json_file_becomes_an_empty_object() {
    let files = [("main.tf", BEFORE.as_bytes()), ("a.tf.json", b""), ("terraform.tfvars.json", b" \n")];
    let tree = Tree::of_bytes(&files).migrated();
    assert_eq!(tree.read("main.tf"), AFTER.as_bytes());
    assert_eq!([tree.read("a.tf.json"), tree.read("terraform.tfvars.json")], [b"{}\n"; 2]);
}

#[test]
fn a_lone_carriage_return_goes_from_code_and_is_escaped_in_text() {
    let before = b"# a\rb\nlocals {\r  a = \"${1\r+ 2}\"\r  b = <<E\nc\rd\nE\n}\r";
    let tree = Tree::of_bytes(&[("main.tf", before), ("terraform.tfvars", b"c = 1\rd = 2\r")]).migrated();
    assert_eq!(tree.read("terraform.tfvars"), b"c = 1\nd = 2");
    let after = tree.read("main.tf");
    assert_eq!(
        String::from_utf8(after).unwrap(),
        "# a\rb\nlocals {\n  a = 1 + 2\n  b = <<E\nc${\"\\r\"}d\nE\n}"
    );
}

#[test]
fn a_no_break_space_in_an_interpolation_is_named() {
    let failure = refusal("locals {\n  a = \"${7\u{a0}/ 2}\"\n}\n".as_bytes());
    assert!(failure.line == 2 && failure.message.contains("found '\\u{a0}'"), "{failure:?}");
}
