//! Sorts what a plan does into changes and harmless steps.

use serde_json::Value;

use super::difference::{self, Difference};
use super::plan::{Change, Plan, Resource, marks};
use super::trace::{Subject, Tracer};
use super::verification::{Attribute, Changed, Comparison, Harmless, Origin, ShownValue};
use crate::runner::secrets::{Secrets, is_secret_name};

pub(super) struct Comparer<'a> {
    pub(super) secrets: &'a Secrets,
    pub(super) tracer: &'a Tracer<'a>,
    /// The absolute path of the user's root module.
    pub(super) folder: &'a str,
    /// Turns the copy's paths in a text into the user's.
    pub(super) restore: &'a dyn Fn(&str) -> String,
}

impl Comparer<'_> {
    pub(super) fn compare(&self, plan: Plan) -> Comparison {
        let mut comparison = Comparison::default();
        // Data sources and ephemeral resources are read or opened in every plan, which changes nothing.
        let is_managed = |resource: &&Resource| !matches!(&*resource.mode, "data" | "ephemeral");
        for resource in plan.resource_changes.iter().filter(is_managed) {
            comparison.resources += 1;
            self.resource(resource, &mut comparison);
        }
        for (name, change) in plan.output_changes {
            comparison.outputs += 1;
            self.output(&name, change, &mut comparison);
        }
        // List changes with only unknown values last, because another change causes them.
        let is_known = |it: &Attribute| it.after != ShownValue::Unknown;
        comparison.changes.sort_by_key(|it| !it.attributes.is_empty() && !it.attributes.iter().any(is_known));
        comparison
    }

    fn resource(&self, resource: &Resource, comparison: &mut Comparison) {
        let Resource { address, change, .. } = resource;
        let mut harmless = |kind, detail: String| {
            comparison.harmless.push(Harmless { address: address.clone(), kind, detail });
        };
        if let Some(previous) = resource.previous_address.as_ref().filter(|it| *it != address) {
            harmless("moved", format!("moves from `{previous}`"));
        }
        if change.importing.is_some() {
            harmless("imported", "is imported".to_owned());
        }
        let (action, mut differences) = match &*change.actions.join(" ") {
            "no-op" => return,
            "update" if change.before == change.after && !marks(&change.after_unknown) => {
                return harmless("sensitive", "changes only in what is marked as sensitive".to_owned());
            }
            "update" => ("update".to_owned(), difference::of(change)),
            "delete create" | "create delete" => ("replace".to_owned(), difference::of(change)),
            other => (other.to_owned(), Vec::new()),
        };
        let forces = |path: &[Value]| {
            change.replace_paths.iter().any(|it| path.starts_with(it) || it.starts_with(path))
        };
        if action == "replace" {
            // Hide noise: in a replacement every computed attribute is unknown, and an unset one may go from
            // `""` to null.
            differences.retain(|(path, pair)| {
                let is_noise = pair.is_unknown() || is_unset(pair.before) && is_unset(pair.after);
                forces(path) || !is_noise
            });
        }
        differences.sort_by_key(|(path, pair)| (pair.is_unknown(), !forces(path)));
        let subject = self.tracer.resource(address, resource.previous_address.as_deref());
        let attribute = |it: &Difference<'_>| Attribute {
            forces_replacement: forces(&it.0),
            ..self.attribute("", it, &subject)
        };
        let attributes: Vec<Attribute> = differences.iter().map(attribute).collect();
        let reason = match (&resource.deposed, resource.action_reason.as_deref()) {
            (Some(_), _) => Some("it is a deposed object, left by a failed replacement"),
            (_, Some("replace_because_tainted")) => Some("it is tainted, so 0.11 would replace it too"),
            (_, Some("replace_by_triggers")) => Some("something in its replace_triggered_by changes"),
            (_, Some("delete_because_no_resource_config")) => Some("it is not in the configuration"),
            (_, Some("delete_because_no_module")) => Some("its module is not in the configuration"),
            (_, Some("delete_because_count_index")) => Some("its index is beyond the count"),
            (_, Some("delete_because_each_key")) => Some("its key is not in for_each"),
            (_, Some("delete_because_wrong_repetition")) => {
                Some("its instance key does not match the block's count or for_each")
            }
            _ => None,
        };
        // A whole object is created or destroyed only if its name or its `count` changed.
        let mut origin = self.tracer.place_of(&subject);
        if matches!(&*action, "create" | "delete") {
            origin.causes = self.tracer.origin(&subject, &["count".into()]).causes;
        }
        comparison.changes.push(Changed {
            address: address.clone(),
            is_output: false,
            action,
            reason,
            origin,
            attributes,
        });
    }

    fn output(&self, name: &str, mut change: Change, comparison: &mut Comparison) {
        let address = format!("output.{name}");
        self.restore_paths(&mut change.before);
        self.restore_paths(&mut change.after);
        let action = change.actions.join(" ");
        let is_known = !marks(&change.after_unknown);
        let harmless = match &*action {
            "no-op" => return,
            "create" => Some(("added", "is not in the state yet")),
            _ if is_known && change.before == change.after => {
                if change.before_sensitive == change.after_sensitive {
                    return;
                }
                Some(("sensitive", "changes only in whether it is marked as sensitive"))
            }
            _ if is_known && is_retyped(&change.before, &change.after) => {
                Some(("retyped", "keeps its value, which 0.11 stored as text"))
            }
            _ => None,
        };
        if let Some((kind, detail)) = harmless {
            return comparison.harmless.push(Harmless { address, kind, detail: detail.to_owned() });
        }
        let subject = self.tracer.output(name);
        let mut differences = difference::of(&change);
        differences.retain(|(_, pair)| pair.is_unknown() || !is_retyped(pair.before, pair.after));
        let attribute = |(path, pair): Difference<'_>| {
            self.attribute(name, &([vec!["value".into()], path].concat(), pair), &subject)
        };
        let attributes = differences.into_iter().map(attribute).collect();
        let origin = self.tracer.place_of(&subject);
        comparison.changes.push(Changed {
            address,
            is_output: true,
            action,
            reason: None,
            origin,
            attributes,
        });
    }

    fn attribute(&self, owner: &str, (path, pair): &Difference<'_>, subject: &Subject<'_>) -> Attribute {
        let is_named = path.iter().filter_map(Value::as_str).chain([owner]).any(is_secret_name);
        let is_secret = |value: &Value| self.secrets.are_in(value) || is_named && value.is_string();
        let is_masked = pair.is_sensitive() || is_secret(pair.before) || is_secret(pair.after);
        let show = |value: &Value| {
            let mut value = value.clone();
            self.restore_paths(&mut value);
            if is_masked && !value.is_null() { ShownValue::Sensitive } else { ShownValue::Value(value) }
        };
        let mut origin = self.tracer.origin(subject, path);
        if pair.is_unknown() {
            // An unknown value is caused by another change, so no cause is named here.
            origin = Origin { place: origin.place, ..Origin::default() };
        }
        // If the stored value holds the user's folder and still differs, the folder is not the cause.
        let [before, after] =
            [pair.before, pair.after].map(|it| (self.restore)(it.as_str().unwrap_or_default()));
        origin.uses_folder &= !before.contains(self.folder) || before == after;
        Attribute {
            path: self.secrets.scrub(&difference::spell(path)),
            before: show(pair.before),
            after: if pair.is_unknown() { ShownValue::Unknown } else { show(pair.after) },
            forces_replacement: false,
            origin,
        }
    }

    fn restore_paths(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = (self.restore)(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.restore_paths(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.restore_paths(field)),
            _ => {}
        }
    }
}

fn is_unset(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => value.is_null() || *value == "" || *value == false || *value == 0,
    }
}

/// Whether `after` is `before` with types: 0.11 stored every number, bool and unset value as a string.
fn is_retyped(before: &Value, after: &Value) -> bool {
    match (before, after) {
        (Value::String(text), Value::Number(number)) => *text == number.to_string(),
        (Value::String(text), Value::Bool(true)) => matches!(&**text, "true" | "1"),
        (Value::String(text), Value::Bool(false)) => matches!(&**text, "false" | "0"),
        (Value::String(text), Value::Null) => text.is_empty(),
        (Value::Number(_) | Value::Bool(_), Value::String(_)) => is_retyped(after, before),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_retyped(old, new))
        }
        (Value::Object(old), Value::Object(new)) => {
            old.len() == new.len()
                && old.iter().all(|(name, old)| new.get(name).is_some_and(|new| is_retyped(old, new)))
        }
        _ => before == after,
    }
}
