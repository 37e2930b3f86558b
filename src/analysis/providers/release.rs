//! Chooses the provider version constraint for a migrated module.

use super::{Facts, facts};
use crate::analysis::{Context, Module};
use crate::terraform::version::{Constraint, Version};

/// A module's constraint on one provider.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Requirement {
    terms: Vec<String>,
    pub(crate) doubt: Option<Doubt>,
}

/// Why 1.x may install a different provider version from the one that the code ran on.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// 1.x cannot load the version that `from` describes, so the constraint was raised to `first`.
    Raised { from: String, first: Version, crosses_major: bool },
    /// The major version is unknown, so this one was assumed.
    Assumed(u64),
    /// The major version is unknown, and none can be assumed.
    Unbounded,
    /// The constraint has an upper limit, and the first version that 1.x can load is unknown.
    MayNotLoad,
}

impl Requirement {
    /// Combines `constraints`, and raises the result if it allows no version that 1.x can load.
    pub(crate) fn joining<'t>(constraints: impl Iterator<Item = &'t str>, facts: Option<Facts>) -> Self {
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
                let doubt = Some(Doubt::Raised { from, first, crosses_major });
                Self { terms: vec![format!("~> {}.{}", first.0, first.1)], doubt }
            }
            Some(None) if constraint.limit.is_some() => Self { doubt: Some(Doubt::MayNotLoad), ..joined },
            _ => joined,
        }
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
        let facts = facts(provider);
        let first = facts.and_then(|facts| facts.first);
        let below = cx.modules_below(root).into_iter().skip(1).map(|module| {
            let pins = module.provider_versions(provider).filter_map(|item| item.value.literal());
            Self::joining(pins, facts).constraint()
        });
        let allowed = below.fold(self.constraint(), Constraint::and);
        let installed = root.installed_provider(provider);
        let highest = highest_major(&allowed);
        let usual = facts.and_then(|facts| facts.last_major);
        let Some(major) = installed.map(|it| it.0).or(usual).or(highest) else {
            self.doubt = self.doubt.take().or(facts.map(|_| Doubt::Unbounded));
            return;
        };
        let floor = allowed.lowest.max(first.unwrap_or_default()).0;
        let major = major.min(highest.unwrap_or(major)).max(floor);
        if highest_major(&self.constraint()).is_none_or(|own| own > major) {
            let minor = first.or(installed).filter(|it| it.0 == major).map_or(0, |it| it.1);
            let term = if self.terms.is_empty() {
                format!("~> {major}.{minor}")
            } else {
                format!("< {}.0", major + 1)
            };
            self.terms.push(term);
        }
        let is_doubtful = root.folder.guessed || facts.is_some_and(|facts| facts.major_is_doubtful);
        let doubt = match installed.zip(first) {
            Some((installed, first)) if installed < first => {
                let from = format!("the installed version, {installed},");
                Some(Doubt::Raised { from, first, crosses_major: installed.0 < first.0 })
            }
            _ => (installed.is_none() && highest != Some(floor) && is_doubtful)
                .then_some(Doubt::Assumed(major)),
        };
        self.doubt = self.doubt.take().or(doubt);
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
            let joined = Requirement::joining(pins.iter().copied(), facts("aws"));
            (joined.text(), joined.doubt.map(|it| matches!(it, Doubt::Raised { crosses_major: true, .. })))
        };
        assert_eq!(aws(&["~> 2.0", "~>2.0, < 2.50"]), ("~> 2.0, < 2.50".into(), None));
        assert_eq!(aws(&["2.7.0"]), ("2.7.0".into(), None));
        assert_eq!(aws(&["~> 2.6.0"]), ("~> 2.7".into(), Some(false)));
        assert_eq!(aws(&["~> 1.60"]), ("~> 2.7".into(), Some(true)));
    }
}
