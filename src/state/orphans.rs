//! Finds the provider of an orphan: a resource in the state that has no block any more. Terraform destroys it
//! with the provider that the state names. With the wrong region, Terraform would not find it and would only
//! forget it.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Cause;
use super::address::{ProviderAddress, module_address};
use super::instance::{Code, Instance};
use super::model::{Placed, Placement};
use super::wiring::{VisibleProvider, block_of, inherited_default, provider_in_state, visible_providers};
use crate::analysis::providers::Alias;

type Candidates = BTreeSet<ProviderAddress>;

pub(super) struct Orphans<'p, 'a> {
    placement: &'p Placement<'a>,
    /// The new addresses of each provider in the state, learned from the resources that still have a block.
    successors: FxHashMap<ProviderAddress, Candidates>,
}

/// A state may hold an alias with its `${` escaped or not.
fn unescaped(address: ProviderAddress) -> ProviderAddress {
    ProviderAddress {
        alias: address.alias.as_deref().map(|it| Alias::new(it).as_str().to_owned()),
        ..address
    }
}

impl<'p, 'a> Orphans<'p, 'a> {
    /// `configured` has the provider of each entry that has a block.
    pub(super) fn new(placement: &'p Placement<'a>, configured: &[Option<ProviderAddress>]) -> Self {
        let mut successors: FxHashMap<_, Candidates> = FxHashMap::default();
        for (placed, new) in placement.entries.iter().zip(configured) {
            let old = unescaped(provider_in_state(placed));
            // The root's default provider exists even without a block, and only `--regions` replaces it.
            let is_default = old.module.is_empty() && old.alias.is_none();
            if let Some(new) = new.as_ref().filter(|_| !is_default || placed.instance.is_repeated()) {
                successors.entry(old).or_default().insert(new.clone());
            }
        }
        Self { placement, successors }
    }

    pub(super) fn provider(&self, placed: &Placed<'_>) -> Result<ProviderAddress, Cause> {
        let mut old = unescaped(provider_in_state(placed));
        let is_gone = |path: &[String]| {
            self.placement.instances.get(path).is_some_and(|it| matches!(it.code, Code::Removed))
        };
        // Before 0.11 the state did not say in which module a configuration was.
        while !placed.entry.provider.contains("provider.") && is_gone(&old.module) {
            old.module.pop();
        }
        let found = self.successor(&old)?;
        let block = self.placement.instances.get(&found.module).and_then(|owner| block_of(owner, &found));
        let repeats = block.is_some_and(|block| block.get("for_each").is_some());
        if repeats && !matches!(placed.instance.code, Code::Unread) {
            return Err(Cause::OrphanWithRepeatedProvider { provider: found.to_string() });
        }
        Ok(found)
    }

    fn successor(&self, old: &ProviderAddress) -> Result<ProviderAddress, Cause> {
        let no_match = || Cause::OrphanWithoutProvider { provider: old.to_string() };
        let ambiguous = |candidates: Candidates| Cause::OrphanWithAmbiguousProvider {
            provider: old.to_string(),
            candidates: candidates.iter().map(ToString::to_string).collect(),
        };
        let owner = self.placement.instances.get(&old.module).ok_or_else(no_match)?;
        let kept = ProviderAddress { module: owner.calls(), ..old.clone() };
        let visible_providers = visible_providers(owner, &old.name);
        let same =
            visible_providers.iter().find(|(alias, _)| *alias == old.alias).map(|(_, address)| address);
        if kept.is_valid() && same == Some(&kept) {
            return Ok(kept);
        }
        let mut candidates = match (self.successors.get(old), same) {
            (Some(successors), _) => successors.clone(),
            (None, Some(same)) => [same.clone()].into(),
            (None, None) => self.renamed_in_place(old, &visible_providers),
        };
        if candidates.is_empty() {
            candidates = self.hoisted(old, owner, &visible_providers);
            // Only a provider moved up from a child module gets such a name, so a match for a root provider
            // is not safe.
            if old.module.is_empty() && !candidates.is_empty() {
                return Err(ambiguous(candidates));
            }
        }
        match (candidates.first(), owner.code) {
            (Some(only), _) if candidates.len() == 1 && only.is_valid() => Ok(only.clone()),
            (Some(_), _) => Err(ambiguous(candidates)),
            (None, Code::Unread) if kept.is_valid() => Ok(kept),
            (None, Code::Unread) => Err(Cause::ProviderInUnreadModule {
                provider: old.to_string(),
                module: module_address(&owner.path),
            }),
            (None, Code::Read(_)) if old.alias.is_none() => Ok(inherited_default(owner, &old.name)),
            (None, _) => Err(no_match()),
        }
    }

    /// Whether another configuration of the same module has become `new`.
    fn is_claimed(&self, old: &ProviderAddress, new: &ProviderAddress) -> bool {
        self.successors.iter().any(|(other, became)| other.module == old.module && became.contains(new))
    }

    /// The configurations in the same module whose alias may be the renamed form of the old alias.
    fn renamed_in_place(&self, old: &ProviderAddress, visible_providers: &[VisibleProvider]) -> Candidates {
        let Some(alias) = old.alias.as_deref().map(Alias::new) else { return Candidates::new() };
        let plain = alias.plain();
        let described = alias.described();
        let fits = |name: &str| {
            let number = name.strip_prefix(&described).and_then(|rest| rest.strip_prefix('_'));
            name == plain || name == described || number.is_some_and(|number| number.parse::<u32>().is_ok())
        };
        let fitting = visible_providers
            .iter()
            .filter(|(name, new)| name.as_deref().is_some_and(fits) && !self.is_claimed(old, new));
        fitting.map(|(_, new)| new.clone()).collect()
    }

    /// The configurations that may be `old` after it was moved to a calling module. Their aliases start like
    /// the old alias.
    fn hoisted(
        &self,
        old: &ProviderAddress,
        owner: &Instance<'a>,
        visible_providers: &[VisibleProvider],
    ) -> Candidates {
        let Some(alias) = old.alias.as_deref().map(Alias::new) else { return Candidates::new() };
        let stem = alias.stem().unwrap_or_default();
        let all =
            visible_providers.iter().map(|(_, new)| new.clone()).chain([inherited_default(owner, &old.name)]);
        all.filter(|new| {
            new.alias.as_ref().is_some_and(|name| name.starts_with(&stem)) && !self.is_claimed(old, new)
        })
        .collect()
    }
}
