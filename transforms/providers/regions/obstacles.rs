//! The reasons to refuse `--regions` for a root, and the warnings about a root that is split.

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
        let at = declaration.block.key();
        let document = declaration.block.node.document();
        if document.is_json || document.is_override() || !declaration.overrides.is_empty() {
            return Err((
                at,
                "`--regions` must rewrite this block, but it is in JSON or has an override; define it \
                 in one ordinary .tf file"
                    .into(),
            ));
        }
        if !document.writable || cx.modules_of(at).any(|owner| !matches!(cx.regional(owner), Ok(Some(_)))) {
            return Err((
                at,
                "`--regions` must rewrite this file, but it is shared with a module that is not split \
                by region; give this root its own copy"
                    .into(),
            ));
        }
    }
    for (name, call) in &regional.calls {
        let at = call.block.key();
        if call.get("count").or(call.get("for_each")).is_some() {
            return Err((
                at,
                "`--regions` cannot repeat a module call that already has `count` or `for_each`".into(),
            ));
        }
        let new_names = cx.options.regions.iter().map(|region| super::call_name(name, region));
        if let Some(taken) = new_names.into_iter().find(|new| root.calls.contains_key(&**new)) {
            return Err((
                at,
                format!(
                    "`--regions` needs the name `{taken}` for a copy of this call; rename the existing \
                    module call `{taken}`"
                ),
            ));
        }
        if split.uses_for_each && feeds_itself(split, name) {
            let message = "this call's inputs or providers depend on its own outputs, which would be a cycle with \
                `for_each`; use `--target terraform`, whose output avoids the cycle and also runs on \
                OpenTofu";
            return Err((at, message.into()));
        }
        for module in root.callee(call).into_iter().flat_map(|id| cx.modules_below(cx.module(id))) {
            let mut blocks = module.wiring().blocks.iter();
            if let Some((_, own)) = blocks.find(|(name, block)| !is_replaced(cx, module, name, block)) {
                let message = format!(
                    "this provider cannot move to the root automatically, and the call `{name}` cannot \
                     use `count` while it is here; move the provider to the root by hand"
                );
                return Err((own.block.key(), message));
            }
        }
    }
    Ok(())
}

impl<'a> Split<'_, 'a> {
    /// The calls and resources that `target` refers to, including through a call's regional providers.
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
    let mut pending = vec![Referent::Call(call)];
    let mut seen = FxHashSet::default();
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
            let message = "this provider is configured from a regional module call, so it gets null while its \
                region is disabled; destroy its resources in a region before you disable that region";
            findings.review(block.key(), Fix::none(), message);
        }
    }
}

/// Warns about the resources and calls that every region uses, but that depend on the current region only.
pub(super) fn report_single(split: &Split<'_, '_>, findings: &mut Findings) {
    let is_regional =
        |target: &Referent<'_>| matches!(target, Referent::Call(it) if split.regional.calls.contains_key(it));
    let inputs = split.regional.calls.keys().flat_map(|call| split.inputs(Referent::Call(call)));
    for single in inputs.filter(|target| !is_regional(target)).filter_map(|target| split.declaration(target))
    {
        if split.varies(single.block.node) {
            let message = format!(
                "this depends on `var.{}` but uses no regional provider, so it is not repeated; check \
                 that extra regions can use the values that it has for the current region",
                split.regional.variable
            );
            findings.review(single.block.key(), Fix::none(), message);
        }
    }
}
