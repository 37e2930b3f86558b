//! `--format json`. Its fields are API; docs/cutover.md describes them.

use std::io;

use serde_json::{Value, json};

use crate::cutover::outcome::{Handovers, Name, Row};
use crate::cutover::{Action, Error};
use crate::system::escape::{self, slashed};
use crate::verify::report::json::add_plan;

pub(crate) fn render(outcome: &Handovers) -> io::Result<Vec<u8>> {
    let report = json!({
        "format_version": 1,
        "action": match outcome.action {
            Action::HandOver => "hand-over",
            Action::Undo => "undo",
        },
        "write": outcome.is_write,
        "program": outcome.program,
        "states": outcome.rows.iter().map(state).collect::<Value>(),
        "notes": outcome.notes,
    });
    let mut bytes = Vec::new();
    escape::json(&mut bytes, &report).map(|()| bytes)
}

fn state(row: &Row) -> Value {
    let mut fields = name(&row.name);
    fields["status"] = row.status.name().into();
    fields["detail"] = json!(row.detail);
    fields["reads"] = row.reads.iter().map(name).collect();
    fields["written"] = row.is_written.into();
    fields["backup"] = json!(row.backup.as_deref().map(slashed));
    add_plan(&mut fields, &row.verification);
    fields["notes"] = json!([&row.notes[..], &row.verification.notes[..]].concat());
    fields["error"] = json!(row.error.as_ref().map(error));
    fields
}

fn name(name: &Name) -> Value {
    json!({ "root": slashed(&name.root), "env": name.env, "workspace": name.workspace })
}

fn error(error: &Error) -> Value {
    let (command, output) = error.failed_command().unzip();
    json!({ "message": error.to_string(), "command": command, "output": output })
}
