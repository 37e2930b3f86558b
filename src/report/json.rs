//! `--format json`. Its fields are API; docs/report.schema.json describes them.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::counts::by_transform;
use super::diff::{self, Headers};
use super::{Counts, Report, level_name};
use crate::migration::Root;
use crate::system::escape::{self, slashed};
use crate::{Change, Dialect, Finding, Module};

pub(crate) fn write(out: &mut dyn Write, report: &Report, headers: Headers<'_>) -> io::Result<()> {
    escape::json(out, &Document { report, headers })
}

struct Document<'a> {
    report: &'a Report,
    headers: Headers<'a>,
}

impl Serialize for Document<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { report, headers } = *self;
        let migration = &report.migration;
        let failures = migration.failures.iter().map(|it| error(&it.path, it.line, it.column, &it.message));
        let errors = report.errors.iter().map(|it| error(&it.path, 0, 0, &it.message));
        let backups = report
            .written
            .backups()
            .map(|(file, copy)| json!({ "path": slashed(file), "backup": slashed(copy) }));
        let changes = || diff::in_batches(migration.changes.iter().collect(), |it| change(it, headers));

        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("format_version", &1)?;
        map.serialize_entry("modules", &Streamed(|| migration.modules.iter().map(module)))?;
        map.serialize_entry("changes", &Streamed(changes))?;
        map.serialize_entry("findings", &Streamed(|| migration.findings.iter().map(finding)))?;
        map.serialize_entry("errors", &failures.chain(errors).collect::<Value>())?;
        map.serialize_entry("roots", &Streamed(|| migration.roots.iter().map(root)))?;
        map.serialize_entry("backups", &backups.collect::<Value>())?;
        map.serialize_entry("notes", &Streamed(|| migration.notes.iter().map(|note| json!(note.message))))?;
        map.serialize_entry("summary", &summary(report))?;
        map.end()
    }
}

/// An array whose items are made as they are written.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = Value>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

fn summary(report: &Report) -> Value {
    let rows = report.rows.iter().map(|row| Totals::new(Some(&row.path), row.counts));
    let mut summary = json!(Totals::new(None, report.counts()));
    summary["written_files"] = json!(report.written.files().len());
    summary["transforms"] = json!(by_transform(&report.migration));
    summary["paths"] = json!(rows.collect::<Vec<_>>());
    summary
}

#[derive(Serialize)]
struct Totals<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<Cow<'a, str>>,
    verdict: &'static str,
    #[serde(flatten)]
    counts: Counts,
}

impl<'a> Totals<'a> {
    fn new(path: Option<&'a Path>, counts: Counts) -> Self {
        Self { path: path.map(slashed), verdict: counts.verdict().name(), counts }
    }
}

fn module(module: &Module) -> Value {
    let dialect = match module.dialect {
        Dialect::Legacy => "legacy",
        Dialect::Modern => "modern",
        Dialect::HalfMigrated => "half-migrated",
    };
    json!({ "path": slashed(&module.path), "dialect": dialect, "evidence": module.evidence })
}

fn change(change: &Change, headers: Headers<'_>) -> Value {
    let action = match change {
        Change { before: None, .. } => "create",
        Change { after: None, .. } => "remove",
        Change { renamed_from: Some(_), .. } => "rename",
        _ => "edit",
    };
    let diff = diff::of_change(change, headers);
    let diff = String::from_utf8_lossy(&diff);
    json!({
        "path": slashed(&change.path),
        "action": action,
        "renamed_from": change.renamed_from.as_deref().map(slashed),
        "diff": diff,
        "lossy": matches!(diff, Cow::Owned(_)),
    })
}

fn finding(finding: &Finding) -> Value {
    let mut fields = finding_fields(finding);
    fields["headline"] = json!(finding.headline);
    fields["also"] =
        finding.also.iter().map(|(path, line)| json!({ "path": slashed(path), "line": line })).collect();
    fields
}

/// The fields of a finding that all JSON reports share.
pub(crate) fn finding_fields(finding: &Finding) -> Value {
    json!({
        "name": finding.name,
        "level": level_name(finding.level),
        "path": slashed(&finding.path),
        "line": finding.line.max(1),
        "column": finding.column.max(1),
        "message": finding.message,
    })
}

fn error(path: &Path, line: u32, column: u32, message: &str) -> Value {
    let (line, column) = (line > 0).then_some((line, column.max(1))).unzip();
    json!({ "path": slashed(path), "line": line, "column": column, "message": message })
}

fn root(root: &Root) -> Value {
    let reads: Vec<_> = root.reads.iter().map(|path| slashed(path)).collect();
    json!({ "path": slashed(&root.path), "needs_state_repair": root.needs_repair, "reads": reads })
}
