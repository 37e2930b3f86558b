//! The source that `state replace-provider` must give each provider, since 0.11 knew only names.

use std::collections::BTreeSet;

use super::address::split_modules;
use super::configuration::ROOT;
use crate::analysis::{Context, providers};

/// The old and the new address of each provider in `names`. A source in `required_providers` wins over the
/// built-in list.
pub(super) fn replacements(cx: &Context<'_>, names: BTreeSet<String>) -> Vec<(String, String)> {
    let modules = cx.modules_below(cx.module(ROOT));
    let declared = |name: &str| {
        let mut blocks =
            modules.iter().flat_map(|module| module.setting("required_providers").collect::<Vec<_>>());
        blocks.find_map(|block| block.get(name)?.get("source")?.value.literal())
    };
    let pair = |name: String| {
        (format!("-/{name}"), declared(&name).map_or_else(|| providers::source(&name), str::to_owned))
    };
    // 1.x finds its built-in provider by name.
    names.into_iter().filter(|name| name != "terraform").map(pair).collect()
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
