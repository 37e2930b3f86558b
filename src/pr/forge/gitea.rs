//! Gitea, through `tea`.

use std::thread;
use std::time::Duration;

use serde::Deserialize;

use super::{
    Address, BRANCH, Content, Error, Forge, Request, Response, client, file_with, parse_one, process,
    split_draft, split_port,
};
use crate::system::escape::url_part;

const DRAFT: [&str; 2] = ["WIP:", "[WIP]"];

pub(super) struct Gitea {
    login: Login,
    repository: String,
}

#[derive(Deserialize)]
struct Repository {
    empty: bool,
}

#[derive(Deserialize)]
struct Login {
    name: String,
    url: String,
    #[serde(default)]
    ssh_host: String,
    /// The text `true` or `false`.
    #[serde(default)]
    default: String,
}

#[derive(Deserialize)]
struct Pull {
    number: u64,
    html_url: String,
    title: String,
    body: Option<String>,
    head: Side,
    base: Side,
}

#[derive(Deserialize)]
struct Side {
    #[serde(rename = "ref")]
    branch: String,
    repo_id: i64,
}

impl Login {
    fn serves(&self, address: &Address) -> bool {
        Address::parse(&format!("{}/owner/name", self.url)).is_some_and(|own| match address.is_web {
            true => own.authority() == address.authority(),
            false => own.host == address.host || split_port(&self.ssh_host).0 == address.host,
        })
    }
}

impl Gitea {
    /// Picks the login for the remote's host. By default, `tea` falls back to a login for any other host.
    pub(super) fn new(address: &Address) -> Result<Self, Error> {
        let action = "list the logins of `tea`";
        let logins = process::text(client("tea").args(["logins", "list", "--output", "json"]), action)?;
        let logins = parse_one::<Vec<Login>>(logins.as_bytes(), action)?.into_iter();
        let login = logins.filter(|login| login.serves(address)).min_by_key(|login| login.default != "true");
        let login = login.ok_or_else(|| {
            Error::Remote(format!(
                "`tea` has no login for {}. Log in with `tea login add`",
                address.authority()
            ))
        })?;
        // Anything before `owner/name` is the path under which the server is hosted.
        let mut parts = address.project.rsplit('/').map(|part| url_part(part.as_bytes()));
        let name = parts.next().unwrap_or_default();
        let owner = parts.next().unwrap_or_default();
        Ok(Self { login, repository: format!("repos/{owner}/{name}") })
    }

    /// Gitea processes a repository's first push in the background, and answers 404 until it has finished.
    fn await_first_push(&self) -> Result<(), Error> {
        let action = "look up the repository";
        for _ in 0..30 {
            if !parse_one::<Repository>(&self.call("GET", &self.repository, &[], action)?, action)?.empty {
                break;
            }
            thread::sleep(Duration::from_millis(500));
        }
        Ok(())
    }

    fn call(
        &self,
        method: &str,
        endpoint: &str,
        fields: &[(&str, &str)],
        action: &str,
    ) -> Result<Vec<u8>, Error> {
        let mut tea = client("tea");
        tea.args(["api", "--include", "--login", &self.login.name, "--method", method]);
        // On its command line `tea` would split a value at each comma.
        let files = fields.iter().map(|(_, value)| file_with(value)).collect::<Result<Vec<_>, _>>()?;
        for ((name, _), file) in fields.iter().zip(&files) {
            tea.arg("--Field").arg(format!("{name}=@{}", file.path().display()));
        }
        let output = process::output(tea.arg(endpoint))?;

        // `tea` exits with 0 even on an HTTP error. `--include` prints the status on standard error.
        let headers = String::from_utf8_lossy(&output.stderr);
        let status = headers.lines().find_map(|line| Some(line.strip_prefix("HTTP/")?.split_once(' ')?.1));
        let Some(status) = status.filter(|_| output.status.success()) else {
            return Err(Error::Failed { action: action.to_owned(), output: process::complaint(&output) });
        };
        if status.starts_with('2') {
            return Ok(output.stdout);
        }
        let response = Response::parse(&output.stderr);
        let answer = serde_json::from_slice::<serde_json::Value>(&output.stdout).unwrap_or_default();
        let output = format!("HTTP {status}\n{}", answer["message"].as_str().unwrap_or_default());
        Err(if status.starts_with("401") {
            Error::Login { forge: self.login.url.clone(), output, command: "tea login add".to_owned() }
        } else {
            response.error(action, output)
        })
    }
}

impl Forge for Gitea {
    fn find(&self) -> Result<Option<Request>, Error> {
        self.await_first_push()?;
        let action = "list the pull requests";
        let mut page = 0;
        let mut last_seen = None;
        // The server may cap the size of a page, so a short page is not the last.
        loop {
            page += 1;
            let endpoint = format!("{}/pulls?state=open&limit=50&page={page}", self.repository);
            let pulls: Vec<Pull> = parse_one(&self.call("GET", &endpoint, &[], action)?, action)?;
            let last = pulls.last().map(|pull| pull.number);
            if last.is_none() || last == last_seen {
                return Ok(None);
            }
            last_seen = last;
            if let Some(pull) =
                pulls.into_iter().find(|it| it.head.branch == BRANCH && it.head.repo_id == it.base.repo_id)
            {
                let (title, draft) = split_draft(&pull.title, &DRAFT);
                let content =
                    Content { title, body: pull.body.unwrap_or_default(), base: pull.base.branch, draft };
                return Ok(Some(Request { number: pull.number, url: pull.html_url, content }));
            }
        }
    }

    fn create(&self, content: &Content) -> Result<String, Error> {
        let action = "open the pull request";
        let title = content.marked_title(DRAFT[0]);
        let fields = [("title", &*title), ("body", &content.body), ("base", &content.base), ("head", BRANCH)];
        let endpoint = format!("{}/pulls", self.repository);
        Ok(parse_one::<Pull>(&self.call("POST", &endpoint, &fields, action)?, action)?.html_url)
    }

    fn update(&self, request: &Request, content: &Content) -> Result<(), Error> {
        let endpoint = format!("{}/pulls/{}", self.repository, request.number);
        let title = content.marked_title(DRAFT[0]);
        let fields = [("title", &*title), ("body", &content.body), ("base", &content.base)];
        self.call("PATCH", &endpoint, &fields, "update the pull request").map(drop)
    }
}
