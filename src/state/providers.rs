//! Finds the provider configuration that each entry must name. A resource that is in the configuration
//! takes it from there. An orphan is destroyed with the one that the state names, so that must be right.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::address::{ProviderAddress, either, module_address};
use super::instance::{Code, Instance};
use super::placement::{Placed, Placement};
use crate::analysis::Address;
use crate::analysis::providers::{Alias, ProviderName};

/// The configuration that `name` stands for in a module, by the rules of 1.x.
fn resolve<'a>(instance: &Instance<'a>, name: &ProviderName<'a>) -> Option<ProviderAddress> {
    let block = instance.module().and_then(|module| module.wiring().blocks.get(name));
    let here = || ProviderAddress {
        module: instance.calls(),
        name: name.provider.to_owned(),
        alias: name.alias.as_ref().map(|alias| alias.as_str().to_owned()),
    };
    let Some(caller) = &instance.caller else {
        return (instance.path.is_empty() && (block.is_some() || name.alias.is_none())).then(here);
    };
    match (caller.instance.module()?.wiring().pass(caller.name, name), block) {
        (Some(pass), _) if block.is_none_or(|block| block.is_proxy()) => {
            resolve(&caller.instance, &pass.outer)
        }
        (_, Some(_)) => Some(here()),
        _ => name.alias.is_none().then(|| resolve(&caller.instance, name)).flatten(),
    }
}

fn configured(placed: &Placed<'_>) -> Option<ProviderAddress> {
    let (instance, resource) = placed.block.as_ref()?;
    let name = match resource.get("provider") {
        Some(argument) => ProviderName::of_reference(argument.value)?,
        None => ProviderName::default_of(Address::of(resource.block)?.provider()),
    };
    resolve(instance, &name)
}

pub(super) fn stored(placed: &Placed<'_>) -> ProviderAddress {
    ProviderAddress::parse(&placed.entry.provider, placed.old_path, &placed.entry.resource)
}

/// The provider of each entry, or why it cannot be told.
pub(super) fn assign(placement: &Placement<'_>) -> Vec<Result<ProviderAddress, String>> {
    let known: Vec<_> = placement.entries.iter().map(configured).collect();
    let mut successors: FxHashMap<ProviderAddress, BTreeSet<ProviderAddress>> = FxHashMap::default();
    for (placed, new) in placement.entries.iter().zip(&known) {
        if let Some(new) = new {
            successors.entry(normal(stored(placed))).or_default().insert(new.clone());
        }
    }
    let (orphans, mut answers) = (Orphans { placement, successors }, FxHashMap::default());
    let assign = |(placed, known): (&Placed<'_>, Option<ProviderAddress>)| match known {
        Some(invalid) if !invalid.is_valid() => Err(format!(
            "uses {invalid}, which 1.x rejects. Give it a valid alias in the configuration first"
        )),
        Some(known) => Ok(known),
        None => (answers.entry(stored(placed))).or_insert_with(|| orphans.provider(placed)).clone(),
    };
    placement.entries.iter().zip(known).map(assign).collect()
}

/// A state may hold an alias with its `${` escaped or not.
fn normal(address: ProviderAddress) -> ProviderAddress {
    ProviderAddress {
        alias: address.alias.as_deref().map(|it| Alias::new(it).as_str().to_owned()),
        ..address
    }
}

struct Orphans<'p, 'a> {
    placement: &'p Placement<'a>,
    /// What each address of the state has become, as the resources that are not orphans show.
    successors: FxHashMap<ProviderAddress, BTreeSet<ProviderAddress>>,
}

impl<'a> Orphans<'_, 'a> {
    fn provider(&self, placed: &Placed<'_>) -> Result<ProviderAddress, String> {
        let old = normal(stored(placed));
        let owner = self.placement.instances.get(&old.module);
        let kept =
            ProviderAddress { module: owner.map_or(old.module.clone(), |it| it.calls()), ..old.clone() };
        let Some(owner) = owner else { return if kept.is_valid() { Ok(kept) } else { Err(no_match(&old)) } };
        let slots = slots(owner, &old.name);
        let same = slots.iter().find(|(alias, _)| *alias == old.alias).map(|(_, address)| address);
        if kept.is_valid() && same == Some(&kept) {
            return Ok(kept);
        }
        let candidates: BTreeSet<ProviderAddress> = match (self.successors.get(&old), same) {
            (Some(successors), _) => successors.clone(),
            (None, Some(same)) => [same.clone()].into(),
            (None, None) => self.by_name(&old, owner, &slots),
        };
        match (candidates.first(), owner.code) {
            (Some(only), _) if candidates.len() == 1 && only.is_valid() => Ok(only.clone()),
            (Some(_), _) => Err(format!(
                "is not in the configuration, and its {old} could now be {}. \
                 Put its block back with the right provider, or destroy it with 0.11 first",
                either(candidates)
            )),
            (None, Code::Unread) if kept.is_valid() => Ok(kept),
            (None, Code::Unread) => Err(format!(
                "uses {old}, which is configured in a module that tflift cannot read. \
                 Point {} at a release for 1.x, and run `terraform get` with 1.x first",
                module_address(&owner.path)
            )),
            // Any default can be left unconfigured, and before 0.11 the state did not say where one was.
            (None, _) if old.alias.is_none() => Ok(inherited_default(owner, &old.name)),
            (None, _) => Err(no_match(&old)),
        }
    }

    /// The configurations that the migration can have made of `old`, by their names in its module.
    fn by_name(
        &self,
        old: &ProviderAddress,
        owner: &Instance<'a>,
        slots: &[Slot],
    ) -> BTreeSet<ProviderAddress> {
        let Some(alias) = old.alias.as_deref().map(Alias::new) else { return BTreeSet::new() };
        let is_claimed = |address: &ProviderAddress| {
            self.successors.iter().any(|(other, new)| other.module == old.module && new.contains(address))
        };
        let named = |base: String| -> BTreeSet<_> {
            let fits = |name: &str| {
                let number = name.strip_prefix(&base).and_then(|rest| rest.strip_prefix('_'));
                name == base || number.is_some_and(|number| number.parse::<u32>().is_ok())
            };
            let fitting = slots
                .iter()
                .filter(|(name, address)| name.as_deref().is_some_and(fits) && !is_claimed(address));
            fitting.map(|(_, address)| address.clone()).collect()
        };
        // The described name is given only where the plain one will not do.
        let found = Some(named(alias.described()))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| named(alias.plain()));
        if !found.is_empty() {
            return found;
        }
        // Hoisting passes a module's only configuration as its default, and names it after the old alias.
        let stem = alias.stem().unwrap_or_default();
        let is_hoisted = |(_, address): &&Slot| {
            address.alias.as_ref().is_some_and(|name| name.starts_with(&stem)) && !is_claimed(address)
        };
        let default = (None, inherited_default(owner, &old.name));
        slots.iter().chain([&default]).filter(is_hoisted).map(|(_, address)| address.clone()).collect()
    }
}

/// An alias within a module, and the configuration that it stands for.
type Slot = (Option<String>, ProviderAddress);

/// The configurations of `provider` that a module has or is passed.
fn slots(instance: &Instance<'_>, provider: &str) -> Vec<Slot> {
    let own = instance.module().into_iter().flat_map(|module| module.wiring().blocks.keys());
    let passed = instance.caller.iter().filter_map(|it| Some(it.instance.module()?.wiring().passes(it.name)));
    let names = own.chain(passed.flatten().map(|pass| &pass.inner)).filter(|name| name.provider == provider);
    let alias = |name: &ProviderName<'_>| name.alias.as_ref().map(|alias| alias.as_str().to_owned());
    names.filter_map(|name| Some((alias(name), resolve(instance, name)?))).collect()
}

/// The default configuration of `provider` in a module.
fn inherited_default(instance: &Instance<'_>, provider: &str) -> ProviderAddress {
    let own = slots(instance, provider).into_iter().find(|(alias, _)| alias.is_none());
    match (own, &instance.caller) {
        (Some((_, address)), _) => address,
        (None, Some(caller)) => inherited_default(&caller.instance, provider),
        (None, None) => ProviderAddress { module: instance.calls(), name: provider.to_owned(), alias: None },
    }
}

fn no_match(old: &ProviderAddress) -> String {
    format!(
        "is not in the configuration, and neither is its {old}. \
         Put its block back with the right provider, or destroy it with 0.11 first"
    )
}
