//! The resource instances of a state, in a form that is the same for both formats.

use std::collections::BTreeMap;

use serde_json::Value;

use super::snapshot::Snapshot;

#[derive(PartialEq)]
pub(super) struct Instance {
    /// The address of the resource. In version 3, it includes the index.
    pub(super) address: String,
    pub(super) is_data: bool,
    pub(super) type_name: String,
    pub(super) provider: String,
    pub(super) is_tainted_or_deposed: bool,
    /// Each value as text, under a path with dots, as 0.11 stores it. The lengths of collections are left out.
    pub(super) attributes: BTreeMap<String, String>,
}

/// The instances, in order of address.
pub(super) fn of(snapshot: &Snapshot) -> Vec<Instance> {
    let json = snapshot.json();
    let mut instances: Vec<Instance> = elements(&json["modules"]).flat_map(in_version3_module).collect();
    instances.extend(elements(&json["resources"]).flat_map(in_version4_resource));
    instances.sort_by(|left, right| left.address.cmp(&right.address));
    instances
}

fn in_version3_module(module: &Value) -> Vec<Instance> {
    let prefix: String =
        elements(&module["path"]).skip(1).map(|name| format!("module.{}.", text(name))).collect();
    let mut instances = Vec::new();
    for (key, resource) in module["resources"].as_object().into_iter().flatten() {
        let instance = |object: &Value, is_deposed: bool| Instance {
            address: format!("{prefix}{key}"),
            is_data: key.starts_with("data."),
            type_name: text(&resource["type"]),
            provider: text(&resource["provider"]),
            is_tainted_or_deposed: is_deposed || object["tainted"] == true,
            attributes: flattened(&object["attributes"]),
        };
        instances.push(instance(&resource["primary"], false));
        instances.extend(elements(&resource["deposed"]).map(|object| instance(object, true)));
    }
    instances
}

fn in_version4_resource(resource: &Value) -> Vec<Instance> {
    let names = ["module", "type", "name"].into_iter().filter_map(|part| resource[part].as_str());
    let address = names.collect::<Vec<_>>().join(".");
    let instance = |object: &Value| Instance {
        address: address.clone(),
        is_data: resource["mode"] == "data",
        type_name: text(&resource["type"]),
        provider: text(&resource["provider"]),
        is_tainted_or_deposed: object["status"] == "tainted" || !object["deposed"].is_null(),
        // A state from 0.11 keeps its flat attributes until the first refresh.
        attributes: flattened(object.get("attributes_flat").unwrap_or(&object["attributes"])),
    };
    elements(&resource["instances"]).map(instance).collect()
}

fn flattened(attributes: &Value) -> BTreeMap<String, String> {
    let mut flat = BTreeMap::new();
    for (name, value) in attributes.as_object().into_iter().flatten() {
        // A state wraps an attribute whose type the schema leaves open.
        let is_wrapped = value.as_object().is_some_and(|it| it.len() == 2) && value["type"].is_array();
        flatten(name.clone(), value.get("value").filter(|_| is_wrapped).unwrap_or(value), &mut flat);
    }
    flat.retain(|path, _| !path.ends_with(".#") && !path.ends_with(".%"));
    flat
}

fn flatten(path: String, value: &Value, flat: &mut BTreeMap<String, String>) {
    match value {
        Value::Null => {}
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| flatten(format!("{path}.{index}"), item, flat));
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| flatten(format!("{path}.{name}"), field, flat));
        }
        scalar => drop(flat.insert(path, text(scalar))),
    }
}

/// `path` without the index or hash of each element of a list or set.
pub(super) fn without_indexes(path: &str) -> String {
    path.split('.').filter(|step| step.parse::<i64>().is_err()).collect::<Vec<_>>().join(".")
}

fn elements(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(scalar: &Value) -> String {
    scalar.as_str().map_or_else(|| scalar.to_string(), str::to_owned)
}
