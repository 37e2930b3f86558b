//! GitLab, through `glab`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Address, BRANCH, Content, Error, Forge, Request, Response, client, file_with, parse, parse_one, process,
    refusal, split_draft,
};
use crate::system::escape::url_part;

const DRAFT: [&str; 3] = ["Draft:", "[Draft]", "(Draft)"];

pub(super) struct GitLab {
    host: String,
    merge_requests: String,
}

#[derive(Deserialize)]
struct MergeRequest {
    iid: u64,
    web_url: String,
    title: String,
    description: Option<String>,
    source_branch: String,
    target_branch: String,
    source_project_id: Option<u64>,
    target_project_id: Option<u64>,
}

impl GitLab {
    pub(super) fn new(address: &Address) -> Self {
        let folder = server_folder(address).map(|folder| folder + "/");
        let project =
            folder.and_then(|folder| address.project.strip_prefix(&folder)).unwrap_or(&address.project);
        let merge_requests = format!("projects/{}/merge_requests", url_part(project.as_bytes()));
        Self { host: address.authority(), merge_requests }
    }

    fn call(&self, args: &[&str], input: Option<Value>, action: &str) -> Result<Vec<u8>, Error> {
        let mut glab = client("glab");
        // Unlike `--hostname`, this takes a port.
        glab.env("GITLAB_HOST", &self.host).args(["api", "--include"]).args(args);
        let input = input.map(|input| file_with(&input.to_string())).transpose()?;
        if let Some(file) = &input {
            glab.args(["--header", "Content-Type: application/json", "--input"]).arg(file.path());
        }
        let output = process::output(&mut glab)?;
        let response = Response::parse(&output.stdout);
        if output.status.success() {
            return Ok(response.body);
        }
        let output = refusal(&output, &response);
        Err(if output.contains("HTTP 401") || output.contains("Unauthenticated") {
            let command = format!("glab auth login --hostname {}", self.host);
            Error::Login { forge: self.host.clone(), output, command }
        } else {
            response.error(action, output)
        })
    }
}

/// The folder of a server that has a relative URL, such as `https://host/gitlab`, from the settings of `glab`.
fn server_folder(address: &Address) -> Option<String> {
    // An SSH remote has no such folder, and a project needs two parts of its own.
    if !address.is_web || address.project.matches('/').count() < 2 {
        return None;
    }
    let setting = |name: &str| {
        let mut glab = client("glab");
        glab.args(["config", "get", name, "--host", &address.authority()]);
        process::text(&mut glab, "read the settings of `glab`").ok().filter(|value| !value.is_empty())
    };
    let folder = setting("subfolder").or_else(|| Some(setting("api_host")?.split_once('/')?.1.to_owned()))?;
    Some(folder.trim_matches('/').to_owned())
}

fn fields(content: &Content) -> Value {
    json!({ "title": content.marked_title(DRAFT[0]), "description": content.body, "target_branch": content.base })
}

impl Forge for GitLab {
    fn find(&self) -> Result<Option<Request>, Error> {
        let action = "list the merge requests";
        let endpoint =
            format!("{}?state=opened&source_branch={}", self.merge_requests, url_part(BRANCH.as_bytes()));
        let pages: Vec<Vec<MergeRequest>> =
            parse(&self.call(&["--paginate", &endpoint], None, action)?, action)?;
        let is_ours =
            |it: &MergeRequest| it.source_branch == BRANCH && it.source_project_id == it.target_project_id;
        Ok(pages.into_iter().flatten().find(is_ours).map(|it| {
            let (title, draft) = split_draft(&it.title, &DRAFT);
            let content =
                Content { title, body: it.description.unwrap_or_default(), base: it.target_branch, draft };
            Request { number: it.iid, url: it.web_url, content }
        }))
    }

    fn create(&self, content: &Content) -> Result<String, Error> {
        let action = "open the merge request";
        let mut fields = fields(content);
        fields["source_branch"] = json!(BRANCH);
        let answer = self.call(&["--method", "POST", &self.merge_requests], Some(fields), action)?;
        Ok(parse_one::<MergeRequest>(&answer, action)?.web_url)
    }

    fn update(&self, request: &Request, content: &Content) -> Result<(), Error> {
        let endpoint = format!("{}/{}", self.merge_requests, request.number);
        self.call(&["--method", "PUT", &endpoint], Some(fields(content)), "update the merge request")
            .map(drop)
    }
}
