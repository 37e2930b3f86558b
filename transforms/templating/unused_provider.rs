//! Removes the template provider from a module that no longer needs it.

use rustc_hash::FxHashSet;

use crate::analysis::{Address, Context, Module, ModuleId};
use crate::rewrite::{Findings, Fix};
use crate::syntax::Item;

/// The provider's resources and data sources in and below `module`. `None` if the module does not name the
/// provider, or if it must keep naming it for a `providers` map.
pub(in crate::transforms) fn uses_below<'a>(
    cx: &Context<'a>,
    module: &Module<'a>,
) -> Option<Vec<(ModuleId, Address<'a>)>> {
    let is_passed = |module: &Module<'a>| {
        let mut entries =
            module.calls.values().filter_map(|call| call.get("providers")).flat_map(Item::items);
        entries.any(|entry| entry.node.text().contains("template"))
    };
    if mentions(module).next().is_none()
        || module.callers.iter().any(|(caller, _)| is_passed(cx.module(*caller)))
    {
        return None;
    }
    let mut pending = vec![module.id];
    let mut seen = FxHashSet::default();
    let mut uses = Vec::new();
    while let Some(module) = pending.pop().map(|id| cx.module(id)) {
        if is_passed(module) {
            return None;
        }
        let own = module.resources.keys().filter(|address| address.provider() == "template");
        uses.extend(own.map(|address| (module.id, *address)));
        pending.extend(module.folder.sources.values().filter(|id| seen.insert(**id)));
    }
    Some(uses)
}

pub(in crate::transforms) fn remove(module: &Module<'_>, findings: &mut Findings) {
    for item in mentions(module) {
        findings.safe(item.key(), Fix::remove(item.node));
    }
}

/// The provider's blocks, and its entries in `required_providers`.
fn mentions<'a>(module: &Module<'a>) -> impl Iterator<Item = Item<'a>> {
    let blocks = module.providers.iter().copied().filter(|block| block.label(0) == "template");
    let entries = module.setting("required_providers").filter_map(|block| block.get("template"));
    blocks.chain(entries.map(with_emptied_blocks))
}

/// The entry, or the outermost block around it that holds nothing else.
fn with_emptied_blocks(entry: Item<'_>) -> Item<'_> {
    let outer = entry.parent().filter(|block| block.items().count() == 1);
    outer.map_or(entry, with_emptied_blocks)
}
