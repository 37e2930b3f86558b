//! The source that `state replace-provider` must give each provider, since 0.11 knew only names.

use std::collections::BTreeSet;

use super::address::split_modules;
use super::configuration::ROOT;
use crate::Target;
use crate::analysis::{Context, providers};

/// The old and the new address of each provider in `names`.
pub(super) fn replacements(cx: &Context<'_>, names: BTreeSet<String>) -> Vec<(String, String)> {
    // 1.x finds its built-in provider by name.
    let names = names.into_iter().filter(|name| name != "terraform");
    names.map(|name| (format!("-/{name}"), source_of(cx, &name))).collect()
}

/// The source of the provider `name` with its host, as a state of format 4 has it.
pub(super) fn full_source(cx: &Context<'_>, name: &str, target: Target) -> String {
    match source_of(cx, name) {
        source if source.matches('/').count() == 1 => {
            format!("{}/{}", target.default_host(), source.to_lowercase())
        }
        source => source,
    }
}

/// The source of the provider `name`. One in `required_providers` wins over the built-in list.
fn source_of(cx: &Context<'_>, name: &str) -> String {
    let modules = cx.modules_below(cx.module(ROOT));
    let mut blocks =
        modules.iter().flat_map(|module| module.setting("required_providers").collect::<Vec<_>>());
    let declared = blocks.find_map(|block| block.get(name)?.text_of("source"));
    declared.map_or_else(|| providers::source(name), str::to_owned)
}

/// The name in a provider address of a version 4 state, if that has no source yet.
pub(super) fn legacy_name(address: &str) -> Option<String> {
    let rest = split_modules(address).1.strip_prefix("provider")?;
    let name = match rest.strip_prefix('.') {
        Some(name) => name.split('.').next(),
        None => rest.split_once("/-/")?.1.split('"').next(),
    };
    name.map(str::to_owned)
}
