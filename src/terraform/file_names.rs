//! What the name of a configuration file means.

/// The name without `.tf` or `.tofu`, and without `.json` after that.
pub(crate) fn stem(name: &str) -> &str {
    let name = name.strip_suffix(".json").unwrap_or(name);
    name.strip_suffix(".tofu").or(name.strip_suffix(".tf")).unwrap_or(name)
}

pub(crate) fn is_override(name: &str) -> bool {
    let stem = stem(name);
    stem == "override" || stem.ends_with("_override")
}

/// Whether only OpenTofu reads the file.
pub(crate) fn is_for_opentofu(name: &str) -> bool {
    name.ends_with(".tofu") || name.ends_with(".tofu.json")
}

/// The file that OpenTofu reads in place of the `.tf` or `.tf.json` file `name`, if both exist.
pub(crate) fn opentofu_twin(name: &str) -> String {
    format!("{}.tofu{}", stem(name), if name.ends_with(".json") { ".json" } else { "" })
}
