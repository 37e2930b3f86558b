//! Makes the entries for resources that were settings of another, such as a bucket's versioning.

use serde_json::{Value, json};

use super::attributes::is_empty;
use crate::analysis::{Address, Declaration, Module, Reference, Referent};
use crate::schema::Mode;
use crate::schema::upgrades::{self, Change, Split, Subject};
use crate::state::file::Fields;
use crate::syntax::Item;

/// The resources in `module` that were split from `parent`, each with its name and its rule.
pub(super) fn split_from<'a>(
    module: &Module<'a>,
    parent: &Declaration<'a>,
) -> Vec<(&'a str, &'static Split)> {
    let Some(address) = Address::of(parent.block) else { return Vec::new() };
    let repetition = |resource: &Declaration<'a>| {
        ["count", "for_each"].map(|name| resource.get(name).map(|item| item.value.text()))
    };
    let mut found: Vec<(&str, &Split)> = Vec::new();
    for rule in upgrades::rules_for(Subject::Type(address.mode, address.type_name)) {
        let Change::Split(split) = &rule.change else { continue };
        if found.iter().any(|(_, other)| other.type_name == split.type_name) {
            continue;
        }
        let is_linked = |resource: &Declaration<'a>| {
            split.link.iter().all(|(argument, _)| {
                let mut references = resource.get(argument).into_iter().flat_map(|it| it.value.descendants());
                references.any(|node| {
                    Reference::of(node).is_some_and(|it| it.target == Referent::Resource(address))
                })
            })
        };
        let mut candidates = module.of_type(Mode::Managed, split.type_name);
        let own = candidates.find(|(_, it)| is_linked(it) && repetition(it) == repetition(parent));
        found.extend(own.map(|(address, _)| (address.name, split)));
    }
    found
}

/// The instance of the new resource. `None` if the stored `parent` does not have the setting, so that the user
/// means to create it.
pub(super) fn instance(split: &Split, parent: &Fields) -> Option<Value> {
    let stored = parent.get("attributes")?.as_object()?;
    if split.moves.iter().all(|(setting, _)| stored.get(*setting).is_none_or(is_empty)) {
        return None;
    }
    let attribute = |item: &Item<'_>| {
        let value = match item.value.literal() {
            Some(template) => filled_in(template, stored).into(),
            None => serde_json::from_str(item.value.text()).unwrap_or_default(),
        };
        (item.name().to_owned(), value)
    };
    let attributes: Fields = split.state.iter().map(attribute).collect();
    let mut instance = json!({ "schema_version": split.schema_version, "attributes": attributes });
    if let Some(key) = parent.get("index_key") {
        instance["index_key"] = key.clone();
    }
    Some(instance)
}

/// `template` with each `{NAME}` replaced by that attribute. `None` if one is not stored.
fn filled_in(template: &str, stored: &Fields) -> Option<String> {
    let mut parts = template.split('{');
    let start = parts.next()?.to_owned();
    parts.try_fold(start, |text, part| {
        let (name, rest) = part.split_once('}')?;
        Some(text + stored.get(name)?.as_str()? + rest)
    })
}
