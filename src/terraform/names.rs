//! The names that 1.x rejects, and what each becomes. The configuration and the state follow one rule.

use crate::text::spell;

/// The items of a resource or a provider block that Terraform reads itself, so that no schema has them.
pub(crate) const META_ARGUMENTS: [&str; 9] = [
    "alias",
    "connection",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "provider",
    "provisioner",
    "version",
];

/// The variable names that 1.x reserves, because they are arguments of a `module` block.
const RESERVED: [&str; 11] = [
    "_",
    "count",
    "depends_on",
    "for_each",
    "ignore_nested_deprecations",
    "lifecycle",
    "locals",
    "provider",
    "providers",
    "source",
    "version",
];

/// The local value that `--regions` adds, which lists the regions that are in use.
pub(crate) const ENABLED_REGIONS: &str = "enabled_regions";
/// The variable that `--regions` adds, with which the user enables more regions.
pub(crate) const EXTRA_REGIONS: &str = "extra_regions";

/// Whether `--regions` can have made the module call `new` from `old`, as `app_eu-west-1` from `app`.
pub(crate) fn is_regional_call(old: &str, new: &str) -> bool {
    new.rsplit_once('_').is_some_and(|(base, _region)| base == old)
}

/// The valid name that replaces `name`, or `None` if `name` is already valid. The result may be taken: see
/// [`free`].
pub(crate) fn valid(name: &str) -> Option<String> {
    if spell::is_identifier(name) {
        return None;
    }
    let kept = |next: char| if next.is_ascii_alphanumeric() || next == '-' { next } else { '_' };
    let name: String = name.chars().map(kept).collect();
    Some(if spell::is_identifier(&name) { name } else { format!("_{name}") })
}

/// The name that replaces a reserved variable name, or `None` if `name` is not reserved.
pub(crate) fn unreserved(name: &str) -> Option<String> {
    RESERVED.contains(&name).then(|| format!("{name}_"))
}

/// `wanted`, or else the first of `wanted_2`, `wanted_3` and so on that is not taken.
pub(crate) fn free(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{}_{number}", wanted.strip_suffix('_').unwrap_or(wanted));
    }
    name
}

/// Whether the migration could have renamed `old` to `new`.
pub(crate) fn may_become(old: &str, new: &str) -> bool {
    let Some(wanted) = valid(old).or_else(|| unreserved(old)) else { return false };
    let stem = wanted.strip_suffix('_').unwrap_or(&wanted);
    let number = new.strip_prefix(stem).and_then(|rest| rest.strip_prefix('_')?.parse::<u32>().ok());
    new == wanted || number.is_some_and(|number| number > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invalid_name_keeps_what_it_can() {
        for (old, new) in
            [("1st", "_1st"), ("-a", "_-a"), ("Load balancer.dns", "Load_balancer_dns"), ("", "_")]
        {
            assert_eq!(valid(old).as_deref(), Some(new));
        }
        assert_eq!(valid("web-1"), None);
    }

    #[test]
    fn a_numbered_name_is_traced_to_its_origin() {
        assert_eq!(free("_1st", |name| name == "_1st"), "_1st_2");
        assert_eq!(free("count_", |name| name == "count_"), "count_2");
        assert!(may_become("1st", "_1st") && may_become("1st", "_1st_2") && may_become("count", "count_2"));
        assert!(!may_become("1st", "_1st_b") && !may_become("web", "web_2"));
    }
}
