//! Finds the provider of an entry that has no block to take it from. An orphan is destroyed with the
//! provider that the state names; in the wrong region it would be forgotten instead.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Cause;
use super::address::{ProviderAddress, module_address};
use super::instance::{Code, Instance};
use super::model::{Placed, Placement};
use super::wiring::{Slot, block_of, inherited_default, slots, stored};
use crate::analysis::providers::Alias;

type Candidates = BTreeSet<ProviderAddress>;

pub(super) struct Orphans<'p, 'a> {
    placement: &'p Placement<'a>,
    /// What each address of the state has become, as the resources that are not orphans show.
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
            let old = unescaped(stored(placed));
            // The root's default is there even without a block, and only a split by region replaces it.
            let is_default = old.module.is_empty() && old.alias.is_none();
            if let Some(new) = new.as_ref().filter(|_| !is_default || placed.instance.is_repeated()) {
                successors.entry(old).or_default().insert(new.clone());
            }
        }
        Self { placement, successors }
    }

    pub(super) fn provider(&self, placed: &Placed<'_>) -> Result<ProviderAddress, Cause> {
        let mut old = unescaped(stored(placed));
        let is_gone = |path: &[String]| {
            self.placement.instances.get(path).is_some_and(|it| matches!(it.code, Code::Gone))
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
        let slots = slots(owner, &old.name);
        let same = slots.iter().find(|(alias, _)| *alias == old.alias).map(|(_, address)| address);
        if kept.is_valid() && same == Some(&kept) {
            return Ok(kept);
        }
        let mut candidates = match (self.successors.get(old), same) {
            (Some(successors), _) => successors.clone(),
            (None, Some(same)) => [same.clone()].into(),
            (None, None) => self.renamed_in_place(old, &slots),
        };
        if candidates.is_empty() {
            candidates = self.with_its_stem(old, owner, &slots);
            // Only hoisting gives such a name, and nothing is hoisted out of the root.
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

    /// The configurations whose alias in their module the migration can have made of the old one.
    fn renamed_in_place(&self, old: &ProviderAddress, slots: &[Slot]) -> Candidates {
        let Some(alias) = old.alias.as_deref().map(Alias::new) else { return Candidates::new() };
        let (plain, described) = (alias.plain(), alias.described());
        let fits = |name: &str| {
            let number = name.strip_prefix(&described).and_then(|rest| rest.strip_prefix('_'));
            name == plain || name == described || number.is_some_and(|number| number.parse::<u32>().is_ok())
        };
        let fitting = slots
            .iter()
            .filter(|(name, new)| name.as_deref().is_some_and(fits) && !self.is_claimed(old, new));
        fitting.map(|(_, new)| new.clone()).collect()
    }

    /// Hoisting names a configuration after its old alias, and may pass it as the module's default.
    fn with_its_stem(&self, old: &ProviderAddress, owner: &Instance<'a>, slots: &[Slot]) -> Candidates {
        let Some(alias) = old.alias.as_deref().map(Alias::new) else { return Candidates::new() };
        let stem = alias.stem().unwrap_or_default();
        let all = slots.iter().map(|(_, new)| new.clone()).chain([inherited_default(owner, &old.name)]);
        all.filter(|new| {
            new.alias.as_ref().is_some_and(|name| name.starts_with(&stem)) && !self.is_claimed(old, new)
        })
        .collect()
    }
}
