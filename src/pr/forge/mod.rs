//! The git hosting services ("forges"). Each is reached through the `api` command of its own client.

mod gitea;
mod github;
mod gitlab;
mod response;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use response::Response;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::address::{Address, split_port};
use super::{BRANCH, Error, process};

/// The kind of server that a remote is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Kind {
    Github,
    Gitlab,
    Gitea,
}

/// The current or intended content of the pull request from tflift's branch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Content {
    /// The title, without the prefix that marks a draft.
    pub(super) title: String,
    pub(super) body: String,
    pub(super) base: String,
    pub(super) draft: bool,
}

pub(super) struct Request {
    pub(super) number: u64,
    pub(super) url: String,
    pub(super) content: Content,
}

pub(super) trait Forge {
    /// The open pull request from tflift's branch in this repository, and not in a fork.
    fn find(&self) -> Result<Option<Request>, Error>;

    /// Opens a pull request, and returns its URL.
    fn create(&self, content: &Content) -> Result<String, Error>;

    fn update(&self, request: &Request, content: &Content) -> Result<(), Error>;
}

pub(super) fn connect(address: &Address, kind: Option<Kind>) -> Result<Box<dyn Forge>, Error> {
    match kind.or_else(|| by_name(&address.host)).or_else(|| by_login(address)) {
        Some(Kind::Github) => Ok(Box::new(github::GitHub::new(address))),
        Some(Kind::Gitlab) => Ok(Box::new(gitlab::GitLab::new(address))),
        Some(Kind::Gitea) => Ok(Box::new(gitea::Gitea::new(address)?)),
        None => Err(Error::Remote(format!(
            "cannot tell which forge {} is, as none of `gh`, `glab` and `tea` is on PATH and logged in there. \
             Log in with its client, or pass --forge",
            address.authority()
        ))),
    }
}

fn by_name(host: &str) -> Option<Kind> {
    host.split(['.', '-']).find_map(|word| match word {
        "github" | "ghe" => Some(Kind::Github),
        "gitlab" => Some(Kind::Gitlab),
        "gitea" | "forgejo" | "codeberg" => Some(Kind::Gitea),
        _ => None,
    })
}

fn by_login(address: &Address) -> Option<Kind> {
    let knows_host = |mut client: Command| {
        client.args(["auth", "status", "--hostname", &address.authority()]);
        client.stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|status| status.success())
    };
    if gitea::Gitea::new(address).is_ok() {
        Some(Kind::Gitea)
    } else if knows_host(client("gh")) {
        Some(Kind::Github)
    } else {
        knows_host(client("glab")).then_some(Kind::Gitlab)
    }
}

/// A command for a forge's client, with prompts, colour and update checks turned off.
fn client(program: &str) -> Command {
    let mut command = Command::new(program);
    // Inside a clone, the client would take the host from that clone's remotes.
    command.current_dir(std::env::temp_dir()).stdin(Stdio::null());
    for name in crate::system::git::REPOSITORY_VARIABLES.into_iter().chain(["CLICOLOR_FORCE", "GH_FORCE_TTY"])
    {
        command.env_remove(name);
    }
    command.envs([("NO_COLOR", "1"), ("GH_NO_UPDATE_NOTIFIER", "1"), ("GLAB_CHECK_UPDATE", "false")]);
    command
}

/// Writes a request body to a file, because it can be too long for a command line.
fn file_with(text: &str) -> Result<NamedTempFile, Error> {
    let mut file = NamedTempFile::new()?;
    file.write_all(text.as_bytes())?;
    Ok(file)
}

/// The client's error message, and the server's response if that adds anything.
fn refusal(output: &Output, response: &Response) -> String {
    let answer = serde_json::from_slice::<serde_json::Value>(&response.body).unwrap_or_default();
    let details =
        [&answer["errors"], &answer["message"]].into_iter().find(|it| it.is_array() || it.is_object());
    process::complaint(output) + &details.map(|details| format!("\n{details}")).unwrap_or_default()
}

/// The JSON values that a client printed: one, or one for each page.
fn parse<T: DeserializeOwned>(answer: &[u8], action: &str) -> Result<Vec<T>, Error> {
    let values = serde_json::Deserializer::from_slice(answer).into_iter().collect::<Result<Vec<T>, _>>();
    values.map_err(|error| unexpected(action, &error.to_string()))
}

fn parse_one<T: DeserializeOwned>(answer: &[u8], action: &str) -> Result<T, Error> {
    parse(answer, action)?.pop().ok_or_else(|| unexpected(action, "it is empty"))
}

fn unexpected(action: &str, reason: &str) -> Error {
    Error::Failed {
        action: action.to_owned(),
        output: format!("the forge's answer makes no sense: {reason}"),
    }
}

/// Removes the first matching prefix from `title`, ignoring case. Also returns whether one matched.
fn split_draft(title: &str, prefixes: &[&str]) -> (String, bool) {
    let rest = prefixes.iter().find_map(|prefix| {
        let (start, rest) = title.split_at_checked(prefix.len())?;
        start.eq_ignore_ascii_case(prefix).then_some(rest)
    });
    (rest.unwrap_or(title).trim_start().to_owned(), rest.is_some())
}

impl Content {
    /// The title for a forge that marks drafts with `prefix`.
    fn marked_title(&self, prefix: &str) -> String {
        if self.draft { format!("{prefix} {}", self.title) } else { self.title.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_gives_its_forge_away_by_a_whole_word() {
        let hosts =
            ["github.com", "acme.ghe.com", "gitlab-ee.example.com", "codeberg.org", "notgithub.example.com"];
        let kinds = [Some(Kind::Github), Some(Kind::Github), Some(Kind::Gitlab), Some(Kind::Gitea), None];
        assert_eq!(hosts.map(by_name), kinds);
    }
}
