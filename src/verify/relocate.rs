//! Takes the copy's own location out of a plan. Where `path.cwd` or `abspath` is stored, the plan has the
//! copy's path and the state the user's. Ignoring that pair would leave the resources that depend on it
//! unknown, and giving the configuration the real path would let data sources write there. So the copied
//! state gets the copy's path, at just those attributes, and the plan is made again.

use std::collections::HashMap;

use serde_json::Value;

use super::difference;
use super::plan::{self, Plan};

/// A resource address without instance keys, an attribute path without indexes, and the stored text.
type StoredString = (Vec<String>, String, String);

/// Returns the state with the copy's paths in it, or `None` if nothing needs to change.
pub(super) fn state(state: &[u8], plan: &Plan, restore: &dyn Fn(&str) -> String) -> Option<Vec<u8>> {
    let mut wanted: HashMap<StoredString, String> = HashMap::new();
    for resource in &plan.resource_changes {
        if difference::of(&resource.change).is_empty() {
            continue;
        }
        let names = plan::names(resource.previous_address.as_ref().unwrap_or(&resource.address));
        strings(&mut resource.change.after.clone(), "", &mut |attribute, planned| {
            let original = restore(planned);
            if original != *planned {
                wanted.insert((names.clone(), attribute.to_owned(), original), planned.clone());
            }
        });
    }
    if wanted.is_empty() {
        return None;
    }
    let mut state: Value = serde_json::from_slice(state).ok()?;
    let mut changed = false;
    for resource in state.get_mut("resources")?.as_array_mut()? {
        let address = ["module", "type", "name"].map(|part| resource[part].as_str());
        let names = plan::names(&address.into_iter().flatten().collect::<Vec<_>>().join("."));
        let instances = resource.get_mut("instances").and_then(Value::as_array_mut).into_iter().flatten();
        let fields = instances.filter_map(Value::as_object_mut).flatten();
        // A state from 0.11 keeps its flat attributes until an apply.
        for (_, attributes) in fields.filter(|(name, _)| matches!(&***name, "attributes" | "attributes_flat"))
        {
            strings(attributes, "", &mut |attribute, stored| {
                if let Some(planned) = wanted.get(&(names.clone(), attribute.to_owned(), stored.clone())) {
                    stored.clone_from(planned);
                    changed = true;
                }
            });
        }
    }
    changed.then(|| state.to_string().into_bytes())
}

/// Visits each string with its attribute path, spelled the same way for a plan and for both state formats.
fn strings(value: &mut Value, place: &str, visit: &mut dyn FnMut(&str, &mut String)) {
    match value {
        Value::String(text) => visit(place, text),
        Value::Array(items) => items.iter_mut().for_each(|item| strings(item, place, visit)),
        Value::Object(fields) => {
            // The state wraps a value of a dynamic type in an object.
            let is_step = |step: &&str| *step != "value" && step.parse::<u64>().is_err();
            for (name, field) in fields {
                let steps: String = name.split('.').filter(is_step).flat_map(|step| [".", step]).collect();
                strings(field, &format!("{place}{steps}"), visit);
            }
        }
        _ => {}
    }
}
