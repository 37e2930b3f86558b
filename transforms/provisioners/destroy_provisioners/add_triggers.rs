//! Adds triggers to a `null_resource` in such a way that they never replace it.

use super::triggers::Trigger;
use crate::analysis::Declaration;
use crate::rewrite::{Fix, pieces};
use crate::text::spell;

impl Fix {
    pub(super) fn add_triggers(resource: &Declaration<'_>, triggers: &[Trigger]) -> Self {
        set(resource, triggers).and(ignore(resource, triggers))
    }
}

fn set(resource: &Declaration<'_>, triggers: &[Trigger]) -> Fix {
    let entries = |is_json: bool, separator: &str| {
        let entry = |Trigger { key, expression }: &Trigger| {
            if is_json {
                format!("\"{key}\": {}", serde_json::Value::from(format!("${{{expression}}}")))
            } else {
                format!("{} = {expression}", spell::key(key))
            }
        };
        triggers.iter().map(entry).collect::<Vec<_>>().join(if is_json { ", " } else { separator })
    };
    match resource.get("triggers").map(|present| present.value) {
        Some(map) if map.is_object() => {
            let is_json = map.document().is_json;
            Fix::append(map, pieces![entries(is_json, "\n")])
        }
        Some(other) if other.document().is_json => {
            Fix::wrap(other, "merge(", &format!(", {{ {} }})", entries(false, ", ")))
        }
        Some(other) => Fix::wrap(other, "merge(", &format!(", {{\n{}\n}})", entries(false, "\n"))),
        None if resource.block.node.document().is_json => {
            Fix::prepend(resource.block.value, pieces![format!("\"triggers\": {{{}}}", entries(true, ""))])
        }
        None => {
            let map = format!("triggers = {{\n{}\n}}", entries(false, "\n"));
            match resource.block.items().take_while(|item| item.equals().is_some()).last() {
                Some(argument) => Fix::add_after(argument, pieces!["\n", map]),
                None => Fix::prepend(resource.block.value, pieces![map, "\n"]),
            }
        }
    }
}

fn ignore(resource: &Declaration<'_>, triggers: &[Trigger]) -> Fix {
    let block = resource.block;
    let is_json = block.node.document().is_json;
    let path = |trigger: &Trigger| format!("triggers[\"{}\"]", trigger.key);
    let paths: Vec<_> =
        triggers.iter().map(path).map(|it| if is_json { spell::quoted(&it) } else { it }).collect();
    let reason = "A new value here must not replace the resource, which would run the provisioner.";
    Fix::ignore_changes(block, &paths, reason)
}
