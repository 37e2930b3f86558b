//! GitHub, through `gh`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Address, BRANCH, Content, Error, Forge, Request, Response, client, file_with, parse, parse_one, process,
    refusal, split_draft,
};
use crate::system::escape::url_part;

/// The title prefix for a draft, where the repository's billing plan does not offer draft pull requests.
const DRAFT: &str = "WIP:";
/// The exit code of `gh` when it has no login.
const NEEDS_LOGIN: i32 = 4;

pub(super) struct GitHub {
    host: String,
    pulls: String,
}

#[derive(Deserialize)]
struct Pull {
    number: u64,
    node_id: String,
    html_url: String,
    title: String,
    body: Option<String>,
    #[serde(default)]
    draft: bool,
    head: Side,
    base: Side,
}

#[derive(Deserialize)]
struct Side {
    #[serde(rename = "ref")]
    branch: String,
    /// `None` for a fork that was deleted.
    repo: Option<Repo>,
}

#[derive(Deserialize, PartialEq)]
struct Repo {
    id: u64,
}

impl GitHub {
    pub(super) fn new(address: &Address) -> Self {
        let project: Vec<String> = address.project.split('/').map(|part| url_part(part.as_bytes())).collect();
        Self { host: address.authority(), pulls: format!("repos/{}/pulls", project.join("/")) }
    }

    fn call(&self, args: &[&str], input: Option<Value>, action: &str) -> Result<Vec<u8>, Error> {
        let mut gh = client("gh");
        // Unlike `--hostname`, this takes a port.
        gh.env("GH_HOST", &self.host).args(["api", "--include"]).args(args);
        let input = input.map(|input| file_with(&input.to_string())).transpose()?;
        if let Some(file) = &input {
            gh.arg("--input").arg(file.path());
        }
        let output = process::output(&mut gh)?;
        let response = Response::parse(&output.stdout);
        if output.status.success() {
            return Ok(response.body);
        }
        let code = output.status.code();
        let output = refusal(&output, &response);
        Err(if code == Some(NEEDS_LOGIN) || output.contains("HTTP 401") {
            let command = format!("gh auth login --hostname {}", self.host);
            Error::Login { forge: self.host.clone(), output, command }
        } else {
            response.error(action, output)
        })
    }

    fn patch(&self, number: u64, fields: Value) -> Result<Pull, Error> {
        let action = "update the pull request";
        let endpoint = format!("{}/{number}", self.pulls);
        parse_one(&self.call(&["--method", "PATCH", &endpoint], Some(fields), action)?, action)
    }

    /// Only the GraphQL API can do this.
    fn set_draft(&self, pull: &Pull, draft: bool) -> Result<(), Error> {
        let mutation = if draft { "convertPullRequestToDraft" } else { "markPullRequestReadyForReview" };
        let query = format!(
            "mutation($id: ID!) {{ {mutation}(input: {{pullRequestId: $id}}) {{ clientMutationId }} }}"
        );
        let input = json!({ "query": query, "variables": { "id": pull.node_id } });
        self.call(&["--method", "POST", "graphql"], Some(input), "change whether the pull request is a draft")
            .map(drop)
    }
}

fn lacks_drafts(error: &Error) -> bool {
    matches!(error, Error::Failed { output, .. } if output.contains("Draft pull requests are not supported"))
}

impl Forge for GitHub {
    fn find(&self) -> Result<Option<Request>, Error> {
        let action = "list the pull requests";
        // The `head` filter needs the owner's current name, but the remote's URL may use an older one.
        let endpoint = format!("{}?state=open&per_page=100", self.pulls);
        let pages: Vec<Vec<Pull>> = parse(&self.call(&["--paginate", &endpoint], None, action)?, action)?;
        let ours =
            pages.into_iter().flatten().find(|it| it.head.branch == BRANCH && it.head.repo == it.base.repo);
        Ok(ours.map(|pull| {
            let (title, is_marked) = split_draft(&pull.title, &[DRAFT]);
            let body = pull.body.unwrap_or_default();
            let draft = pull.draft || is_marked;
            let content = Content { title, body, base: pull.base.branch, draft };
            Request { number: pull.number, url: pull.html_url, content }
        }))
    }

    fn create(&self, content: &Content) -> Result<String, Error> {
        let action = "open the pull request";
        let post = |title: &str, draft: bool| {
            let fields = json!({ "title": title, "body": content.body, "head": BRANCH, "base": content.base, "draft": draft });
            self.call(&["--method", "POST", &self.pulls], Some(fields), action)
        };
        let answer = match post(&content.title, content.draft) {
            Err(error) if lacks_drafts(&error) => post(&content.marked_title(DRAFT), false),
            answer => answer,
        };
        Ok(parse_one::<Pull>(&answer?, action)?.html_url)
    }

    fn update(&self, request: &Request, content: &Content) -> Result<(), Error> {
        let pull = self.patch(
            request.number,
            json!({ "title": content.title, "body": content.body, "base": content.base }),
        )?;
        if pull.draft == content.draft {
            return Ok(());
        }
        match self.set_draft(&pull, content.draft) {
            Err(error) if lacks_drafts(&error) => {
                self.patch(request.number, json!({ "title": content.marked_title(DRAFT) })).map(drop)
            }
            result => result,
        }
    }
}
