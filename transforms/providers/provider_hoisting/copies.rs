//! Builds and names the provider blocks that are added to the roots.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::Candidate;
use super::child_names::preferred_names;
use super::substitution::Instance;
use crate::analysis::providers::{Alias, ProviderName, Route};
use crate::analysis::{Context, ModuleId};
use crate::syntax::Item;
use crate::text::spell;

pub(super) struct RootBlock<'r, 'a> {
    pub(super) candidate: usize,
    pub(super) name: ProviderName<'a>,
    pub(super) text: String,
    /// The first call in the root that needs it.
    pub(super) call: Item<'a>,
    pub(super) routes: Vec<&'r Route<'a>>,
}

/// The instances of one candidate that have the same settings, and so share a block in the root.
struct SharedBlock<'r, 'a> {
    candidate: usize,
    call: Item<'a>,
    instances: Vec<&'r Instance<'a>>,
}

/// The blocks, in the order of their calls.
pub(super) fn name<'r, 'a>(cx: &Context<'a>, candidates: &'r [Candidate<'a>]) -> Vec<RootBlock<'r, 'a>> {
    let mut given: BTreeMap<(ModuleId, &str), BTreeSet<String>> = BTreeMap::new();
    let mut copies = Vec::new();
    for ((roots, provider), all) in shared_blocks(cx, candidates) {
        let mut taken = BTreeSet::new();
        for root in &roots {
            taken.extend(cx.module(*root).wiring().aliases(provider).map(Alias::plain));
            taken.extend(given.get(&(*root, provider)).into_iter().flatten().cloned());
        }
        let preferred_names: Vec<_> =
            all.iter().map(|shared| preferred_names_of(shared, &all, candidates)).collect();
        for (shared, alias) in all.iter().zip(Alias::distinct(&preferred_names, &mut taken)) {
            for root in &roots {
                given.entry((*root, provider)).or_default().insert(alias.clone());
            }
            // Keep the region variable in the alias, where `regions` looks for it. If it is still there
            // afterwards, `provider-aliases` removes it.
            let first = shared.instances[0];
            let alias =
                first.region_variables.iter().fold(alias, |alias, name| format!("{alias}-${{var.{name}}}"));
            let mut draft = first.draft.clone();
            draft.set_alias(candidates[shared.candidate].block, &spell::quoted(&alias));
            copies.push(RootBlock {
                candidate: shared.candidate,
                name: ProviderName::aliased(provider, &alias),
                text: draft.text(),
                call: shared.call,
                routes: shared.instances.iter().map(|instance| &instance.route).collect(),
            });
        }
    }
    copies.sort_by_key(|copy| (copy.call.node.document().id, copy.call.node.span(), copy.candidate));
    copies
}

/// Groups the blocks by provider and by the roots that hold the call. A symlinked file has several roots.
fn shared_blocks<'r, 'a>(
    cx: &Context<'a>,
    candidates: &'r [Candidate<'a>],
) -> BTreeMap<(Vec<ModuleId>, &'a str), Vec<SharedBlock<'r, 'a>>> {
    let mut groups: BTreeMap<_, Vec<SharedBlock<'r, 'a>>> = BTreeMap::new();
    for (number, candidate) in candidates.iter().enumerate() {
        let mut known = BTreeMap::new();
        let call_of =
            |instance: &Instance<'a>| cx.module(instance.route[0].0).calls[instance.route[0].1].block;
        let mut instances: Vec<_> = candidate.instances.iter().map(|it| (call_of(it), it)).collect();
        instances.sort_by_key(|(call, _)| (call.node.document().id, call.node.span()));
        for (call, instance) in instances {
            let roots: Vec<ModuleId> = cx.modules_of(call.node).map(|root| root.id).collect();
            let group = groups.entry((roots.clone(), candidate.name.provider)).or_default();
            let at = *known.entry((roots, instance.draft.text(), &instance.meaning)).or_insert(group.len());
            if at == group.len() {
                group.push(SharedBlock { candidate: number, call, instances: Vec::new() });
            }
            group[at].instances.push(instance);
        }
    }
    groups
}

/// The aliases to try, best first. An alias includes a value only if that is constant, because other
/// variable files may set other regions.
fn preferred_names_of(
    shared: &SharedBlock<'_, '_>,
    all: &[SharedBlock<'_, '_>],
    candidates: &[Candidate<'_>],
) -> Vec<String> {
    let first = shared.instances[0];
    let name = &candidates[shared.candidate].base_name;
    if let Some(constant) = &first.constant {
        return preferred_names(&ProviderName::aliased(name.provider, constant), &first.route);
    }
    let is_alone = all.iter().filter(|other| other.candidate == shared.candidate).count() == 1;
    let mut names = preferred_names(name, &first.route);
    if !is_alone && name.alias.is_some() {
        names.remove(0);
    }
    names
}
