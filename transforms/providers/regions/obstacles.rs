//! What keeps a root from being split by region, and what the split leaves single.

use rustc_hash::FxHashSet;

use super::{Refusal, Split};
use crate::analysis::{Declaration, Referent};
use crate::rewrite::{Findings, Fix};
use crate::syntax::Node;
use crate::transforms::providers::proxy_providers::is_replaced;

pub(super) fn check<'a>(split: &Split<'_, 'a>) -> Result<(), Refusal<'a>> {
    let Split { cx, root, regional, .. } = split;
    let variable = &root.variables[regional.variable];
    for declaration in regional.providers.values().chain(regional.calls.values()).chain([variable]) {
        let (at, document) = (declaration.block.key(), declaration.block.node.document());
        if document.is_json || document.is_override() || !declaration.overrides.is_empty() {
            return Err((
                at,
                "this must change for each region, so it cannot be in JSON or have an override".into(),
            ));
        }
        if !document.writable || cx.modules_of(at).any(|owner| !matches!(cx.regional(owner), Ok(Some(_)))) {
            return Err((at, "this file is shared with a module that is not split by region".into()));
        }
    }
    for (name, call) in &regional.calls {
        let at = call.block.key();
        if call.get("count").or(call.get("for_each")).is_some() {
            return Err((at, "this call has `count` or `for_each` already".into()));
        }
        let new_names = cx.options.regions.iter().map(|region| super::call_name(name, region));
        if let Some(taken) = new_names.into_iter().find(|new| root.calls.contains_key(&**new)) {
            return Err((
                at,
                format!("a region's call would be named `{taken}`, as another is; rename that one"),
            ));
        }
        if split.uses_for_each && feeds_itself(split, name) {
            let message = "this call's inputs or providers depend on its own outputs, which is a cycle under \
                           `for_each`; `--target terraform` writes a form that allows it, and OpenTofu runs that too";
            return Err((at, message.into()));
        }
        for module in root.callee(call).into_iter().flat_map(|id| cx.modules_below(cx.module(id))) {
            let mut blocks = module.wiring().blocks.iter();
            if let Some((_, own)) = blocks.find(|(name, block)| !is_replaced(cx, module, name, block)) {
                let message = format!(
                    "this provider cannot move to the root, and with it the call `{name}` cannot take `count`"
                );
                return Err((own.block.key(), message));
            }
        }
    }
    Ok(())
}

impl<'a> Split<'_, 'a> {
    /// All that a call or a resource reads, with what a call's regional providers read.
    fn inputs(&self, target: Referent<'a>) -> Vec<Referent<'a>> {
        let mut nodes: Vec<Node<'a>> =
            self.declaration(target).into_iter().flat_map(|it| it.blocks()).map(|it| it.node).collect();
        if let Referent::Call(call) = target {
            let providers = self
                .root
                .wiring()
                .passes(call)
                .iter()
                .filter_map(|it| self.regional.providers.get(&it.outer));
            nodes.extend(providers.map(|provider| provider.block.node));
        }
        self.root.targets_read(nodes).into_iter().filter(|read| self.declaration(*read).is_some()).collect()
    }

    fn declaration(&self, target: Referent<'a>) -> Option<&Declaration<'a>> {
        match target {
            Referent::Call(name) => self.root.calls.get(name),
            Referent::Resource(address) => self.root.resources.get(&address),
            _ => None,
        }
    }
}

/// Whether the call depends on itself, taken as a whole.
pub(super) fn feeds_itself<'a>(split: &Split<'_, 'a>, call: &'a str) -> bool {
    let (mut pending, mut seen) = (vec![Referent::Call(call)], FxHashSet::default());
    while let Some(target) = pending.pop() {
        pending.extend(split.inputs(target).into_iter().filter(|read| seen.insert(*read)));
    }
    seen.contains(&Referent::Call(call))
}

/// Warns of the providers that lose their settings when their region is switched off.
pub(super) fn report_gated(split: &Split<'_, '_>, findings: &mut Findings) {
    let is_regional =
        |target: &Referent<'_>| matches!(target, Referent::Call(it) if split.regional.calls.contains_key(it));
    for block in split.regional.providers.values().map(|provider| provider.block) {
        if split.root.targets_read([block.node]).iter().any(is_regional) {
            let message = "this provider reads a regional call, and gets null while its region is not enabled; \
                           destroy what it manages in a region before you switch that region off";
            findings.review(block.key(), Fix::none(), message);
        }
    }
}

/// Warns of what every region reads, though it is made from the present region alone.
pub(super) fn report_single(split: &Split<'_, '_>, findings: &mut Findings) {
    let is_regional =
        |target: &Referent<'_>| matches!(target, Referent::Call(it) if split.regional.calls.contains_key(it));
    let inputs = split.regional.calls.keys().flat_map(|call| split.inputs(Referent::Call(call)));
    for single in inputs.filter(|target| !is_regional(target)).filter_map(|target| split.declaration(target))
    {
        if split.varies(single.block.node) {
            let message = format!(
                "this depends on `var.{}` but uses no regional provider, so it exists once, and each extra region \
                 gets the present region's values from it",
                split.regional.variable
            );
            findings.review(single.block.key(), Fix::none(), message);
        }
    }
}
