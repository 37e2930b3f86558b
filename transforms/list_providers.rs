mod provider_references;
mod proxy_providers;
mod required_providers;
mod required_version;
mod settings;

const PROVIDERS: &[&dyn Transform] = &[
    &provider_references::ProviderReferences,
    &required_version::RequiredVersion,
    &required_providers::RequiredProviders,
    &proxy_providers::ProxyProviders,
];
