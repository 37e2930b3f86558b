//! Runs the example of each rule in `data/upgrades.hcl`, and checks the rules against the schemas.

use std::fs;

use crate::schema::upgrades::{self, ArgumentEdit, Change, FILE, RULES, ReadEdit, Rule, Subject};
use crate::schema::{Era, Mode, Schemas};
use crate::{Dialect, Finding, Level, Migration, Options, Providers};

const FIELDS: [&str; 32] = [
    "instead_of_id",
    "argument",
    "blocks",
    "copy",
    "default",
    "defaults",
    "digit_is_bool",
    "empty_is_null",
    "example",
    "except",
    "extra",
    "hashed",
    "if_false",
    "if_true",
    "link",
    "manual",
    "match_empty",
    "move",
    "never_empty",
    "on",
    "only_before",
    "only_if_ordered",
    "reads",
    "remove",
    "schema_version",
    "silent",
    "state",
    "suffix",
    "to",
    "url",
    "value",
    "write",
];

fn name_of(rule: &Rule) -> String {
    format!("{} {} on {:?}", rule.block.name(), rule.block.label(0), rule.on)
}

#[test]
fn every_block_is_a_rule_with_known_fields() {
    let releases = FILE.items().filter(|block| block.name() == "release");
    let blocks = releases.flat_map(|release| release.items()).filter(|item| item.name() != "source");
    assert_eq!(blocks.count(), RULES.len());
    for rule in RULES.iter() {
        let is_known = |name| FIELDS.contains(&name) || matches!(name, "with" | "without");
        assert!(rule.block.items().all(|item| is_known(item.name())), "{}", name_of(rule));
        let is_in_a_schema = |on: &Subject<'_>| {
            [Era::Legacy, Era::Current].iter().any(|era| Schemas::built_in(*on, *era).is_some())
        };
        assert!(!rule.on.is_empty() && rule.on.iter().all(is_in_a_schema), "{}", name_of(rule));
    }
}

/// One side of an example, as a whole module. An example may be only the body of a block, or only an expression.
fn side(diff: &str, other_side: char, subject: Subject<'_>) -> String {
    let lines = diff.lines().filter(|line| !line.starts_with(other_side));
    let text: String = lines.flat_map(|line| [line.strip_prefix(['+', '-']).unwrap_or(line), "\n"]).collect();
    let (head, address) = match subject {
        Subject::Provider(name) => (format!("provider \"{name}\""), String::new()),
        Subject::Type(Mode::Managed, name) => {
            (format!("resource \"{name}\" \"this\""), format!("{name}.this"))
        }
        Subject::Type(Mode::Data, name) => (format!("data \"{name}\" \"this\""), format!("data.{name}.this")),
    };
    if text.trim_start().starts_with("resource ") || text.trim_start().starts_with("data ") {
        text
    } else if text.contains("SELF") {
        format!("{head} {{\n}}\n\noutput \"read\" {{\nvalue = {}}}\n", text.replace("SELF", &address))
    } else {
        format!("{head} {{\n{text}}}\n")
    }
}

/// The words of the code, without layout and without the comments that tflift adds.
fn words(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.trim_start().starts_with('#')).flat_map(str::split_whitespace).collect()
}

/// Migrates `text` as 1.x code that ran on the last major version before the rule's release.
fn migrate(text: &str, rule: &Rule, subject: Subject<'_>) -> (String, Migration) {
    let folder = tempfile::tempdir().unwrap();
    let provider = subject.provider();
    let limit = rule.conditions.only_before.unwrap_or(rule.release).0.max(1);
    let pin = format!(
        "terraform {{\n  required_providers {{\n    {provider} = {{ version = \"< {limit}.0\" }}\n  }}\n}}\n"
    );
    fs::write(folder.path().join("versions.tf"), pin).unwrap();
    fs::write(folder.path().join("main.tf"), text).unwrap();
    let options = Options { from: Some(Dialect::Modern), providers: Providers::Latest, ..Options::default() };
    let migration = Migration::plan(&[folder.path()], &options).unwrap();
    let change = migration.changes.iter().find(|change| change.path.ends_with("main.tf"));
    (
        change.map_or(text.to_owned(), |it| String::from_utf8_lossy(it.after().unwrap()).into_owned()),
        migration,
    )
}

#[test]
fn each_example_comes_out_as_shown_and_fits_the_schema() {
    let mut failed = Vec::new();
    // A `state` rule needs real providers, so the cases in tests/latest check those.
    for rule in RULES.iter().filter(|rule| !matches!(rule.change, Change::State(_))) {
        let diff =
            rule.block.text_of("example").unwrap_or_else(|| panic!("{} has no example", name_of(rule)));
        let subject = rule.on[0];
        let (result, migration) = migrate(&side(diff, '+', subject), rule, subject);
        let is_manual = matches!(
            rule.change,
            Change::Argument { edit: ArgumentEdit::Manual(_), .. }
                | Change::Attribute { edit: ReadEdit::Manual(_), .. }
        );
        // An example shows only the argument that changes, and for a newer type tflift asks for all required ones.
        let is_newer_type = Schemas::built_in(subject, Era::Legacy).is_none();
        let counts = |finding: &Finding| !(is_newer_type && finding.message.contains(" requires `"));
        let is_marked = migration.findings.iter().any(|it| it.level == Level::Manual && counts(it));
        let expected = side(diff, '-', subject);
        let does_something = is_manual || expected != side(diff, '+', subject);
        if words(&result) != words(&expected)
            || is_marked != is_manual
            || !does_something
            || !migration.failures.is_empty()
        {
            failed.push(format!("{}:\n{result}{:?}", name_of(rule), migration.failures));
        }
    }
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}

#[test]
fn each_upgraded_provider_has_a_schema_of_that_major_version() {
    for provider in upgrades::providers() {
        let latest = upgrades::latest(provider).unwrap();
        let schemas = Schemas::default();
        assert!(
            schemas.version(provider, Era::Current).unwrap().starts_with(&format!("{}.", latest.0)),
            "{provider}"
        );
    }
}
