//! Chooses the triggers that carry values to the destroy-time provisioner of a `null_resource`.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::substitute::{Substitute, with_type};
use crate::analysis::lifecycle::provisioner::as_hcl;
use crate::analysis::{Context, Declaration, Reference, Referent};
use crate::syntax::{Kind, Node, StepKind};
use crate::terraform::names;
use crate::text::Precedence;

pub(super) struct Trigger {
    pub(super) key: String,
    pub(super) expression: String,
}

/// Returns the triggers that store `references`, and the substitutes that read those triggers.
pub(super) fn for_references<'a>(
    cx: &Context<'a>,
    resource: &Declaration<'a>,
    references: &[Node<'a>],
) -> (Vec<Trigger>, Vec<Substitute<'a>>) {
    let present = resource.get("triggers").map(|triggers| cx.value(triggers.value));
    let present = present.iter().flat_map(|value| value.maps()).flat_map(|map| map.entries.keys());
    let mut taken: BTreeSet<String> = present.map(|key| key.to_string()).collect();
    let stored: Vec<_> =
        references.iter().map(|reference| (*reference, stored_part(cx, *reference))).collect();
    let parts: FxHashMap<_, _> =
        stored.iter().rev().map(|(reference, (part, _))| (*part, *reference)).collect();
    let mut triggers = Vec::new();
    let mut substitutes = Vec::new();
    let mut keys = FxHashMap::default();
    for (reference, (node, is_text)) in stored {
        if parts[&node] != reference || node.ancestors().skip(1).any(|outer| parts.contains_key(&outer)) {
            continue;
        }
        let expression = if is_text { as_hcl(node) } else { format!("jsonencode({})", as_hcl(node)) };
        let may_fail = node.descendants().any(|part| reads_missing_instance(cx, resource, part, node));
        let expression = if may_fail { format!("try({expression}, null)") } else { expression };
        let key = keys.entry(expression.clone()).or_insert_with(|| {
            let key = names::free(&key_for(reference), |key| taken.contains(key));
            taken.insert(key.clone());
            triggers.push(Trigger { key: key.clone(), expression });
            key
        });
        let path = format!("self.triggers.{key}");
        let text = if is_text { with_type(cx, node, &path) } else { format!("jsondecode({path})") };
        substitutes.push(Substitute::new(node, text, Precedence::Term));
    }
    (triggers, substitutes)
}

/// Whether `part` of the `stored` expression picks an instance of a resource that may have none while `owner`
/// has some. 0.11 failed on that only when it destroyed `owner`, but a trigger is evaluated in every plan.
fn reads_missing_instance<'a>(
    cx: &Context<'a>,
    owner: &Declaration<'a>,
    part: Node<'a>,
    stored: Node<'a>,
) -> bool {
    let Some(reference) = Reference::of(part) else { return false };
    let Some(other) = cx.resource(&reference) else { return false };
    let count = |resource: &Declaration<'a>| resource.get("count").map(|count| count.value.text());
    let around = || part.ancestors().take_while(|outer| Some(*outer) != stored.parent());
    let picks =
        |outer: Node<'_>| matches!(outer.kind(), Kind::Index { .. }) || outer.function() == Some("element");
    let has_index = reference.rest.first().is_some_and(|step| reference.name(step).parse::<usize>().is_ok());
    let is_guarded = around().any(|outer| is_guard(&outer) || outer.function() == Some("concat"));
    count(other) != count(owner)
        && (has_index || around().any(picks))
        && !is_guarded
        && cx.count(other).texts().any(|count| count == "0")
}

fn is_guard(node: &Node<'_>) -> bool {
    matches!(node.kind(), Kind::Conditional(..)) || matches!(node.function(), Some("try" | "can"))
}

/// Chooses the expression around `reference` to store, and says whether it is a string. A trigger must be a
/// string, so anything else is stored as JSON.
fn stored_part<'a>(cx: &Context<'a>, reference: Node<'a>) -> (Node<'a>, bool) {
    let can_move = |node: &Node<'a>| {
        let is_bound_here = |it: Reference<'a>| matches!(it.target, Referent::This | Referent::Bound);
        !matches!(node.kind(), Kind::Item { .. })
            && !node.is_heredoc()
            && (!node.document().is_json || node.is_interpolated())
            && !node.descendants().filter_map(Reference::of).any(is_bound_here)
    };
    let around: Vec<_> =
        std::iter::once(reference).chain(reference.ancestors().skip(1).take_while(can_move)).collect();
    let whole = around.windows(2).take_while(|pair| reads_from(pair[1], pair[0])).count();
    // An index into a list that may be empty must be stored together with the condition that guards it.
    let least = around.iter().rposition(is_guard).filter(|_| whole > 0).unwrap_or(whole);
    let is_text = |node: &&Node<'a>| {
        let in_string =
            node.parent().is_some_and(|it| !it.parts().is_empty() && it.lone_interpolation().is_none());
        in_string || is_scalar(cx, **node) || cx.expected_type(**node).is_some_and(|ty| ty.is_scalar())
    };
    around[least..].iter().find(is_text).map_or((around[least], false), |node| (*node, true))
}

/// Whether `node` is a string, number or bool. A variable without a type counts, because it was a string in
/// 0.11.
fn is_scalar<'a>(cx: &Context<'a>, node: Node<'a>) -> bool {
    let value = cx.value(node);
    let is_untyped = || {
        let Some(Reference { target: Referent::Variable(name), rest: [], .. }) = Reference::of(node) else {
            return false;
        };
        cx.modules_of(node).filter_map(|module| module.variables.get(name)).all(|it| it.get("type").is_none())
    };
    value.lists().next().is_none()
        && value.maps().next().is_none()
        && (value.scalars().next().is_some() || is_untyped())
}

/// Whether `outer` is an index or an attribute of `inner`.
pub(super) fn reads_from(outer: Node<'_>, inner: Node<'_>) -> bool {
    matches!(outer.kind(), Kind::Index { base, .. } | Kind::Traversal { base: Some(base), .. } if base == inner.id())
}

/// The name of a trigger: `region` for `var.region`, and `web_public_ip` for
/// `aws_instance.web[0].public_ip`.
fn key_for(node: Node<'_>) -> String {
    let Some(reference) = Reference::of(node) else { return "value".to_owned() };
    let mut steps = reference.rest.to_vec();
    let mut inner = node;
    while let Some(outer) = inner.parent().filter(|outer| reads_from(*outer, inner)) {
        if let Kind::Traversal { steps: more, .. } = outer.kind() {
            steps.extend(more);
        }
        inner = outer;
    }
    let last = steps.iter().rfind(|step| step.kind == StepKind::Name);
    let words: Vec<_> =
        reference.head.last().into_iter().chain(last).map(|step| reference.name(step)).collect();
    words.join("_")
}
