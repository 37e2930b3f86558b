//! The names under which the modules below the root receive the hoisted providers.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::Candidate;
use crate::analysis::providers::{Alias, ProviderName};
use crate::analysis::{Context, Module, ModuleId};

type Calls<'r, 'a> = &'r [(ModuleId, &'a str)];

/// A module that receives a provider: its id, the candidate's index, and the calls from it down to the
/// candidate's module.
pub(super) type Receiver<'r, 'a> = (ModuleId, usize, Calls<'r, 'a>);

pub(super) fn name<'r, 'a>(
    cx: &Context<'a>,
    candidates: &'r [Candidate<'a>],
) -> BTreeMap<Receiver<'r, 'a>, ProviderName<'a>> {
    let mut groups: BTreeMap<(ModuleId, &str), BTreeSet<(usize, Calls<'r, 'a>)>> = BTreeMap::new();
    for (number, candidate) in candidates.iter().enumerate() {
        for route in candidate.instances.iter().map(|instance| &instance.route) {
            for below in (1..=route.len()).map(|depth| &route[depth..]) {
                let module = below.first().map_or(candidate.module, |call| call.0);
                groups.entry((module, candidate.name.provider)).or_default().insert((number, below));
            }
        }
    }
    let mut names = BTreeMap::new();
    for ((id, provider), receivers) in groups {
        let module = cx.module(id);
        let takes_default = receivers.len() == 1 && is_default_free(cx, module, provider);
        let (kept, renamed): (Vec<_>, Vec<_>) = receivers
            .into_iter()
            .partition(|(number, below)| below.is_empty() && candidates[*number].name.is_valid());
        names.extend(
            kept.into_iter().map(|(number, below)| ((id, number, below), candidates[number].name.clone())),
        );
        let preferred_names: Vec<_> = renamed
            .iter()
            .map(|(number, below)| preferred_names(&candidates[*number].base_name, below))
            .collect();
        let mut taken = module.wiring().aliases(provider).map(|alias| alias.as_str().to_owned()).collect();
        for ((number, below), alias) in renamed.into_iter().zip(Alias::distinct(&preferred_names, &mut taken))
        {
            names.insert(
                (id, number, below),
                ProviderName::aliased(provider, if takes_default { "" } else { &alias }),
            );
        }
    }
    names
}

fn is_default_free<'a>(cx: &Context<'a>, module: &Module<'a>, provider: &'a str) -> bool {
    let default = ProviderName::default_of(provider);
    !module.wiring().blocks.contains_key(&default)
        && cx.passes_to(module, &default).all(|pass| pass.is_none())
        && !cx.uses_default(module, provider)
}

/// The aliases that suit the provider `name` at the end of `calls`, best first.
pub(super) fn preferred_names(name: &ProviderName<'_>, calls: Calls<'_, '_>) -> Vec<String> {
    let calls: Vec<&str> = calls.iter().map(|call| call.1).collect();
    let first = calls.first().copied().unwrap_or_default();
    let all = calls.join("-");
    let Some(alias) = &name.alias else { return vec![first.to_owned(), all] };
    let after = |stem: Option<String>, call: &str| match stem {
        Some(stem) if !call.starts_with(&stem) => format!("{stem}-{call}"),
        _ => call.to_owned(),
    };
    let later = if calls.is_empty() {
        vec![alias.described()]
    } else {
        vec![after(alias.stem(), first), after(alias.stem(), &all)]
    };
    [vec![alias.plain()], later].concat()
}
