//! Rewrites each reference to a data source so that it uses the local that replaces it.

use super::{Attributes, Converted};
use crate::analysis::{Context, Declaration, Reference};
use crate::rewrite::Fix;
use crate::syntax::{Kind, Node, Step, StepKind};

const READS_MORE: &str = "it is used other than through an attribute that the local can give";

pub(in crate::transforms) fn redirect<'a>(
    cx: &Context<'a>,
    data: &Declaration<'a>,
    local: &str,
    attributes: &Attributes,
) -> Converted<Fix> {
    let readers = cx.resource_readers(data.block);
    let local = format!("local.{local}");
    if readers.iter().any(|it| !it.node.document().writable || cx.modules_of(it.node).count() > 1) {
        return Err("it is used in a file that several modules share, or that is not being migrated");
    }
    let is_repeated = data.get("count").or(data.get("for_each")).is_some();
    readers
        .iter()
        .map(|reader| redirect_one(reader, &local, is_repeated, attributes).ok_or(READS_MORE))
        .collect()
}

fn redirect_one(
    reader: &Reference<'_>,
    local: &str,
    is_repeated: bool,
    attributes: &Attributes,
) -> Option<Fix> {
    let node = reader.node;
    let renamed = Fix::text(node, reader.head_span(), local);
    let is_splat = |step: &Step| matches!(step.kind, StepKind::Splat | StepKind::FullSplat);
    let is_text = |node: Node<'_>, step: &Step| attributes.value.contains(&node.source(step.span));
    match reader.rest {
        [attribute] if !is_repeated => attributes.read(node, attribute, Fix::replace(node, local)),
        [splat, text] if is_splat(splat) && is_text(node, text) => {
            Some(Fix::replace(node, if is_repeated { local.to_owned() } else { format!("[{local}]") }))
        }
        [value, _, ..] if !is_repeated && is_text(node, value) => {
            Some(Fix::text(node, reader.head_span().through(value.span), local))
        }
        [index, attribute] if is_repeated && index.kind == StepKind::Digits => {
            attributes.read(node, attribute, Fix::replace(node, format!("{local}[{}]", reader.name(index))))
        }
        [] if node.enclosing_item()?.name() == "depends_on" => Some(renamed),
        [] if is_repeated => {
            let picked = node.parent().filter(|parent| parent.children().first() == Some(&node))?;
            if matches!(picked.function(), Some("length" | "keys")) {
                return Some(renamed);
            }
            let whole = picked.parent()?;
            let Kind::Traversal { steps, .. } = whole.kind() else { return None };
            let shortened = renamed.and(Fix::hoist(whole, picked));
            match (picked.kind(), picked.function(), steps) {
                (Kind::Index { .. }, _, [attribute]) | (_, Some("element"), [attribute]) => {
                    attributes.read(whole, attribute, shortened)
                }
                (_, Some("values"), [splat, text]) if is_splat(splat) && is_text(whole, text) => {
                    Some(shortened)
                }
                _ => None,
            }
        }
        _ => None,
    }
}

impl Attributes {
    /// Rewrites an attribute of one instance, given the fix `to_value` that turns `whole` into the local's value.
    fn read(&self, whole: Node<'_>, attribute: &Step, to_value: Fix) -> Option<Fix> {
        let name = whole.source(attribute.span);
        if self.hash == Some(name) {
            return Some(to_value.and(Fix::call(whole, "sha256")));
        }
        self.value.contains(&name).then_some(to_value)
    }
}
