//! Which providers `--providers latest` moves in a module, and from which version.

use super::{Context, Module, Versioned};
use crate::Providers;
use crate::schema::upgrades;
use crate::terraform::version::Version;

/// How the provider version that last applied a module compares with a release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Age {
    Older,
    /// The release itself, or a later one.
    Newer,
    /// Some roots that use the module are older, and others are newer.
    Mixed,
    /// The constraints allow both, and there is no lock file.
    Unknown,
}

impl<'a> Context<'a> {
    /// The version to which this run moves `provider` in `module`. `None` if it stays, or is there already.
    pub(crate) fn upgrade_to(&self, module: &Module<'a>, provider: &str) -> Option<Version> {
        let latest = (self.options.providers == Providers::Latest).then(|| upgrades::latest(provider))??;
        let is_behind = self.age(module, provider, Version(latest.0, 0, 0)) != Age::Newer;
        (is_behind && has_usual_source(module, provider)).then_some(latest)
    }

    /// The providers that this run moves in `module` or in a module that it calls.
    pub(crate) fn upgrades_below(&self, module: &Module<'a>) -> Vec<&'a str> {
        let modules = self.modules_below(module);
        let mut providers: Vec<_> =
            modules.iter().flat_map(|it| it.wiring().providers().into_keys()).collect();
        providers.sort_unstable();
        providers.dedup();
        providers.retain(|provider| self.upgrade_to(module, provider).is_some());
        providers
    }

    /// Whether this run moves a root that uses `module` to today's providers.
    pub(crate) fn is_upgraded(&self, module: &Module<'a>) -> bool {
        let moves = |root: &&Module<'a>| root.was_legacy() || !self.upgrades_below(root).is_empty();
        self.options.providers == Providers::Latest && self.uncalled_ancestors(module).iter().any(moves)
    }

    pub(crate) fn age(&self, module: &Module<'a>, provider: &str, release: Version) -> Age {
        // No release that a rule names runs on Terraform 0.11.
        if module.was_legacy() && !module.folder.guessed {
            return Age::Older;
        }
        let releases = self.releases(module, Versioned::Provider(provider));
        match (releases.are_some_before(release), releases.are_some_from(release)) {
            (true, true) => Age::Mixed,
            _ if releases.are_all_from(release) => Age::Newer,
            _ if !releases.include_from(release) || module.was_legacy() => Age::Older,
            _ => Age::Unknown,
        }
    }

    /// Whether the constraints in and below `root` allow only today's major version of `provider`.
    pub(crate) fn requires_latest(&self, root: &Module<'a>, provider: &str) -> bool {
        upgrades::latest(provider).is_some_and(|latest| {
            let is_required =
                |module: &&Module<'a>| module.provider_constraint(provider).lowest.0 >= latest.0;
            has_usual_source(root, provider) && self.modules_below(root).iter().any(is_required)
        })
    }
}

/// Another publisher's provider may have the same name.
fn has_usual_source(module: &Module<'_>, provider: &str) -> bool {
    let entries = module.setting("required_providers").filter_map(|block| block.get(provider));
    let mut sources = entries.filter_map(|entry| entry.text_of("source"));
    sources.all(|source| {
        source.rsplit('/').nth(1).is_none_or(|publisher| publisher.eq_ignore_ascii_case("hashicorp"))
    })
}
