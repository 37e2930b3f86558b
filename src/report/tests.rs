//! Every format, on hand-built migrations.

mod patch;

use std::collections::HashSet;

use serde_json::Value;

use super::diff::{self, Headers};
use super::{Counts, Mode, PathError, Report, Row, diagnostics, json, markdown, sarif, summary};
use crate::migration::{Detail, Excerpt, Message, PathNote, Rewrite, Root};
use crate::{Change, Dialect, Failure, Finding, Level, Migration, Module, Target};

/// Compares `text` with its file in snapshots/report/.
fn assert_snapshot(name: &str, text: &str) {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots/report");
    insta::with_settings!({ snapshot_path => path, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, console::strip_ansi_codes(text));
    });
}

fn finding(name: &str, level: Level, line: u32, message: &str) -> Finding {
    let excerpt = Some(Excerpt { text: "  count = \"${var.n / 2}\"".into(), highlight: 13..22 });
    Finding {
        name: name.into(),
        level,
        path: "app/main.tf".into(),
        line,
        column: 14,
        message: message.into(),
        parts: message.into(),
        headline: false,
        also: Vec::new(),
        excerpt,
    }
}

fn estate() -> Report {
    let module =
        |path: &str| Module { path: path.into(), dialect: Dialect::Legacy, evidence: "a quoted type".into() };
    let edit = Change {
        copied: None,
        path: "app/main.tf".into(),
        renamed_from: None,
        before: Some(b"a {\n  b = \"${c}\"\n}\n"[..].into()),
        after: Some(b"a {\n  b = c\n}\n".to_vec()),
        group: 0,
        rewrites: [("unwrap", 2), ("unwrap", 5), ("division", 5)]
            .map(|(name, line)| Rewrite { name, line })
            .into(),
    };
    let stamp = Change { path: "net/versions.tf".into(), before: None, rewrites: Vec::new(), ..edit.clone() };
    let migration = Migration {
        modules: vec![module("app"), module("net")],
        changes: vec![edit, stamp],
        findings: vec![
            Finding {
                headline: true,
                ..finding("alias", Level::Review, 1, "the state needs `tflift state`")
            },
            finding("division", Level::Review, 5, "`floor` differs from 0.11 below zero"),
            finding("set-order", Level::Manual, 9, "0.11 orders this set by hash code"),
            finding("division", Level::Review, 10, "`floor` differs from 0.11 below zero"),
            finding("set-order", Level::Manual, 11, "0.11 orders this set by hash code"),
            Finding { excerpt: None, ..finding("sleep", Level::Advice, 12, "this resource only sleeps") },
        ],
        failures: vec![Failure {
            path: "old/main.tf".into(),
            line: 3,
            column: 207,
            message: "this string is never closed".into(),
            excerpt: Some(Excerpt { text: "...x = \"abc".into(), highlight: 7..11 }),
        }],
        notes: vec![PathNote::new("docs".into(), "has no Terraform files")],
        roots: vec![
            Root { path: "net".into(), ..Root::default() },
            Root { path: "app".into(), needs_repair: true, reads: vec!["net".into()], ..Root::default() },
        ],
        target: Target::OpenTofu,
        ..Migration::default()
    };
    let paths = ["app", "net", "old"];
    let counts = Counts::of_parts(&migration, 3, |file| paths.iter().position(|path| file.starts_with(path)));
    let rows = paths.iter().zip(counts).map(|(path, counts)| Row { path: path.into(), counts }).collect();
    Report { rows, migration, ..Report::default() }
}

fn terminal(report: &Report) -> String {
    let findings = diagnostics::findings(&report.migration.findings);
    let failures = report.migration.failures.iter().map(diagnostics::failure);
    findings.chain(failures).collect::<String>() + &summary::render(report, summary::Findings::Printed)
}

fn json(report: &Report) -> String {
    let mut out = Vec::new();
    json::write(&mut out, report, Headers::Git).unwrap();
    String::from_utf8(out).unwrap()
}

fn sarif(report: &Report) -> String {
    let mut out = Vec::new();
    sarif::write(&mut out, report).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn each_format_of_an_estate() {
    let report = estate();
    assert_snapshot("diff", &String::from_utf8(report.migration.diff()).unwrap());
    assert_snapshot("terminal", &terminal(&report));
    assert_snapshot("json", &json(&report));
    assert_snapshot("markdown", &markdown::render(&report, &HashSet::new(), None));
    let version = concat!('"', env!("CARGO_PKG_VERSION"), '"');
    assert_snapshot("sarif", &sarif(&report).replace(version, "\"VERSION\""));
}

#[test]
fn the_summary_of_a_write_leads_to_cutover() {
    let mut report = Report { mode: Mode::Write, ..estate() };
    report.written.files = report.migration.changes.iter().map(|change| change.path.clone()).collect();
    assert_snapshot("written", &summary::render(&report, summary::Findings::Printed));
}

#[test]
fn the_summary_of_a_dry_run_stays_short_however_many_roots_there_are() {
    let mut report = estate();
    let migration = &mut report.migration;
    for number in 0..500 {
        let path = std::path::PathBuf::from(format!("root-{number}"));
        for message in ["one cause".to_owned(), format!("cause {number}")] {
            let finding = finding("alias", Level::Review, 1, &message);
            migration.findings.push(Finding { path: path.join("main.tf"), headline: true, ..finding });
        }
        migration.roots.push(Root { path, ..migration.roots[1].clone() });
    }
    let summary = summary::render(&report, summary::Findings::Printed);
    assert!(
        summary.len() < 2000
            && summary.contains("and 499 more: one cause")
            && summary.contains("499 more like it"),
        "{summary}"
    );
    let findings: String = diagnostics::findings(&report.migration.findings).collect();
    assert_eq!((findings.matches("one cause").count(), findings.matches("/main.tf:1:14").count()), (1, 506));
    assert!(findings.contains("495 more places, which `--format json` lists"), "{findings}");
}

#[test]
fn no_format_lets_a_file_steer_the_terminal() {
    let hostile = "\x1b]0;title\x07\u{9b}2J\u{202e}\r";
    let mut report = Report { mode: Mode::Check, ..estate() };
    report.errors.push(PathError { path: hostile.into(), message: hostile.into() });
    report.rows[0].path = hostile.into();
    let migration = &mut report.migration;
    let excerpt = Some(Excerpt { text: hostile.into(), highlight: 11..500 });
    let finding = finding(hostile, Level::Manual, 1, hostile);
    migration.findings.insert(0, Finding { path: hostile.into(), headline: true, excerpt, ..finding });
    migration.notes.push(PathNote { path: hostile.into(), message: hostile.into() });
    migration.roots[1].path = hostile.into();
    migration.changes[0].path = hostile.into();
    migration.changes[0].after = Some(hostile.into());

    for text in [
        terminal(&report),
        String::from_utf8(diff::for_terminal(&report.migration, diff::Headers::Git).flatten().collect())
            .unwrap(),
        json(&report),
        sarif(&report),
        markdown::render(&report, &HashSet::new(), None),
    ] {
        assert!(!text.contains("\x1b]") && !text.contains(['\x07', '\u{9b}', '\u{202e}', '\r']), "{text:?}");
    }
}

#[test]
fn help_and_notes_follow_the_source_and_the_link_comes_last() {
    let parts = Message::from("it is wrong")
        .with(Detail::Link, "https://example.com")
        .with(Detail::Note, "this is why")
        .with(Detail::Help, "fix \x07it");
    assert_eq!(parts.to_string(), "it is wrong. This is why. Fix \x07it (https://example.com)");
    let shown = in_terminal(Finding { parts, ..finding("x", Level::Advice, 12, "") });
    let shown = console::strip_ansi_codes(&shown);
    assert!(shown.starts_with("advice[x]: it is wrong\n"), "{shown}");
    assert!(shown.contains("^\n   = help: fix ") && !shown.contains('\x07'), "{shown}");
    assert!(shown.ends_with("it\n   = note: this is why\n   = note: see https://example.com\n\n"), "{shown}");
}

#[test]
fn a_place_is_right_whatever_the_excerpt() {
    for text in ["", "\tü = 1", "日本 = \"x\"", "a\r\n"] {
        for highlight in [0..0, 1..2, 2..4, 6..6, 7..99, 99..99] {
            let excerpt = Some(Excerpt { text: text.into(), highlight });
            let shown = in_terminal(Finding { excerpt, ..finding("x", Level::Review, 12, "y") });
            assert!(console::strip_ansi_codes(&shown).contains("--> app/main.tf:12:14\n"), "{shown}");
        }
    }
}

#[test]
fn markdown_fits_the_limit_and_accounts_for_every_finding() {
    let mut report = estate();
    let many = |level| {
        (0..3000).map(move |line| {
            finding("many", level, line, &format!("{line}{}", " long".repeat(line as usize % 400)))
        })
    };
    report.migration.findings = many(Level::Manual).chain(many(Level::Review)).collect();
    let body = markdown::render(&report, &HashSet::new(), None);

    assert!((55_000..=60_000).contains(&body.len()), "{}", body.len());
    let counts = body.lines().filter_map(|line| line.strip_prefix("**")?.split_once(" more are left out"));
    let left_out: usize = counts.map(|(count, _)| count.parse::<usize>().unwrap()).sum();
    assert_eq!(body.matches("(`many`)").count() + left_out, 6000);
    assert!(
        body.contains("`app`, whose state needs a repair")
            && body.contains("| `many` | 0 | 3000 | 3000 | 0 |")
    );
}

#[test]
fn markdown_gives_a_line_only_to_the_unordered_roots_that_need_a_repair() {
    let mut report = estate();
    let plain = Root { reads: Vec::new(), ..report.migration.roots[0].clone() };
    let root =
        |number| Root { path: format!("r{number}").into(), needs_repair: number == 50, ..plain.clone() };
    report.migration.roots = (0..100).map(root).collect();
    let body = markdown::render(&report, &HashSet::new(), None);
    assert!(
        body.contains("order:\n\n- `r50`, whose state needs a repair") && body.contains("`r4` and 94 more\n"),
        "{body}"
    );
}

#[test]
fn markdown_quotes_nothing_from_a_private_file() {
    let body = markdown::render(&estate(), &HashSet::from(["app/main.tf".into()]), None);
    assert!(
        body.contains("- [ ] `app/main.tf:9`: git ignores this file") && !body.contains("hash code"),
        "{body}"
    );
}

#[test]
fn sarif_encodes_paths_and_defuses_links() {
    let mut report = estate();
    report.migration.findings[0].path = "my app/ü#1.tf".into();
    report.migration.findings[0].message = "[a](b) {0}".into();
    let log: Value = serde_json::from_str(&sarif(&report)).unwrap();
    let result = &log["runs"][0]["results"][0];
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "my%20app/%C3%BC%231.tf"
    );
    assert_eq!(result["message"]["text"], r"\[a\](b) {{0}}");
}

#[test]
fn json_says_when_a_diff_is_not_exact() {
    let mut report = estate();
    report.migration.changes[0].after = Some(b"# caf\xe9\n".to_vec());
    let value: Value = serde_json::from_str(&json(&report)).unwrap();
    assert_eq!([&value["changes"][0]["lossy"], &value["changes"][1]["lossy"]], [true, false]);
}

fn in_terminal(finding: Finding) -> String {
    diagnostics::findings(&[finding]).collect()
}
