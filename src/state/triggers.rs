//! Finds the triggers that destroy-time provisioners now read, and that the state does not hold yet.
//! Without them the plan is clean, since their changes are ignored, and the destroy fails.

use std::collections::BTreeSet;

use super::Cause;
use super::evaluate::{Evaluator, Scope};
use super::model::Placed;
use crate::analysis::Declaration;
use crate::syntax::{Item, Kind, Node};

/// The triggers to add to each object of an entry, or the reason why one cannot be evaluated.
pub(super) fn missing<'a>(
    placed: &Placed<'a>,
    evaluator: &Evaluator<'_, 'a>,
) -> Result<Vec<Vec<(String, String)>>, Cause> {
    let Some((instance, resource)) =
        placed.block.as_ref().filter(|_| placed.resource.type_name == "null_resource")
    else {
        return Ok(Vec::new());
    };
    let Some(triggers) = resource.get("triggers") else { return Ok(Vec::new()) };
    let keys: Vec<&str> =
        read_at_destroy(resource).into_iter().filter(|key| is_ignored(resource, key)).collect();
    let mut all = Vec::new();
    for object in &placed.entry.objects {
        let scope = Scope::of_object(instance, resource, object.key.clone());
        let mut added = Vec::new();
        for key in keys.iter().filter(|key| object.attributes.is_some() && !object.has_trigger(key)) {
            match evaluator.member_text(triggers.value, key, &scope) {
                Ok(text) => added.extend(text.map(|text| ((*key).to_owned(), text))),
                // No provisioner runs for an object that is tainted or deposed.
                Err(_) if object.tainted || object.deposed => {}
                Err(unknown) => {
                    return Err(Cause::UnknownTrigger {
                        key: (*key).to_owned(),
                        reason: unknown.to_string(),
                    });
                }
            }
        }
        all.push(added);
    }
    Ok(if all.iter().all(Vec::is_empty) { Vec::new() } else { all })
}

/// The keys of `self.triggers` that are read when the resource is destroyed.
fn read_at_destroy<'a>(resource: &Declaration<'a>) -> BTreeSet<&'a str> {
    let is_destroy = |it: &Item<'_>| it.get("when").is_some_and(|when| keyword(when.value) == "destroy");
    let mut blocks: Vec<_> =
        resource.blocks().flat_map(|it| it.all("provisioner")).filter(is_destroy).collect();
    if !blocks.is_empty() {
        blocks.extend(resource.get("connection"));
    }
    let nodes = blocks.into_iter().flat_map(|block| block.value.descendants());
    nodes.filter_map(|node| key_of(node, &["self", "triggers"])).collect()
}

/// Whether `ignore_changes` covers the trigger. If not, a missing trigger is an edit that the user has not
/// applied yet.
fn is_ignored(resource: &Declaration<'_>, key: &str) -> bool {
    let lists =
        resource.blocks().flat_map(|it| it.all("lifecycle")).filter_map(|it| it.get("ignore_changes"));
    let mut entries = lists.flat_map(|list| list.value.elements_or_self());
    entries.any(|entry| {
        let spellings = [format!("triggers.{key}"), format!("triggers[\"{key}\"]")];
        matches!(keyword(entry), "all" | "triggers")
            || spellings.iter().any(|spelling| spelling == keyword(entry))
            || key_of(entry, &["triggers"]) == Some(key)
    })
}

/// In a JSON file, keywords and references are written in quotes.
fn keyword(node: Node<'_>) -> &str {
    node.literal().unwrap_or(node.text())
}

/// The key that `node` reads from the map at `path`, with a dot, an index or `lookup`.
fn key_of<'a>(node: Node<'a>, path: &[&'a str]) -> Option<&'a str> {
    let steps =
        |node: Node<'a>| Some(node.as_reference()?.iter().map(|it| node.source(it.span)).collect::<Vec<_>>());
    let (map, key) = match node.kind() {
        Kind::Index { base, key } => (node.at(base), node.at(key)),
        Kind::Call { .. } => node.call_to("lookup").and_then(|it| Some((*it.first()?, *it.get(1)?)))?,
        _ => return steps(node)?.strip_prefix(path)?.first().copied(),
    };
    key.literal().filter(|_| steps(map).is_some_and(|steps| steps == path))
}
