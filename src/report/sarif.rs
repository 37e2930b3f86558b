//! `--format sarif`: the findings as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::{Report, level_name, unreadable};
use crate::system::escape;
use crate::transforms::docs;
use crate::{Failure, Level};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub's code scanning rejects a run with more results than this.
const MAX_RESULTS: usize = 25_000;

pub(crate) fn write(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    let migration = &report.migration;
    // Code scanning can only show a result that has a line.
    let (placed, unplaced): (Vec<&Failure>, Vec<&Failure>) =
        migration.failures.iter().partition(|it| it.line > 0);
    let names = migration.findings.iter().map(|finding| finding.name.as_str());
    let rules: BTreeSet<&str> = names.chain(placed.first().map(|_| unreadable::DOC.name)).collect();
    let result = |name: &str, level: &str, text: &str, location: Value| {
        json!({
            "ruleId": name,
            "ruleIndex": rules.iter().position(|rule| *rule == name),
            "level": level,
            "message": message(text),
            "locations": [location],
        })
    };

    let findings = migration.findings.iter().map(|it| {
        let mut result =
            result(&it.name, severity(it.level), &it.message, location(&it.path, it.line, it.column));
        if let Some(marked) =
            it.excerpt.as_ref().and_then(|excerpt| excerpt.text.get(excerpt.highlight.clone()))
        {
            let end = it.column.max(1) as usize + marked.chars().count();
            result["locations"][0]["physicalLocation"]["region"]["endColumn"] = json!(end);
        }
        result["properties"] = json!({ "tfliftLevel": level_name(it.level) });
        result
    });
    let failures = placed
        .iter()
        .map(|it| result(unreadable::DOC.name, "error", &it.message, location(&it.path, it.line, it.column)));
    let errors = unplaced.iter().map(|it| (&it.path, &it.message));
    let errors = errors.chain(report.errors.iter().map(|it| (&it.path, &it.message))).map(|(path, text)| {
        let location = json!({ "physicalLocation": { "artifactLocation": artifact(path) } });
        json!({ "level": "error", "message": message(text), "locations": [location] })
    });

    let mut notifications: Vec<Value> = errors.collect();
    let mut results: Vec<Value> = findings.chain(failures).collect();
    if results.len() > MAX_RESULTS {
        let text = format!(
            "only the {MAX_RESULTS} most severe of {} results are listed; `--format json` lists them all",
            results.len()
        );
        notifications.push(json!({ "level": "warning", "message": message(&text) }));
        results.sort_by_key(|result| {
            ["error", "warning", "note"].iter().position(|level| result["level"] == *level)
        });
        results.truncate(MAX_RESULTS);
    }

    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "tflift",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(|name| rule(name)).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": report.counts().errors == 0,
                "toolExecutionNotifications": notifications,
            }],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    });
    escape::json(out, &log)
}

fn severity(level: Level) -> &'static str {
    match level {
        Level::Manual => "error",
        Level::Review => "warning",
        Level::Advice | Level::Safe => "note",
    }
}

fn rule(name: &str) -> Value {
    let doc = docs().chain([&unreadable::DOC]).find(|doc| doc.name == name);
    let summary = doc.map_or_else(|| format!("A finding named {name}."), |doc| doc.summary());
    let help = doc.map_or_else(|| summary.clone(), |doc| doc.text());
    json!({
        "id": name,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": summary },
        "help": { "text": help, "markdown": help },
    })
}

/// Even in SARIF's plain text, `{0}` is a placeholder and `[text](target)` a link.
fn message(text: &str) -> Value {
    let mut text = escape::terminal_lines(text).replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({ "text": text })
}

fn location(path: &Path, line: u32, column: u32) -> Value {
    let region = json!({ "startLine": line.max(1), "startColumn": column.max(1) });
    json!({ "physicalLocation": { "artifactLocation": artifact(path), "region": region } })
}

fn artifact(path: &Path) -> Value {
    let bytes = escape::path_bytes(path);
    let uri = bytes.split(|&byte| byte == b'/').map(escape::url_part).collect::<Vec<_>>().join("/");
    if path.is_absolute() {
        json!({ "uri": format!("file:///{}", uri.trim_start_matches('/')) })
    } else {
        json!({ "uri": if uri.is_empty() { "." } else { &uri }, "uriBaseId": "%SRCROOT%" })
    }
}
