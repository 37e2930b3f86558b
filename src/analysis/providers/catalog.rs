//! What is known of each provider, from `data/providers.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::Target;
use crate::terraform::version::Version;

#[derive(Clone, Copy, Debug)]
pub(crate) struct KnownProvider {
    /// The provider's registry address, such as `hashicorp/aws`.
    pub(crate) source: &'static str,
    /// Whether 1.x needs an explicit `source` to install the provider.
    pub(crate) needs_source: bool,
    /// The first version that 1.x can install and load.
    pub(crate) first: Option<Version>,
    /// Whether `first` is the start of OpenTofu's registry, and Terraform could run earlier versions.
    pub(crate) first_is_for_opentofu: bool,
    /// The last major version that 0.11 code commonly ran on.
    pub(crate) last_major: Option<u64>,
    /// For a provider at 0.x, the last minor version that 0.11 code ran on, if a later one is incompatible.
    pub(crate) last_minor: Option<u64>,
    /// Whether 0.11 code also ran on major versions other than `last_major` that 1.x can load.
    pub(crate) major_is_doubtful: bool,
}

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("../../../data/providers.txt").lines().filter(|line| !line.starts_with('#'))
}

/// The facts in `row` as they hold for `target`. `None` if its registry lacks the provider.
fn read(row: &'static str, target: Target) -> Option<(&'static str, KnownProvider)> {
    let [name, source, first, last, opentofu] = row.split_whitespace().collect::<Vec<_>>().try_into().ok()?;
    let opentofu = if target == Target::OpenTofu { opentofu } else { "-" };
    let mut last_numbers = last.trim_end_matches('?').split('.').map(|number| number.parse().ok());
    let facts = KnownProvider {
        source: source.trim_end_matches('*'),
        needs_source: !source.starts_with("hashicorp/") && !source.ends_with('*'),
        first: Version::parse(opentofu).or(Version::parse(first)),
        first_is_for_opentofu: opentofu != "-",
        last_major: last_numbers.next().flatten(),
        last_minor: last_numbers.next().flatten(),
        major_is_doubtful: last.ends_with('?'),
    };
    (opentofu != "none").then_some((name, facts))
}

/// The facts about the provider that 0.11 knew as `name`, if `target` can install it.
pub(crate) fn facts(name: &str, target: Target) -> Option<KnownProvider> {
    static ROWS: LazyLock<FxHashMap<&str, &str>> =
        LazyLock::new(|| rows().filter_map(|row| Some((row.split_once(' ')?.0, row))).collect());
    Some(read(ROWS.get(name)?, target)?.1)
}

/// The `source` to write for the provider `name`. An unknown provider gets the address that 1.x implies.
pub(crate) fn source(name: &str) -> String {
    match facts(name, Target::Terraform) {
        Some(facts) => facts.source.to_owned(),
        None if name == "terraform" => "terraform.io/builtin/terraform".to_owned(),
        None => format!("hashicorp/{name}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_whole_and_in_order() {
        let all: Vec<_> = rows().map(|row| read(row, Target::Terraform).expect(row)).collect();
        assert!(all.is_sorted_by(|left, right| left.0 < right.0));
        for (name, facts) in all {
            assert_eq!(facts.source.split_once('/').unwrap().1, name);
            assert!(facts.first.is_none_or(|first| Some(first.0) <= facts.last_major), "{name}");
            assert!(facts.last_minor.is_none() || facts.last_major == Some(0), "{name}");
            let on_opentofu = super::facts(name, Target::OpenTofu);
            assert!(
                on_opentofu.is_none_or(|it| it.first_is_for_opentofu == (it.first > facts.first)),
                "{name}"
            );
        }
    }

    #[test]
    fn an_unknown_provider_has_the_implied_address() {
        assert_eq!(source("github"), "integrations/github");
        assert_eq!(source("inhouse"), "hashicorp/inhouse");
    }
}
