//! Where 0.11 takes a string as it stands, with no interpolation and no `$$` escape.

/// Whether that holds for the item `key`, given the keys of the items around it, outermost first.
pub(super) fn is_verbatim(outer: &[&str], key: &str) -> bool {
    matches!(
        (outer, key),
        ([], "variable" | "terraform" | "atlas")
            | (["provider"], "alias" | "version")
            | (["module"], "source" | "version" | "providers")
            | (["resource" | "data"], "provider" | "depends_on" | "lifecycle")
            | (["output"], "depends_on" | "description")
    )
}
