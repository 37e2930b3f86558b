//! Chooses the provider version constraint for a migrated module.

use super::{KnownProvider, facts};
use crate::analysis::{Context, Module};
use crate::terraform::version::{Constraint, Version};

/// A module's constraint on one provider.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Requirement {
    terms: Vec<String>,
    pub(crate) risk: Option<VersionRisk>,
}

/// Why 1.x may install a different provider version from the one that the code ran on.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum VersionRisk {
    /// 1.x cannot load the version that `from` describes, so the constraint was raised to `first`.
    Raised { from: String, first: Version, crosses_major: bool },
    /// The major version is unknown, so this one was assumed.
    Assumed(u64),
    /// The major version is unknown, and none can be assumed.
    Unbounded,
    /// The version is pinned or installed, and the first version that 1.x can load is unknown.
    MayNotLoad,
}

impl Requirement {
    /// Combines `constraints`, and raises the result if it allows no version that 1.x can load.
    pub(crate) fn joining<'t>(
        constraints: impl Iterator<Item = &'t str>,
        facts: Option<KnownProvider>,
    ) -> Self {
        let mut joined = Self::default();
        for term in constraints.flat_map(|text| text.split(',')).map(str::trim).filter(|it| !it.is_empty()) {
            if joined.terms.iter().all(|known| known.replace(' ', "") != term.replace(' ', "")) {
                joined.terms.push(term.to_owned());
            }
        }
        let constraint = joined.constraint();
        match facts.map(|facts| facts.first) {
            Some(Some(first)) if !constraint.allows_from(first) && constraint.lowest < first => {
                let crosses_major = highest_major(&constraint).is_some_and(|major| major < first.0);
                let from = format!("\"{}\"", joined.text());
                let risk = Some(VersionRisk::Raised { from, first, crosses_major });
                Self { terms: vec![format!("~> {}.{}", first.0, first.1)], risk }
            }
            Some(None) if constraint.limit.is_some() => {
                Self { risk: Some(VersionRisk::MayNotLoad), ..joined }
            }
            _ => joined,
        }
    }

    /// Requires today's major version from `first` on. Only a root gets an upper limit.
    pub(crate) fn latest(first: Version, is_root: bool) -> Self {
        let operator = if is_root { "~>" } else { ">=" };
        Self { terms: vec![format!("{operator} {}.{}", first.0, first.1)], risk: None }
    }

    /// The constraint as Terraform writes it. Empty if any version is allowed.
    pub(crate) fn text(&self) -> String {
        self.terms.join(", ")
    }

    pub(crate) fn constraint(&self) -> Constraint {
        Constraint::parse(&self.text()).unwrap_or_default()
    }

    /// Adds an upper limit, so that `root` does not upgrade to a major version that it never ran on.
    pub(crate) fn hold<'a>(&mut self, cx: &Context<'a>, root: &Module<'a>, provider: &str) {
        let facts = facts(provider, cx.options.target);
        let first = facts.and_then(|facts| facts.first);
        let below = cx.modules_below(root).into_iter().skip(1).map(|module| {
            let pins = module.provider_versions(provider).filter_map(|item| item.value.literal());
            Self::joining(pins, facts).constraint()
        });
        let allowed = below.fold(self.constraint(), Constraint::and);
        let installed = root.installed_provider(provider);
        let highest = highest_major(&allowed);
        let usual = facts.and_then(|facts| facts.last_major);
        let Some(ran_on) = installed.map(|it| it.0).or(usual).or(highest) else {
            self.risk = self.risk.take().or(facts.map(|_| VersionRisk::Unbounded));
            return;
        };
        let floor = allowed.lowest.max(first.unwrap_or_default());
        let major = ran_on.min(highest.unwrap_or(ran_on)).max(floor.0);
        // Before 1.0, any minor version can break compatibility.
        let last_minor =
            installed.filter(|it| it.0 == 0).map(|it| it.1).or(facts.and_then(|it| it.last_minor));
        let limit = match last_minor.filter(|_| major == 0) {
            Some(minor) => Version(0, minor.max(floor.1) + 1, 0),
            None => Version(major + 1, 0, 0),
        };
        if self.constraint().limit.is_none_or(|own| own > limit) {
            let minor = first.or(installed).filter(|it| it.0 == major).map_or(0, |it| it.1);
            self.limit_to(Version(major, minor, 0), limit);
        }
        let is_doubtful = root.folder.guessed || facts.is_some_and(|facts| facts.major_is_doubtful);
        let risk = match (installed, first) {
            (Some(installed), Some(first)) if installed < first => {
                let from = format!("the installed version, {installed},");
                Some(VersionRisk::Raised { from, first, crosses_major: installed.0 < first.0 })
            }
            (Some(_), None) => facts.map(|_| VersionRisk::MayNotLoad),
            (None, Some(first)) if ran_on < first.0 && allowed.lowest.0 < first.0 => {
                let from = format!("the usual version for 0.11, {ran_on}.x,");
                Some(VersionRisk::Raised { from, first, crosses_major: true })
            }
            (None, _) if highest != Some(floor.0) && is_doubtful => Some(VersionRisk::Assumed(major)),
            _ => None,
        };
        self.risk = self.risk.take().or(risk);
    }

    /// Excludes `limit` and later versions. `lowest` is where the constraint starts, if it has no terms yet.
    fn limit_to(&mut self, lowest: Version, limit: Version) {
        let Version(major, minor, _) = lowest;
        let below_limit = format!("< {}.{}", limit.0, limit.1);
        if !self.terms.is_empty() {
            self.terms.push(below_limit);
        } else if limit.0 > major {
            self.terms.push(format!("~> {major}.{minor}"));
        } else if limit.1 == minor + 1 {
            self.terms.push(format!("~> {lowest}"));
        } else {
            self.terms.extend([format!(">= {major}.{minor}"), below_limit]);
        }
    }
}

fn highest_major(constraint: &Constraint) -> Option<u64> {
    constraint
        .limit
        .map(|limit| if (limit.1, limit.2) == (0, 0) { limit.0.saturating_sub(1) } else { limit.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pin_that_1_x_cannot_load_is_raised() {
        let aws = |pins: &[&str]| {
            let joined = Requirement::joining(pins.iter().copied(), facts("aws", crate::Target::Terraform));
            (
                joined.text(),
                joined.risk.map(|it| matches!(it, VersionRisk::Raised { crosses_major: true, .. })),
            )
        };
        assert_eq!(aws(&["~> 2.0", "~>2.0, < 2.50"]), ("~> 2.0, < 2.50".into(), None));
        assert_eq!(aws(&["2.7.0"]), ("2.7.0".into(), None));
        assert_eq!(aws(&["~> 2.6.0"]), ("~> 2.7".into(), Some(false)));
        assert_eq!(aws(&["~> 1.60"]), ("~> 2.7".into(), Some(true)));
    }
}
