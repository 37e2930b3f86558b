mod inherited_aliases;
mod provider_aliases;
mod provider_hoisting;
mod provider_maps;
mod provider_overrides;
mod provider_references;
mod proxy_providers;
mod regional_module;
mod regions;
mod relocation;
mod required_providers;
mod required_version;
mod settings;

const PROVIDERS: &[&dyn Transform] = &[
    &provider_overrides::ProviderOverrides,
    &provider_references::ProviderReferences,
    &inherited_aliases::InheritedAliases,
    &provider_hoisting::ProviderHoisting,
    &regional_module::RegionalModule,
    &regions::Regions,
    &provider_aliases::ProviderAliases,
    &required_version::RequiredVersion,
    &required_providers::RequiredProviders,
    &proxy_providers::ProxyProviders,
];
