//! `--format json`. Its fields are API; docs/verify.md describes them.

use std::io;

use serde_json::{Value, json};

use super::notes;
use crate::report::json::finding_fields;
use crate::report::level_name;
use crate::system::escape::{self, slashed};
use crate::verify::verification::{Attribute, Cause, Changed, Comparison, Harmless, Origin, ShownValue};
use crate::verify::{Error, Verdict, Verification};

pub(crate) fn render(verification: &Verification) -> io::Result<Vec<u8>> {
    let mut report = json!({
        "format_version": 1,
        "verdict": match verification.verdict() {
            Verdict::Unchanged => "unchanged",
            Verdict::Validated => "validated",
            Verdict::Changes => "changes",
            Verdict::Manual => "manual",
            Verdict::Error => "error",
        },
        "path": slashed(&verification.folder),
        "program": verification.program,
        "state": verification.state.as_deref().map(slashed),
        "workspace": verification.workspace,
        "refreshed": verification.refreshed,
        "migrated_files": verification.migrated_files,
    });
    add_plan(&mut report, verification);
    report["notes"] = json!(notes(verification));
    report["error"] = json!(verification.error.as_ref().map(error));
    let mut bytes = Vec::new();
    escape::json(&mut bytes, &report).map(|()| bytes)
}

/// Adds the fields that describe the plan and the state repair to the object `report`.
pub(crate) fn add_plan(report: &mut Value, verification: &Verification) {
    let none = Comparison::default();
    let comparison = verification.comparison.as_ref().unwrap_or(&none);
    let harmless = |it: &Harmless| json!({ "address": it.address, "kind": it.kind, "message": it.detail });
    report["resources"] = json!(comparison.resources);
    report["outputs"] = json!(comparison.outputs);
    report["changes"] = comparison.changes.iter().map(change).collect();
    report["harmless"] = comparison.harmless.iter().map(harmless).collect();
    report["state_repairs"] = json!(verification.repairs);
    report["state_obstacles"] = json!(verification.obstacles);
    report["findings"] = verification.findings.iter().map(finding_fields).collect();
}

fn change(change: &Changed) -> Value {
    let fields = json!({
        "address": change.address,
        "kind": if change.is_output { "output" } else { "resource" },
        "action": change.action,
        "reason": change.reason,
        "attributes": change.attributes.iter().map(attribute).collect::<Value>(),
    });
    with_origin(fields, &change.origin)
}

fn attribute(attribute: &Attribute) -> Value {
    let sides = [&attribute.before, &attribute.after];
    let [before, after] =
        sides.map(|shown| if let ShownValue::Value(value) = shown { value } else { &Value::Null });
    let fields = json!({
        "name": attribute.path,
        "before": before,
        "after": after,
        "sensitive": sides.contains(&&ShownValue::Sensitive),
        "unknown": attribute.after == ShownValue::Unknown,
        "forces_replacement": attribute.forces_replacement,
        "uses_folder": attribute.origin.uses_folder,
    });
    with_origin(fields, &attribute.origin)
}

fn with_origin(mut fields: Value, origin: &Origin) -> Value {
    let cause = |Cause { name, level, place }: &Cause| json!({ "name": name, "level": level_name(*level), "path": slashed(&place.path), "line": place.line });
    fields["path"] = json!(origin.place.as_ref().map(|place| slashed(&place.path)));
    fields["line"] = json!(origin.place.as_ref().map(|place| place.line));
    fields["causes"] = origin.causes.iter().map(cause).collect();
    fields
}

fn error(error: &Error) -> Value {
    let (command, output) = error.failed_command().unzip();
    json!({ "message": error.to_string(), "command": command, "output": output })
}
