"""The pull request calls of GitHub's and GitLab's APIs, served over TLS on loopback."""

import json
import re
import ssl
import subprocess
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

TOKEN = "token-of-the-mock"
Json = dict[str, Any]
Answer = tuple[int, Json | list[Json]]


@dataclass
class Request:
    number: int
    title: str
    body: str
    head: str
    base: str
    draft: bool = False
    from_fork: bool = False


@dataclass
class Project:
    path: str
    bare: Path
    requests: list[Request] = field(default_factory=list)
    has_drafts: bool = True
    # What the next call that changes something gets in place of its answer.
    refusal: Answer | None = None
    # The headers of the rate limit errors that the next calls which change something get, one each.
    limits: list[dict[str, str]] = field(default_factory=list)

    def add(self, title: str, body: str, head: str, base: str) -> Request:
        self.requests.append(Request(len(self.requests) + 1, title, body, head, base))
        return self.requests[-1]

    def has_branch(self, name: str) -> bool:
        return subprocess.run(["git", "-C", self.bare, "show-ref", "-q", f"refs/heads/{name}"]).returncode == 0

    def has_request(self, head: str) -> bool:
        return any(request.head == head and not request.from_fork for request in self.requests)


class Server(ThreadingHTTPServer):
    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        # The folder of a server with a relative URL, such as "/gitlab".
        self.prefix = ""
        self.projects: dict[str, Project] = {}
        self.certificate, key = folder / "certificate.pem", folder / "key.pem"
        options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=mock -addext subjectAltName=IP:127.0.0.1"
        command = ["openssl", *options.split(), "-out", str(self.certificate), "-keyout", str(key)]
        subprocess.run(command, check=True, capture_output=True)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, key)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def link(self, project: Project, request: Request) -> str:
        return f"https://{self.host}/{project.path}/requests/{request.number}"


def invalid(message: str) -> Answer:
    return 422, {"message": "Validation Failed", "errors": [{"code": "custom", "message": message}]}


class Handler(BaseHTTPRequestHandler):
    server: Server

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def serve(self) -> None:
        url = urlsplit(self.path)
        self.query = dict(parse_qsl(url.query))
        self.extra_headers: dict[str, str] = {}
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        is_json = self.headers.get_content_type() == "application/json"
        status, value = self.route(url.path, json.loads(data) if data and is_json else {})
        text = json.dumps(value).encode()
        self.send_response(status)
        headers = {"Content-Type": "application/json", "Content-Length": str(len(text)), **self.extra_headers}
        for name, header in headers.items():
            self.send_header(name, header)
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PATCH = do_PUT = serve

    def route(self, path: str, fields: Json) -> Answer:
        if not path.startswith(self.server.prefix):
            return 404, {"message": "Not Found"}
        path = path.removeprefix(self.server.prefix)
        is_gitlab = path.startswith("/api/v4/")
        if TOKEN not in f"{self.headers['Authorization']} {self.headers['Private-Token']}":
            return 401, {"message": "401 Unauthorized" if is_gitlab else "Bad credentials"}
        if path == "/api/graphql":
            return self.graphql(fields)
        if path in ("/api/v3/", "/api/v4/user"):
            return 200, {"id": 1, "username": "bot"}
        pattern = "/api/v4/projects/([^/]+)/merge_requests" if is_gitlab else "/api/v3/repos/([^/]+/[^/]+)/pulls"
        match = re.fullmatch(pattern + r"(?:/(\d+))?", path)
        project = self.server.projects.get(unquote(match[1])) if match else None
        if not match or not project:
            return 404, {"message": "404 Project Not Found" if is_gitlab else "Not Found"}
        if self.command != "GET" and project.limits:
            self.extra_headers = project.limits.pop(0)
            return (429, {"message": "Retry later"}) if is_gitlab else (403, {"message": "API rate limit exceeded"})
        if self.command != "GET" and project.refusal:
            refusal, project.refusal = project.refusal, None
            return refusal
        request = project.requests[int(match[2]) - 1] if match[2] else None
        return (self.gitlab if is_gitlab else self.github)(project, request, fields)

    def page(self, items: list[Json], default_size: int) -> Answer:
        """Newest first, with a Link header while there is more."""
        size, number = min(int(self.query.get("per_page", default_size)), 100), int(self.query.get("page", 1))
        if number * size < len(items):
            url = f"https://{self.server.host}{urlsplit(self.path).path}"
            self.extra_headers["Link"] = f'<{url}?{urlencode({**self.query, "page": number + 1})}>; rel="next"'
        return 200, items[::-1][(number - 1) * size : number * size]

    def github(self, project: Project, request: Request | None, fields: Json) -> Answer:
        def shown(it: Request) -> Json:
            return {
                "number": it.number,
                "node_id": f"{project.path}#{it.number}",
                "html_url": self.server.link(project, it),
                "title": it.title,
                "body": it.body or None,
                "draft": it.draft,
                "head": {"ref": it.head, "repo": {"id": 2 if it.from_fork else 1}},
                "base": {"ref": it.base, "repo": {"id": 1}},
            }

        if self.command == "GET" and not request:
            return self.page([shown(it) for it in project.requests], 30)
        if len(fields.get("body", "")) > 65536:
            return invalid("body is too long (maximum is 65536 characters)")
        if self.command == "POST" and not request:
            if not (project.has_branch(fields["head"]) and project.has_branch(fields["base"])):
                return invalid("no such branch")
            if project.has_request(fields["head"]):
                return invalid("A pull request already exists")
            if fields.get("draft") and not project.has_drafts:
                return invalid("Draft pull requests are not supported in this repository.")
            request = project.add(fields["title"], fields["body"], fields["head"], fields["base"])
            request.draft = fields.get("draft") is True
            return 201, shown(request)
        if self.command == "PATCH" and request:
            for name in fields.keys() & {"title", "body", "base"}:
                setattr(request, name, fields[name])
            return 200, shown(request)
        return 404, {"message": "Not Found"}

    def graphql(self, fields: Json) -> Answer:
        if "viewer" in fields["query"]:
            return 200, {"data": {"viewer": {"login": "bot"}}}
        mutations = "convertPullRequestToDraft|markPullRequestReadyForReview"
        match = re.search(rf"({mutations})\(input: {{pullRequestId: \$(\w+)}}\)", fields["query"])
        if not match:
            return 200, {"errors": [{"message": "unknown mutation"}]}
        path, number = fields["variables"][match[2]].split("#")
        project = self.server.projects[path]
        if not project.has_drafts:
            return 200, {"errors": [{"message": "Draft pull requests are not supported in this repository."}]}
        project.requests[int(number) - 1].draft = match[1] == "convertPullRequestToDraft"
        return 200, {"data": {match[1]: {"clientMutationId": None}}}

    def gitlab(self, project: Project, request: Request | None, fields: Json) -> Answer:
        def shown(it: Request) -> Json:
            return {
                "id": 1000 + it.number,
                "iid": it.number,
                "web_url": self.server.link(project, it),
                "title": it.title,
                "description": it.body or None,
                "draft": it.draft,
                "source_branch": it.head,
                "target_branch": it.base,
                "source_project_id": 2 if it.from_fork else 1,
                "target_project_id": 1,
            }

        if self.command == "GET" and not request:
            wanted = [it for it in project.requests if it.head == self.query.get("source_branch", it.head)]
            return self.page([shown(it) for it in wanted], 20)
        if self.command == "POST" and not request:
            if missing := {"title", "source_branch", "target_branch"} - fields.keys():
                return 400, {"error": f"{', '.join(missing)} is missing"}
            if project.has_request(fields["source_branch"]):
                return 409, {"message": ["Another open merge request already exists for this source branch"]}
            request = project.add("", "", fields["source_branch"], "")
        elif self.command != "PUT" or not request:
            return 404, {"error": "404 Not Found"}
        request.title, request.base = fields.get("title", request.title), fields.get("target_branch", request.base)
        request.body = fields.get("description", request.body).strip()
        request.draft = request.title.startswith("Draft:")
        return (201 if self.command == "POST" else 200), shown(request)
