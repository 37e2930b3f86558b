//! Rewrites references to a regional call so that they use the call for the account's current region.

use std::collections::BTreeMap;

use super::{Split, call_name, obstacles};
use crate::analysis::providers::Alias;
use crate::analysis::values::Mark;
use crate::analysis::{Declaration, Reference, Referent};
use crate::rewrite::Fix;
use crate::rewrite::placement::is_own;
use crate::syntax::{Item, StepKind};
use crate::text::spell;
use crate::transforms::providers::relocation::{UnreadLocals, holds, is_dependency};

/// Returns the fix, and the definitions of the locals that the new references use.
pub(super) fn redirect(split: &Split<'_, '_>) -> (Fix, Vec<String>) {
    let variable = split.regional.variable;
    let blocks = Vec::from_iter(split.blocks());
    let is_regional = |node| blocks.iter().any(|block| holds(*block, node));
    let unread = UnreadLocals::among(split.root, inlined_locals(split), is_regional);
    let mut fixes = vec![unread.remove(|local| Fix::remove(local.node))];
    let mut locals = BTreeMap::new();
    for (&call, declaration) in &split.regional.calls {
        let by_output =
            !split.uses_for_each && (obstacles::feeds_itself(split, call) || has_secret(split, declaration));
        let nodes = split.root.references_to(Referent::Call(call)).iter().copied();
        let outside = nodes.filter(|node| !is_regional(*node) && !unread.holds(*node));
        for Reference { node, head, rest, .. } in outside.filter_map(Reference::of) {
            let head = head[0].span.through(head[1].span);
            fixes.push(match (is_dependency(node), split.uses_for_each) {
                (true, true) => Fix::none(),
                (true, false) => {
                    let calls =
                        split.cx.options.regions.iter().map(|it| format!("module.{}", call_name(call, it)));
                    Fix::text(node, node.span(), calls.collect::<Vec<_>>().join(", "))
                }
                (false, true) => Fix::text(node, head, format!("module.{call}[var.{variable}]")),
                (false, false) => {
                    let step = rest.first().filter(|step| by_output && step.kind == StepKind::Name);
                    let output = step.map(|step| node.source(step.span));
                    let name = local_for(split, &mut locals, (call, output, by_output));
                    let span = step.map_or(head, |step| head.through(step.span));
                    Fix::text(node, span, format!("local.{name}[var.{variable}]"))
                }
            });
        }
    }
    let locals = locals.into_iter().map(|(key, name)| local(split, &name, key));
    (fixes.into_iter().collect(), locals.collect())
}

/// The locals that differ by region, and are therefore inlined into each region's blocks.
fn inlined_locals<'a>(split: &Split<'_, 'a>) -> Vec<Item<'a>> {
    let read = split.root.targets_read(split.blocks().map(|block| block.node)).into_iter();
    let locals =
        read.filter_map(|it| if let Referent::Local(name) = it { split.root.locals.get(name) } else { None });
    locals
        .copied()
        .filter(|local| split.varies(local.value) && is_own(split.cx, local.node.document()))
        .collect()
}

/// Identifies a new local: its call, its output if it holds only one, and whether it must avoid `one()`.
type Key<'a> = (&'a str, Option<&'a str>, bool);

fn local_for<'a>(split: &Split<'_, 'a>, locals: &mut BTreeMap<Key<'a>, String>, key: Key<'a>) -> String {
    let is_free = |name: &str| {
        !split.root.locals.contains_key(name) && name != split.enabled && locals.values().all(|it| it != name)
    };
    let preferred = key.1.map_or_else(|| key.0.to_owned(), |output| format!("{}_{output}", key.0));
    let name = Alias::numbered(&preferred, is_free);
    locals.entry(key).or_insert(name).clone()
}

fn local(split: &Split<'_, '_>, name: &str, (call, output, by_output): Key<'_>) -> String {
    let step = output.map(spell::attribute).unwrap_or_default();
    let entries = split.cx.options.regions.iter().map(|region| {
        let key = spell::key(region);
        let call = call_name(call, region);
        if by_output {
            let is_enabled = split.is_enabled(&spell::quoted(region));
            format!("{key} = {is_enabled} ? module.{call}[0]{step} : null\n")
        } else {
            format!("{key} = one(module.{call})\n")
        }
    });
    let what = output.map_or_else(|| "outputs".to_owned(), |output| format!("`{output}`"));
    let entries: String = entries.collect();
    format!("# Each region's {what}, or null where the region is not enabled.\n{name} = {{\n{entries}}}")
}

/// Whether any output may be sensitive. `one()` would then make all of the call's outputs sensitive.
fn has_secret<'a>(split: &Split<'_, 'a>, call: &Declaration<'a>) -> bool {
    let Some(callee) = split.root.callee(call).map(|id| split.cx.module(id)) else { return true };
    let is_secret = |value: Item<'a>| {
        let is_whole = |it: Reference<'_>| matches!(it.target, Referent::Resource(_)) && it.rest.is_empty();
        Reference::of(value.value).is_some_and(is_whole)
            || split.cx.value(value.value).deep_marks().contains(&Mark::Sensitive)
    };
    callee.outputs.values().any(|it| it.get("sensitive").is_some() || it.get("value").is_some_and(is_secret))
}
