//! The provider blocks that the roots gain.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::Candidate;
use super::slots::wishes;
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

/// Instances of one candidate that come out the same, and so share a block.
struct Twins<'r, 'a> {
    candidate: usize,
    call: Item<'a>,
    instances: Vec<&'r Instance<'a>>,
}

/// The blocks, in the order of their calls.
pub(super) fn name<'r, 'a>(cx: &Context<'a>, candidates: &'r [Candidate<'a>]) -> Vec<RootBlock<'r, 'a>> {
    let mut given: BTreeMap<(ModuleId, &str), BTreeSet<String>> = BTreeMap::new();
    let mut copies = Vec::new();
    for ((roots, provider), all) in twins(cx, candidates) {
        let mut taken = BTreeSet::new();
        for root in &roots {
            taken.extend(cx.module(*root).wiring().aliases(provider).map(Alias::plain));
            taken.extend(given.get(&(*root, provider)).into_iter().flatten().cloned());
        }
        let wishes: Vec<_> = all.iter().map(|twins| wishes_of(twins, &all, candidates)).collect();
        for (twins, alias) in all.iter().zip(Alias::distinct(&wishes, &mut taken)) {
            for root in &roots {
                given.entry((*root, provider)).or_default().insert(alias.clone());
            }
            // `regions` goes by the variable in an alias, and `provider-aliases` drops what it leaves.
            let first = twins.instances[0];
            let alias =
                first.region_variables.iter().fold(alias, |alias, name| format!("{alias}-${{var.{name}}}"));
            let mut draft = first.draft.clone();
            draft.set_alias(candidates[twins.candidate].block, &spell::quoted(&alias));
            copies.push(RootBlock {
                candidate: twins.candidate,
                name: ProviderName::aliased(provider, &alias),
                text: draft.text(),
                call: twins.call,
                routes: twins.instances.iter().map(|instance| &instance.route).collect(),
            });
        }
    }
    copies.sort_by_key(|copy| (copy.call.node.document().id, copy.call.node.span(), copy.candidate));
    copies
}

/// Grouped by provider and by the roots that hold the call, which are several if its file is linked.
fn twins<'r, 'a>(
    cx: &Context<'a>,
    candidates: &'r [Candidate<'a>],
) -> BTreeMap<(Vec<ModuleId>, &'a str), Vec<Twins<'r, 'a>>> {
    let mut groups: BTreeMap<_, Vec<Twins<'r, 'a>>> = BTreeMap::new();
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
                group.push(Twins { candidate: number, call, instances: Vec::new() });
            }
            group[at].instances.push(instance);
        }
    }
    groups
}

/// An alias tells its value only if that is fixed: other variable files give other regions.
fn wishes_of(twins: &Twins<'_, '_>, all: &[Twins<'_, '_>], candidates: &[Candidate<'_>]) -> Vec<String> {
    let (first, name) = (twins.instances[0], &candidates[twins.candidate].title);
    if let Some(constant) = &first.constant {
        return wishes(&ProviderName::aliased(name.provider, constant), &first.route);
    }
    let is_alone = all.iter().filter(|other| other.candidate == twins.candidate).count() == 1;
    let mut wishes = wishes(name, &first.route);
    if !is_alone && name.alias.is_some() {
        wishes.remove(0);
    }
    wishes
}
