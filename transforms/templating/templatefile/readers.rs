//! Rewrites each reference to a data source so that it uses the local that replaces it.

use super::Converted;
use crate::analysis::{Context, Declaration, Reference};
use crate::rewrite::Fix;
use crate::syntax::{Kind, Node, Step, StepKind};
use crate::text::Span;

const READS_MORE: &str = "it is used other than through its `rendered` or `id` attribute";

pub(super) fn redirect<'a>(cx: &Context<'a>, data: &Declaration<'a>, local: &str) -> Converted<Fix> {
    let readers = cx.resource_readers(data.block);
    let local = format!("local.{local}");
    if readers.iter().any(|it| !it.node.document().writable || cx.modules_of(it.node).count() > 1) {
        return Err("it is used in a file that several modules share, or that is not being migrated");
    }
    let is_repeated = data.get("count").or(data.get("for_each")).is_some();
    readers.iter().map(|reader| redirect_one(reader, &local, is_repeated).ok_or(READS_MORE)).collect()
}

/// The span of the part of a reference that names its target, without attributes or indexes.
pub(super) fn head(reference: &Reference<'_>) -> Span {
    reference.head.iter().fold(Span::at(reference.node.span().start()), |head, step| head.through(step.span))
}

fn redirect_one(reader: &Reference<'_>, local: &str, is_repeated: bool) -> Option<Fix> {
    let node = reader.node;
    let renamed = Fix::text(node, head(reader), local);
    let is_splat = |step: &Step| matches!(step.kind, StepKind::Splat | StepKind::FullSplat);
    let is_text = |node: Node<'_>, step: &Step| node.source(step.span) == "rendered";
    match reader.rest {
        [attribute] if !is_repeated => instance(node, attribute, Fix::replace(node, local)),
        [splat, text] if is_splat(splat) && is_text(node, text) => {
            Some(Fix::replace(node, if is_repeated { local.to_owned() } else { format!("[{local}]") }))
        }
        [index, attribute] if is_repeated && index.kind == StepKind::Digits => {
            instance(node, attribute, Fix::replace(node, format!("{local}[{}]", reader.name(index))))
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
                    instance(whole, attribute, shortened)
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

/// Rewrites an attribute of one instance, given the fix `to_text` that turns `whole` into the rendered
/// text. The provider's `id` is the SHA-256 of that text.
fn instance(whole: Node<'_>, attribute: &Step, to_text: Fix) -> Option<Fix> {
    match whole.source(attribute.span) {
        "rendered" => Some(to_text),
        "id" => Some(to_text.and(Fix::call(whole, "sha256"))),
        _ => None,
    }
}
