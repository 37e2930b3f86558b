//! Provider blocks and aliases, and how modules receive them.

pub(super) mod dotted_providers;
pub(super) mod inherited_aliases;
pub(super) mod provider_aliases;
pub(super) mod provider_hoisting;
mod provider_maps;
pub(super) mod provider_overrides;
pub(super) mod provider_references;
pub(super) mod proxy_providers;
pub(super) mod regional_module;
pub(super) mod regions;
mod relocation;
pub(super) mod reserved_provider_arguments;
