//! What is known of each provider, from `data/providers.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::terraform::version::Version;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    /// The provider's registry address, such as `hashicorp/aws`.
    pub(crate) source: &'static str,
    /// Whether 1.x needs an explicit `source` to install the provider.
    pub(crate) needs_source: bool,
    /// The first version that 1.x can load.
    pub(crate) first: Option<Version>,
    /// The last major version that 0.11 code commonly ran on.
    pub(crate) last_major: Option<u64>,
    /// Whether 0.11 code also ran on major versions other than `last_major` that 1.x can load.
    pub(crate) major_is_doubtful: bool,
}

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("../../../data/providers.txt").lines().filter(|line| !line.starts_with('#'))
}

fn read(row: &'static str) -> Option<(&'static str, Facts)> {
    let [name, source, first, major] = row.split_whitespace().collect::<Vec<_>>().try_into().ok()?;
    let facts = Facts {
        source: source.trim_end_matches('*'),
        needs_source: !source.starts_with("hashicorp/") && !source.ends_with('*'),
        first: Version::parse(first),
        last_major: major.trim_end_matches('?').parse().ok(),
        major_is_doubtful: major.ends_with('?'),
    };
    Some((name, facts))
}

/// The facts about the provider that 0.11 knew as `name`.
pub(crate) fn facts(name: &str) -> Option<Facts> {
    static ALL: LazyLock<FxHashMap<&str, Facts>> = LazyLock::new(|| rows().filter_map(read).collect());
    ALL.get(name).copied()
}

/// The `source` to write for the provider `name`. An unknown provider gets the address that 1.x implies.
pub(crate) fn source(name: &str) -> String {
    match facts(name) {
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
        let all: Vec<_> = rows().map(|row| read(row).expect(row)).collect();
        assert!(all.is_sorted_by(|left, right| left.0 < right.0));
        for (name, facts) in all {
            assert_eq!(facts.source.split_once('/').unwrap().1, name);
            assert!(facts.first.is_none_or(|first| Some(first.0) <= facts.last_major), "{name}");
        }
    }

    #[test]
    fn an_unknown_provider_has_the_implied_address() {
        assert_eq!(source("github"), "integrations/github");
        assert_eq!(source("inhouse"), "hashicorp/inhouse");
    }
}
