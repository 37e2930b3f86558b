//! The `source` argument of a module call, judged by its text alone.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SourceKind {
    /// A path that starts with a dot or a slash.
    Local,
    /// `[HOST/]NAMESPACE/NAME/PROVIDER[//FOLDER]`
    Registry,
    Git,
    /// Any other URL, or a path without `./`, which only Terraform 0.11 accepts.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ModuleSource<'a>(pub(crate) &'a str);

impl<'a> ModuleSource<'a> {
    pub(crate) fn kind(self) -> SourceKind {
        if self.0.starts_with(['.', '/']) {
            SourceKind::Local
        } else if self.is_registry_address() {
            SourceKind::Registry
        } else if self.starts_with_any(&["git::", "git@", "github.com/", "bitbucket.org/"]) {
            SourceKind::Git
        } else {
            SourceKind::Other
        }
    }

    /// Whether it starts with `./` or `../`. Terraform 1.x reads such a module in place, without copying it.
    pub(crate) fn is_relative_path(self) -> bool {
        self.starts_with_any(&["./", "../"])
    }

    /// Whether it can be read as a relative path that lacks the `./` which Terraform 1.x requires.
    pub(crate) fn may_be_bare_path(self) -> bool {
        let is_explicit = self.is_relative_path() || self.starts_with_any(&[".\\", "..\\", "/"]);
        !is_explicit && !self.0.is_empty() && !self.0.contains([':', '$'])
    }

    /// Whether it can be read as a registry address, or as a URL without a scheme.
    pub(crate) fn may_be_remote(self) -> bool {
        match self.kind() {
            SourceKind::Local => false,
            SourceKind::Registry | SourceKind::Git => true,
            SourceKind::Other => self.0.split('/').next().is_some_and(|host| host.contains('.')),
        }
    }

    /// The path that Terraform 0.11 reads if it takes the source for a relative one. It reads the source as a URL,
    /// so `file::`, a query and a fragment are not part of the path. 1.x takes the text literally.
    pub(crate) fn legacy_path(self) -> Option<String> {
        let (package, folder) = relative_package(self.0.strip_prefix("file::").unwrap_or(self.0))?;
        Some(format!("{}{folder}", percent_decoded(package)))
    }

    /// The path of the archive or repository, if the source can be read as a relative path to one. Terraform 0.11
    /// unpacks or clones it, and 1.x does not.
    pub(crate) fn relative_archive_or_repository(self) -> Option<&'a str> {
        const ARCHIVES: [&str; 7] = [".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz"];
        let (getter, address) = self.0.split_once("::").unwrap_or(("file", self.0));
        let (package, _) = relative_package(address)?;
        let format = address.split(['?', '&']).skip(1).find_map(|pair| pair.strip_prefix("archive="));
        let has_extension = || ARCHIVES.iter().any(|extension| package.ends_with(extension));
        let is_archive = format.map_or_else(has_extension, |format| format != "false");
        (is_archive || matches!(getter, "git" | "hg")).then_some(package)
    }

    /// The `ref=...` or `rev=...` parameter that selects a revision.
    pub(crate) fn revision(self) -> Option<&'a str> {
        let (_, query) = self.0.split_once('?')?;
        query.split('&').find(|pair| pair.starts_with("ref=") || pair.starts_with("rev=")).map(without_folder)
    }

    /// The package and its revision, for a message. Passwords and keys are left out, because messages end up
    /// in logs and pull requests.
    pub(crate) fn package(self) -> String {
        let address = self.0.split('?').next().unwrap_or_default();
        let (scheme, rest) = address.split_at(address.find("://").map_or(0, |at| at + "://".len()));
        let user_end = rest.split('/').next().and_then(|host| host.rfind('@')).filter(|_| !scheme.is_empty());
        let location = without_folder(&rest[user_end.map_or(0, |at| at + 1)..]);
        match self.revision() {
            Some(revision) => format!("{scheme}{location}?{revision}"),
            None => format!("{scheme}{location}"),
        }
    }

    /// A key that is the same for both spellings of a source in `modules.json`: Terraform 0.11 records it as
    /// written, and 1.x adds the host, the protocol and `.git`.
    pub(crate) fn comparison_key(self) -> String {
        let prefixes =
            ["git::", "https://", "ssh://", "git@", "registry.terraform.io/", "registry.opentofu.org/"];
        let rest = prefixes.iter().fold(self.0, |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
        let (address, query) = rest.split_once('?').unwrap_or((rest, ""));
        let parts = address.split(['/', ':']).filter(|part| !part.is_empty());
        let parts: Vec<_> = parts.map(|part| part.trim_end_matches(".git")).collect();
        format!("{}?{}", parts.join("/"), query.replace("%2F", "/"))
    }

    fn is_registry_address(self) -> bool {
        let parts: Vec<_> = without_folder(self.0).split('/').collect();
        let is_name = |part: &&str| !part.is_empty() && !part.contains(['.', ':']);
        match parts[..] {
            [_, _, _] => parts.iter().all(is_name),
            [host, _, _, _] => host.contains(['.', ':']) && parts[1..].iter().all(is_name),
            _ => false,
        }
    }

    fn starts_with_any(self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.0.starts_with(prefix))
    }
}

/// Splits an address that is no URL and no absolute path into its path and its `//FOLDER`, which may be empty.
fn relative_package(address: &str) -> Option<(&str, &str)> {
    let before_folder = without_folder(address);
    let package = before_folder.split(['?', '#']).next().filter(|path| !path.is_empty())?;
    let folder = address[before_folder.len()..].split('?').next()?;
    (!package.starts_with('/') && !package.contains([':', '$'])).then_some((package, folder))
}

fn percent_decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn without_folder(text: &str) -> &str {
    text.split("//").next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::{ModuleSource, SourceKind};

    #[test]
    fn the_text_of_a_source_gives_its_kind() {
        for (source, kind) in [
            ("../a/b/c", SourceKind::Local),
            ("example.com/acme/vpc/aws//modules/a", SourceKind::Registry),
            ("github.com/acme/vpc", SourceKind::Git),
            ("modules/vpc", SourceKind::Other),
        ] {
            assert_eq!(ModuleSource(source).kind(), kind, "{source}");
        }
    }

    #[test]
    fn a_relative_source_is_read_as_a_url() {
        for (source, path) in [
            ("./m?ref=x", Some("./m")),
            ("file::./a%20b#c", Some("./a b")),
            ("./all?ref=x//m", Some("./all//m")),
            ("all//m?ref=x", Some("all//m")),
            ("git::https://example.com/m", None),
            ("file::/srv/m", None),
        ] {
            assert_eq!(ModuleSource(source).legacy_path().as_deref(), path, "{source}");
        }
    }

    #[test]
    fn both_spellings_of_a_source_have_one_key() {
        let key = |source| ModuleSource(source).comparison_key();
        for (written, recorded) in [
            ("acme/vpc/aws//modules/a", "registry.terraform.io/acme/vpc/aws//modules/a"),
            ("github.com/acme/vpc//a?ref=v1", "git::https://github.com/acme/vpc.git//a?ref=v1"),
            ("git@github.com:acme/vpc.git?ref=r/1", "git::ssh://git@github.com/acme/vpc.git?ref=r%2F1"),
        ] {
            assert_eq!(key(written), key(recorded));
        }
        assert_ne!(key("github.com/acme/vpc?ref=v1"), key("github.com/acme/vpc?ref=v2"));
    }
}
