//! The arguments and blocks in which 0.11 reads strings literally, with no interpolation and no `$$` escape.

/// Whether strings in the item `key` are literal. `outer` has the keys of the items around it, outermost
/// first.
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
