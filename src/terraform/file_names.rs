//! What the name of a configuration file means.

/// The name without `.tf` or `.tofu`, and without `.json` after that.
pub(crate) fn stem(name: &str) -> &str {
    let name = name.trim_end_matches(".json");
    name.strip_suffix(".tofu").unwrap_or(name.trim_end_matches(".tf"))
}

pub(crate) fn is_override(name: &str) -> bool {
    stem(name) == "override" || stem(name).ends_with("_override")
}

/// Whether only OpenTofu reads the file.
pub(crate) fn is_for_opentofu(name: &str) -> bool {
    name.ends_with(".tofu") || name.ends_with(".tofu.json")
}

/// The file that OpenTofu reads in place of the `.tf` or `.tf.json` file `name`, if both exist.
pub(crate) fn opentofu_twin(name: &str) -> String {
    format!("{}.tofu{}", stem(name), if name.ends_with(".json") { ".json" } else { "" })
}
