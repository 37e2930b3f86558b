//! Identifies a state by its backend and the arguments that name it.

/// Stands for any text, in what the code does not show. No path or key holds it.
pub(crate) const ANYTHING: char = '\0';

/// The arguments that name a state in each backend. The last one tells states apart; the others say
/// where it is, and are often given to `init`. Synonyms stand together.
pub(crate) fn naming_arguments(backend: &str) -> &'static [&'static [&'static str]] {
    match backend {
        "s3" | "oss" | "cos" => &[&["bucket"], &["key"]],
        "gcs" => &[&["bucket"], &["path", "prefix"]],
        "azure" | "azurerm" => &[&["storage_account_name"], &["container_name"], &["key"]],
        "remote" => &[&["organization"], &["workspaces"]],
        "atlas" => &[&["name"]],
        "artifactory" => &[&["repo"], &["subpath"]],
        "swift" => &[&["container", "path"]],
        "http" => &[&["address"]],
        "etcdv3" => &[&["prefix"]],
        "pg" => &[&["schema_name"]],
        "kubernetes" => &[&["namespace"], &["secret_suffix"]],
        _ => &[&["path"]],
    }
}

/// A state, as far as the code shows which.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StateLocation {
    pub(crate) backend: String,
    /// The texts that each argument before the last can have; none if it is unknown.
    pub(crate) container: Vec<Vec<String>>,
    /// The last argument.
    pub(crate) name: String,
}

impl StateLocation {
    /// Its name in the backend, if all of that is known.
    pub(crate) fn exact_name(&self) -> Option<&str> {
        Some(&*self.name).filter(|name| !name.contains(ANYTHING))
    }

    /// Whether reading this can give the state at `stored`.
    pub(crate) fn may_be(&self, stored: &Self) -> bool {
        let agree = |(read, stored): (&Vec<String>, &Vec<String>)| {
            read.is_empty()
                || stored.is_empty()
                || read.iter().any(|it| stored.iter().any(|text| fits(it, text)))
        };
        self.backend == stored.backend
            && fits(&self.name, &stored.name)
            && self.container.iter().zip(&stored.container).all(agree)
    }
}

/// Whether `text` is `pattern`, with any text in place of each [`ANYTHING`].
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, others)) = pattern.split_once(ANYTHING) else { return pattern == text };
    let (middle, last) = others.rsplit_once(ANYTHING).unwrap_or(("", others));
    let inside = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    inside
        .and_then(|it| middle.split(ANYTHING).try_fold(it, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}
