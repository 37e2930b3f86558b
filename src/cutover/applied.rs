//! Tells an apply from a refresh, by comparing a state with the one that was handed over.
//!
//! A refresh gives types to values, records moves, and updates attributes that the provider computes. So resources
//! are matched by type and ID, and only the arguments that the code sets are compared.

use std::collections::{BTreeMap, BTreeSet};

use super::instances::{self, Instance};
use super::snapshot::Snapshot;
use crate::schema::Mode;
use crate::verify::Configuration;

/// The arguments that the code sets, for each resource type that it declares.
pub(super) struct Arguments(BTreeMap<String, BTreeSet<String>>);

impl Arguments {
    pub(super) fn of(configuration: &Configuration) -> Self {
        let mut by_type: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for module in configuration.modules() {
            for (address, resource) in module.resources.iter().filter(|(it, _)| it.mode == Mode::Managed) {
                let items = resource.blocks().flat_map(|block| block.items());
                let names =
                    items.map(|item| if item.name() == "dynamic" { item.label(0) } else { item.name() });
                by_type.entry(address.type_name.to_owned()).or_default().extend(names.map(str::to_owned));
            }
        }
        Self(by_type)
    }

    /// Whether the code may set the attribute. A type that the code does not declare may be in a remote module.
    fn may_set(&self, type_name: &str, attribute: &str) -> bool {
        self.0.get(type_name).is_none_or(|names| names.contains(attribute))
    }
}

/// A sentence for each resource that differs between `handed_over` and `now`. None quotes a value.
pub(super) fn changes(handed_over: &Snapshot, now: &Snapshot, arguments: &Arguments) -> Vec<String> {
    let mut unmatched: BTreeMap<Identity, Vec<Instance>> = BTreeMap::new();
    for instance in managed(handed_over) {
        unmatched.entry(identity(&instance)).or_default().push(instance);
    }
    let mut changes = Vec::new();
    for instance in managed(now) {
        // Some types give all their instances the same ID.
        let candidates = unmatched.entry(identity(&instance)).or_default();
        let differences: Vec<_> =
            candidates.iter().map(|old| difference(old, &instance, arguments)).collect();
        let address = &instance.address;
        if let Some(index) = differences.iter().position(Option::is_none) {
            candidates.remove(index);
        } else if let Some(Some(attribute)) = differences.last() {
            candidates.pop();
            changes.push(format!("`{attribute}` of `{address}` has changed"));
        } else {
            changes.push(format!("`{address}` has a new or newly tainted object"));
        }
    }
    changes.extend(unmatched.values().flatten().map(|old| format!("`{}` has lost an object", old.address)));
    changes.dedup();
    changes
}

/// The type of an object, its ID, and whether it is tainted or deposed.
type Identity = (String, Option<String>, bool);

fn identity(instance: &Instance) -> Identity {
    (instance.type_name.clone(), instance.attributes.get("id").cloned(), instance.is_tainted_or_deposed)
}

fn managed(snapshot: &Snapshot) -> impl Iterator<Item = Instance> {
    instances::of(snapshot).into_iter().filter(|instance| !instance.is_data)
}

/// The name of an argument whose value differs.
fn difference(old: &Instance, new: &Instance, arguments: &Arguments) -> Option<String> {
    let before = values(old);
    let mut after = values(new);
    // A newer provider adds defaults to nested blocks, and to the resource itself.
    let known: BTreeSet<String> =
        old.attributes.keys().map(|path| instances::without_indexes(path)).collect();
    let is_declared = arguments.0.contains_key(&old.type_name);
    after.retain(|value| {
        known.contains(&value.path) || !value.is_in_list && (is_declared || value.path.contains('.'))
    });
    let differing =
        before.symmetric_difference(&after).map(|value| value.path.split('.').next().unwrap_or_default());
    differing.into_iter().find(|name| arguments.may_set(&old.type_name, name)).map(str::to_owned)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Leaf {
    /// Without indexes, since 0.11 and 1.x number the elements of a set differently.
    path: String,
    is_in_list: bool,
    text: String,
}

/// The values that are set, spelled the same way for 0.11 and 1.x.
fn values(instance: &Instance) -> BTreeSet<Leaf> {
    let mut leaves = BTreeSet::new();
    for (full_path, text) in &instance.attributes {
        let text = match &**text {
            "" | "0" | "false" => continue,
            "true" => "1".to_owned(),
            // A refresh reformats a policy.
            text if text.trim_start().starts_with('{') => {
                canonical_json(text).unwrap_or_else(|| text.to_owned())
            }
            text => text.to_owned(),
        };
        let path = instances::without_indexes(full_path);
        // 0.11 kept timeouts outside the attributes.
        if !path.starts_with("timeouts.") {
            leaves.insert(Leaf { is_in_list: path != *full_path, path, text });
        }
    }
    leaves
}

fn canonical_json(text: &str) -> Option<String> {
    let mut json: serde_json::Value = serde_json::from_str(text).ok()?;
    json.sort_all_objects();
    Some(json.to_string())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn state(instances: Value) -> Snapshot {
        let resource = json!({ "mode": "managed", "type": "t", "name": "n", "instances": instances });
        Snapshot::parse(json!({ "version": 4, "serial": 1, "resources": [resource] }).to_string().into())
            .unwrap()
    }

    fn changes_after(edit: impl FnOnce(&mut Value)) -> Vec<String> {
        let flat = json!({
            "id": "a", "size": "2", "public": "false", "etag": "old", "policy": "{\"b\": 1, \"a\": 2}",
            "tags.%": "1", "tags.Team": "core", "rule.#": "1", "rule.4711.port": "80",
        });
        let mut refreshed = json!({
            "id": "a", "size": 2, "public": null, "etag": "new", "policy": "{\"a\":2,\"b\":1}",
            "tags": { "Team": "core" }, "rule": [{ "port": 80, "added_default": "yes" }],
        });
        edit(&mut refreshed);
        let names = ["size", "public", "policy", "tags", "rule"].map(str::to_owned);
        let arguments = Arguments([("t".to_owned(), names.into())].into());
        changes(
            &state(json!([{ "attributes_flat": flat }])),
            &state(json!([{ "attributes": refreshed }])),
            &arguments,
        )
    }

    #[test]
    fn a_refresh_is_no_change() {
        assert_eq!(changes_after(|_| {}), [""; 0]);
    }

    #[test]
    fn an_update_in_place_is_a_change() {
        assert_eq!(changes_after(|it| it["size"] = 3.into()), ["`size` of `t.n` has changed"]);
        assert_eq!(changes_after(|it| it["public"] = true.into()), ["`public` of `t.n` has changed"]);
        assert_eq!(changes_after(|it| it["tags"]["New"] = "x".into()), ["`tags` of `t.n` has changed"]);
        assert_eq!(changes_after(|it| it["rule"] = json!([])), ["`rule` of `t.n` has changed"]);
    }

    #[test]
    fn a_replacement_is_a_change() {
        let expected = ["`t.n` has a new or newly tainted object", "`t.n` has lost an object"];
        assert_eq!(changes_after(|it| it["id"] = "b".into()), expected);
    }
}
