//! Parses the URL of a git remote.

use std::process::{Command, Stdio};

use super::process;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Address {
    /// The host name, in lower case.
    pub(super) host: String,
    /// The web server's port. It is `None` for SSH remotes, whose port is unrelated.
    pub(super) port: Option<u16>,
    pub(super) is_web: bool,
    /// `owner/name`, after any groups or folders of the server.
    pub(super) project: String,
}

impl Address {
    /// `None` for a remote that is a folder, or names no project.
    pub(super) fn parse(url: &str) -> Option<Self> {
        let (is_web, authority, path) = match url.split_once("://") {
            Some((scheme, rest)) => {
                let (authority, path) = rest.split_once('/')?;
                (matches!(scheme, "http" | "https"), authority, path)
            }
            // The scp form, `host:path`. A single letter before the colon is a Windows drive.
            None => {
                let (authority, path) =
                    url.split_once(':').filter(|(it, _)| it.len() > 1 && !it.contains('/'))?;
                (false, authority, path)
            }
        };
        let (host, port) = split_port(authority.rsplit('@').next()?);
        let project = path.trim_matches('/');
        let project = project.strip_suffix(".git").unwrap_or(project).to_owned();
        let is_host = host.starts_with(|c: char| c.is_alphanumeric() || c == '[');
        let port = port.filter(|&port| is_web && port != 80 && port != 443);
        (is_host && project.contains('/')).then(|| Self { host: host.to_lowercase(), port, is_web, project })
    }

    /// Resolves host aliases from the SSH configuration, as in `git@github-work:owner/name`.
    pub(super) fn resolved(mut self) -> Self {
        if self.is_web {
            return self;
        }
        let settings =
            process::text(Command::new("ssh").args(["-G", &self.host]).stdin(Stdio::null()), "ask ssh");
        let settings = settings.unwrap_or_default();
        let real = settings.lines().find_map(|line| line.strip_prefix("hostname ")).unwrap_or(&self.host);
        self.host = match real {
            "github.com" | "ssh.github.com" => "github.com".to_owned(),
            "gitlab.com" | "altssh.gitlab.com" => "gitlab.com".to_owned(),
            // A name with a dot is also the web server's name, even if SSH redirects it.
            _ if self.host.contains('.') => self.host.clone(),
            _ => real.to_lowercase(),
        };
        self
    }

    /// The host, with its port if that is not the usual one.
    pub(super) fn authority(&self) -> String {
        self.port.map_or_else(|| self.host.clone(), |port| format!("{}:{port}", self.host))
    }
}

pub(super) fn split_port(authority: &str) -> (&str, Option<u16>) {
    let split = authority.rsplit_once(':').and_then(|(host, port)| Some((host, Some(port.parse().ok()?))));
    split.unwrap_or((authority, None))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_remote() {
        for (url, authority, project) in [
            ("https://Example.com/acme/infra.git", "example.com", "acme/infra"),
            ("https://bot:to@ken@example.com:443/acme/infra/", "example.com", "acme/infra"),
            ("http://127.0.0.1:3000/acme/infra", "127.0.0.1:3000", "acme/infra"),
            ("http://[::1]:3000/acme/infra", "[::1]:3000", "acme/infra"),
            ("git@example.com:group/sub/infra.git", "example.com", "group/sub/infra"),
            ("ssh://git@example.com:2222/acme/infra.git", "example.com", "acme/infra"),
        ] {
            let address = Address::parse(url).unwrap();
            assert_eq!((address.authority().as_str(), address.project.as_str()), (authority, project));
        }
    }

    #[test]
    fn folders_and_options_are_no_address() {
        for url in ["/srv/a/b.git", "../a:b/c", "file:///srv/a/b", "C:/a/b", "host:name", "ssh://-oX=y/a/b"] {
            assert_eq!(Address::parse(url), None, "{url}");
        }
    }
}
