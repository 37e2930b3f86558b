//! Finds the provider blocks that should and can move to the root.

use std::collections::BTreeSet;

use super::substitution::{Instance, instance};
use crate::analysis::providers::{Alias, Obstacle, ProviderName};
use crate::analysis::{Context, Declaration, Module, ModuleId};
use crate::rewrite::Findings;
use crate::syntax::Item;

pub(super) struct Candidate<'a> {
    pub(super) module: ModuleId,
    pub(super) name: ProviderName<'a>,
    /// The name that new aliases are based on: `name`, or its long form if the short one is ambiguous.
    pub(super) base_name: ProviderName<'a>,
    pub(super) block: Item<'a>,
    pub(super) instances: Vec<Instance<'a>>,
}

pub(super) fn find<'a>(cx: &Context<'a>, findings: &mut Findings) -> Vec<Candidate<'a>> {
    let mut found = Vec::new();
    for (module, name, block) in own_blocks(cx).filter(|(_, name, _)| name.is_interpolated()) {
        match candidate(cx, module, name, block) {
            Ok(candidate) => found.push(candidate),
            Err(obstacle) => findings.advice(
                block.block.key(),
                format!(
                    "this provider was not moved to the root, so calls to its module cannot use `count` \
                    or `for_each`: {obstacle}"
                ),
            ),
        }
    }
    if !cx.options.regions.is_empty() {
        add_for_regions(cx, &mut found);
    }
    found.sort_by_key(|it| (it.block.node.document().id, it.block.node.span()));
    found
}

/// The blocks of called modules that no caller replaces.
fn own_blocks<'c, 'a>(
    cx: &'c Context<'a>,
) -> impl Iterator<Item = (&'c Module<'a>, &'c ProviderName<'a>, &'c Declaration<'a>)> {
    let called = cx.modules().filter(|module| !module.callers.is_empty());
    let blocks = called.flat_map(|module| module.wiring().blocks.iter().map(move |it| (module, it.0, it.1)));
    blocks.filter(|(module, name, _)| cx.passes_to(module, name).all(|pass| pass.is_none()))
}

fn candidate<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
    name: &ProviderName<'a>,
    declaration: &Declaration<'a>,
) -> Result<Candidate<'a>, Obstacle> {
    let block = declaration.block;
    let document = block.node.document();
    let uses = module.wiring().uses.get(name).into_iter().flatten();
    if document.is_json {
        return Err("it is in JSON".to_owned());
    } else if document.is_override() || !declaration.overrides.is_empty() {
        return Err("an override file changes it".to_owned());
    } else if uses.chain([&block.node]).any(|node| cx.is_linked(*node) || !node.document().writable) {
        return Err("it is used in a file that another module shares".to_owned());
    }
    let routes = cx.routes(module)?.into_iter();
    let instances = routes.map(|route| instance(cx, module, name, block, route)).collect::<Result<_, _>>()?;
    let is_ambiguous = |alias: &&Alias| {
        module.wiring().aliases(name.provider).any(|other| other != *alias && other.plain() == alias.plain())
    };
    let long = name.alias.as_ref().filter(is_ambiguous).map(Alias::described);
    let base_name = long.map_or_else(|| name.clone(), |long| ProviderName::aliased(name.provider, &long));
    Ok(Candidate { module: module.id, name: name.clone(), base_name, block, instances })
}

/// A module called with `count` cannot contain provider blocks, so those with fixed aliases must move too.
fn add_for_regions<'a>(cx: &Context<'a>, found: &mut Vec<Candidate<'a>>) {
    let fixed = own_blocks(cx).filter(|(_, name, _)| !name.is_interpolated());
    let fixed: Vec<_> =
        fixed.filter_map(|(module, name, block)| candidate(cx, module, name, block).ok()).collect();
    let regional_calls = |candidates: &[Candidate<'a>]| -> Vec<(ModuleId, &'a str)> {
        let instances =
            candidates.iter().flat_map(|it| &it.instances).filter(|it| !it.region_variables.is_empty());
        instances.filter_map(|instance| instance.route.first().copied()).collect()
    };
    let mut calls = regional_calls(found);
    let mut has_regional_part = !calls.is_empty();
    for root in cx.modules().filter(|module| module.callers.is_empty()) {
        if let Ok(Some(regional)) = cx.regional(root) {
            has_regional_part = true;
            calls.extend(regional.calls.into_keys().map(|call| (root.id, call)));
        }
    }
    if !has_regional_part {
        calls = regional_calls(&fixed);
        calls.retain(|(root, _)| cx.module(*root).was_legacy());
    }
    let callees =
        calls.iter().filter_map(|(root, call)| cx.module(*root).callee(cx.module(*root).calls.get(call)?));
    let below: BTreeSet<_> = callees.flat_map(|id| cx.modules_below(cx.module(id))).map(|it| it.id).collect();
    found.extend(fixed.into_iter().filter(|candidate| below.contains(&candidate.module)));
}
