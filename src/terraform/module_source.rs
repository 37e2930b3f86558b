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

/// Where the package of a source can be fetched without Terraform.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Location {
    /// A URL for `git clone`.
    Git(String),
    /// The path of a git repository. A relative one starts from the calling module.
    LocalGit(String),
    /// The path of an archive, and its format.
    LocalArchive(String, &'static str),
    /// A registry, a web server, a bucket or Mercurial.
    Elsewhere,
}

/// `HOST/OWNER/REPOSITORY[/FOLDER]` is a git source on these hosts.
const SHORTHAND_HOSTS: [&str; 2] = ["github.com/", "bitbucket.org/"];

/// The file extensions by which Terraform recognizes an archive.
const ARCHIVE_FORMATS: [&str; 8] = ["zip", "tar.gz", "tgz", "tar.bz2", "tbz2", "tar.xz", "txz", "tar"];

#[derive(Clone, Copy, Debug)]
pub(crate) struct ModuleSource<'a>(pub(crate) &'a str);

impl<'a> ModuleSource<'a> {
    pub(crate) fn kind(self) -> SourceKind {
        if self.0.starts_with(['.', '/']) {
            SourceKind::Local
        } else if self.starts_with_any(&["git::", "git@"]) || self.starts_with_any(&SHORTHAND_HOSTS) {
            SourceKind::Git
        } else if self.is_registry_address() {
            SourceKind::Registry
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
        let (getter, address) = self.0.split_once("::").unwrap_or(("file", self.0));
        let (package, _) = relative_package(address)?;
        (self.archive_format().is_some() || matches!(getter, "git" | "hg")).then_some(package)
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

    /// Whether Terraform downloads or unpacks it, as opposed to reading a folder in place.
    pub(crate) fn needs_download(self) -> bool {
        let is_url = self.kind() == SourceKind::Other && self.0.contains(':');
        is_url || self.may_be_remote() || self.archive_format().is_some()
    }

    /// Whether it is a git repository or an archive at a relative path, which Terraform 1.x cannot fetch.
    pub(crate) fn is_relative_package(self) -> bool {
        matches!(self.location(), Location::LocalGit(path) | Location::LocalArchive(path, _) if !path.starts_with('/'))
    }

    /// The module's folder inside the package. It is empty for the top.
    pub(crate) fn subfolder(self) -> String {
        self.split().1
    }

    /// The tag, branch or commit of a git source.
    pub(crate) fn git_ref(self) -> Option<String> {
        let value = self.parameter("ref").filter(|value| !value.is_empty())?;
        Some(value.replace("%2F", "/").replace("%2f", "/").replace("%2B", "+"))
    }

    pub(crate) fn archive_format(self) -> Option<&'static str> {
        let (address, _) = self.split();
        let is_format = |format: &&str| match self.parameter("archive") {
            Some(forced) => forced == *format,
            None => address.strip_suffix(format).is_some_and(|stem| stem.ends_with('.')),
        };
        ARCHIVE_FORMATS.into_iter().find(is_format)
    }

    pub(crate) fn location(self) -> Location {
        let (address, _) = self.split();
        if self.kind() != SourceKind::Git {
            let path = address.trim_start_matches("file::").trim_start_matches("file://");
            let is_path =
                !path.contains(':') && (address != path || !self.may_be_remote() || !path.contains('/'));
            let format = self.archive_format().filter(|_| is_path);
            return format
                .map_or(Location::Elsewhere, |format| Location::LocalArchive(path.to_owned(), format));
        }
        let url = address.trim_start_matches("git::");
        if ModuleSource(url).starts_with_any(&SHORTHAND_HOSTS) {
            return Location::Git(format!("https://{}.git", url.trim_end_matches(".git")));
        }
        if url.starts_with("file://") || !url.contains(':') {
            return Location::LocalGit(url.trim_start_matches("file://").to_owned());
        }
        // Like Terraform, turn `USER@HOST:PATH` into a URL. A number after the colon of a URL is a port.
        let after_scheme = url.strip_prefix("ssh://");
        match after_scheme.unwrap_or(url).split_once(':') {
            Some((host, path)) if host.contains('@') && !host.contains('/') => {
                let is_port = path.split('/').next().is_some_and(|it| it.parse::<u16>().is_ok());
                let separator = if is_port && after_scheme.is_some() { ':' } else { '/' };
                Location::Git(format!("ssh://{host}{separator}{}", path.trim_start_matches('/')))
            }
            _ => Location::Git(url.to_owned()),
        }
    }

    /// A key that is the same for all spellings, folders and versions of one repository or registry module.
    pub(crate) fn repository_key(self) -> String {
        let address = ModuleSource(&self.split().0).package();
        let address =
            address.trim_start_matches("git::").trim_start_matches("file://").trim_start_matches("http://");
        ModuleSource(address).comparison_key().trim_end_matches('?').to_lowercase()
    }

    /// The [`Self::repository_key`] of the repository from which the public registry publishes this module.
    pub(crate) fn published_from(self) -> Option<String> {
        let key = self.repository_key();
        let [owner, name, provider] = key.split('/').collect::<Vec<_>>()[..] else { return None };
        (self.kind() == SourceKind::Registry)
            .then(|| format!("github.com/{owner}/terraform-{provider}-{name}"))
    }

    /// The name of the repository, registry module or archive.
    pub(crate) fn name(self) -> String {
        let (address, _) = self.split();
        let mut parts = address.trim_end_matches('/').trim_end_matches("/.git").rsplit(['/', ':']);
        let name = parts.nth(usize::from(self.kind() == SourceKind::Registry)).unwrap_or_default();
        let name = self.archive_format().and_then(|format| name.strip_suffix(format)).unwrap_or(name);
        name.trim_end_matches('.').trim_end_matches(".git").to_owned()
    }

    /// The address of the package without its parameters, and the folder in it.
    fn split(self) -> (String, String) {
        let start = self.0.find("://").map_or(0, |at| at + "://".len());
        let end = self.0[start..].find("//").map_or(self.0.len(), |at| start + at);
        let without_query = |text: &'a str| text.split('?').next().unwrap_or_default();
        let address = without_query(&self.0[..end]);
        let folder = without_query(&self.0[end..]).trim_matches('/');
        let is_shorthand =
            ModuleSource(address.trim_start_matches("git::")).starts_with_any(&SHORTHAND_HOSTS);
        match address.match_indices('/').nth(2).filter(|_| is_shorthand) {
            Some((at, _)) => {
                let inner = format!("{}/{folder}", &address[at..]);
                (address[..at].to_owned(), inner.trim_matches('/').to_owned())
            }
            None => (address.to_owned(), folder.to_owned()),
        }
    }

    fn parameter(self, name: &str) -> Option<&'a str> {
        let (_, query) = self.0.split_once('?')?;
        query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')).map(without_folder)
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
    use super::{Location, ModuleSource, SourceKind};

    #[test]
    fn a_git_source_gives_its_url_folder_and_ref() {
        for (source, url) in [
            ("github.com/acme/vpc/a/b?ref=r%2F1", "https://github.com/acme/vpc.git"),
            ("github.com/acme/vpc.git//a/b/?ref=r/1", "https://github.com/acme/vpc.git"),
            ("git@github.com:acme/vpc.git?ref=r/1//a/b", "ssh://git@github.com/acme/vpc.git"),
            ("git::ssh://git@github.com:acme/vpc//a/b?depth=1&ref=r/1", "ssh://git@github.com/acme/vpc"),
            (
                "git::https://me:secret@github.com/acme/vpc//a/b?ref=r/1",
                "https://me:secret@github.com/acme/vpc",
            ),
        ] {
            let source = ModuleSource(source);
            assert_eq!(source.location(), Location::Git(url.to_owned()));
            assert_eq!(source.subfolder(), "a/b");
            assert_eq!(source.git_ref().unwrap(), "r/1");
            assert_eq!(source.name(), "vpc");
            assert_eq!(source.repository_key(), "github.com/acme/vpc");
        }
    }

    #[test]
    fn other_sources_give_their_location() {
        for (source, location) in [
            ("git::ssh://git@example.com:2222/vpc", Location::Git("ssh://git@example.com:2222/vpc".into())),
            ("git::../vpc//a?ref=v1", Location::LocalGit("../vpc".into())),
            ("git::file:///srv/vpc", Location::LocalGit("/srv/vpc".into())),
            ("./vpc.tar.gz//a", Location::LocalArchive("./vpc.tar.gz".into(), "tar.gz")),
            ("vpc.zip", Location::LocalArchive("vpc.zip".into(), "zip")),
            ("../vpc?archive=zip", Location::LocalArchive("../vpc".into(), "zip")),
            ("https://example.com/vpc.zip", Location::Elsewhere),
            ("s3-eu-west-1.amazonaws.com/bucket/vpc.zip", Location::Elsewhere),
            ("acme/vpc/aws", Location::Elsewhere),
        ] {
            assert_eq!(ModuleSource(source).location(), location, "{source}");
        }
    }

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
