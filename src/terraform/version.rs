//! Version constraints, as Terraform reads them. Its `~>` is not semver's `~`.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version(pub(crate) u64, pub(crate) u64, pub(crate) u64);

impl Version {
    /// The first version of Terraform with today's language, and with states that 0.11 cannot read.
    pub(crate) const FIRST_MODERN: Self = Self(0, 12, 0);

    /// Reads `1`, `1.2`, `v1.2.3` or `1.2.3-beta`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        Some(Self::parse_with_length(text)?.0)
    }

    fn parse_with_length(text: &str) -> Option<(Self, usize)> {
        let release = text.trim().trim_start_matches('v').split(['-', '+']).next()?;
        let numbers: Vec<u32> =
            release.split('.').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let number = |index: usize| numbers.get(index).copied().map_or(0, u64::from);
        Some((Self(number(0), number(1), number(2)), numbers.len()))
    }

    fn next(self) -> Self {
        Self(self.0, self.1, self.2 + 1)
    }
}

impl std::fmt::Display for Version {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}.{}.{}", self.0, self.1, self.2)
    }
}

/// The releases that a constraint allows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Constraint {
    pub(crate) lowest: Version,
    /// The first release that is too new.
    pub(crate) limit: Option<Version>,
    excluded: Vec<Version>,
}

impl Constraint {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut whole = Self::default();
        for term in text.split(',').map(str::trim).filter(|term| !term.is_empty()) {
            let (operator, version) = term.split_at(term.find(|next| !"<>=!~".contains(next))?);
            let (version, length) = Version::parse_with_length(version)?;
            let (lowest, limit) = match operator {
                "" | "=" => (version, Some(version.next())),
                ">=" => (version, None),
                ">" => (version.next(), None),
                "<" => (Version::default(), Some(version)),
                "<=" => (Version::default(), Some(version.next())),
                "~>" if length >= 3 => (version, Some(Version(version.0, version.1 + 1, 0))),
                "~>" => (version, Some(Version(version.0 + 1, 0, 0))),
                "!=" => {
                    whole.excluded.push(version);
                    continue;
                }
                _ => return None,
            };
            whole = whole.and(Self { lowest, limit, excluded: Vec::new() });
        }
        Some(whole)
    }

    /// The releases that both constraints allow.
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.excluded.extend(other.excluded);
        Self {
            lowest: self.lowest.max(other.lowest),
            limit: self.limit.into_iter().chain(other.limit).min(),
            ..self
        }
    }

    pub(crate) fn allows(&self, version: Version) -> bool {
        self.lowest <= version
            && self.limit.is_none_or(|limit| version < limit)
            && !self.excluded.contains(&version)
    }

    /// Whether the constraint allows `first` or any later release.
    pub(crate) fn allows_from(&self, first: Version) -> bool {
        let mut lowest = self.lowest.max(first);
        while self.excluded.contains(&lowest) {
            lowest = lowest.next();
        }
        self.limit.is_none_or(|limit| lowest < limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pessimistic_constraint_frees_only_its_last_number() {
        let allows = |text, version| Constraint::parse(text).unwrap().allows_from(version);
        assert!(allows("~> 0.11", Version(0, 12, 0)));
        assert!(!allows("~> 0.11", Version(1, 0, 0)));
        assert!(!allows("~> 0.11.7", Version(0, 12, 0)));
        assert!(!allows(">= 0.10.3, < 0.12", Version(0, 12, 0)));
        assert!(!allows("<= 0.12.0, != 0.12.0", Version(0, 12, 0)));
        assert!(allows(">0.11.0", Version(1, 0, 0)));
        assert_eq!(Constraint::parse("latest"), None);
    }
}
