//! Follows provider configurations through module calls, by the rules of 1.x.

use super::address::ProviderAddress;
use super::instance::Instance;
use super::model::Placed;
use crate::analysis::providers::{Alias, ProviderName};
use crate::analysis::{Address, Declaration};

/// The configuration that `name` stands for in a module.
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

pub(super) fn configured(placed: &Placed<'_>) -> Option<ProviderAddress> {
    let (instance, resource) = placed.block.as_ref()?;
    let name = match resource.get("provider") {
        Some(argument) => ProviderName::of_reference(argument.value)?,
        None => ProviderName::default_of(Address::of(resource.block)?.provider()),
    };
    resolve(instance, &name)
}

pub(super) fn provider_in_state(placed: &Placed<'_>) -> ProviderAddress {
    ProviderAddress::parse(&placed.entry.provider, placed.old_path, &placed.entry.resource)
}

/// The alias that a module uses for a provider, and the configuration that the alias stands for.
pub(super) type VisibleProvider = (Option<String>, ProviderAddress);

/// The configurations of `provider` that a module has or is passed.
pub(super) fn visible_providers(instance: &Instance<'_>, provider: &str) -> Vec<VisibleProvider> {
    let own = instance.module().into_iter().flat_map(|module| module.wiring().blocks.keys());
    let passed = instance.caller.iter().filter_map(|it| Some(it.instance.module()?.wiring().passes(it.name)));
    let names = own.chain(passed.flatten().map(|pass| &pass.inner)).filter(|name| name.provider == provider);
    let alias = |name: &ProviderName<'_>| name.alias.as_ref().map(|alias| alias.as_str().to_owned());
    names.filter_map(|name| Some((alias(name), resolve(instance, name)?))).collect()
}

/// The default configuration of `provider` in a module.
pub(super) fn inherited_default(instance: &Instance<'_>, provider: &str) -> ProviderAddress {
    let own = visible_providers(instance, provider).into_iter().find(|(alias, _)| alias.is_none());
    match (own, &instance.caller) {
        (Some((_, address)), _) => address,
        (None, Some(caller)) => inherited_default(&caller.instance, provider),
        (None, None) => ProviderAddress { module: instance.calls(), name: provider.to_owned(), alias: None },
    }
}

/// The block of a configuration in `owner`.
pub(super) fn block_of<'a>(owner: &Instance<'a>, address: &ProviderAddress) -> Option<&'a Declaration<'a>> {
    let is_it = |name: &ProviderName<'_>| {
        name.provider == address.name && name.alias.as_ref().map(Alias::as_str) == address.alias.as_deref()
    };
    owner.module()?.wiring().blocks.iter().find(|(name, _)| is_it(name)).map(|(_, block)| block)
}
