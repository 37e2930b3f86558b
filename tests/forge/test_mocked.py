"""`tflift pr` with the real `gh` and `glab`, against mock_forge. Run it under tests/oracle/offline."""

import os
import subprocess
import time
from pathlib import Path
from unittest import mock

import contract
from contract import BRANCH, MANUAL, READY, Pull, commit, git, tip
from mock_forge import TOKEN, Project, Server


class Mocked(contract.Contract):
    """Git reaches each project as a bare repository, through `insteadOf`."""

    group: str

    def login(self, token: str) -> dict[str, str]:
        raise NotImplementedError

    def setUp(self) -> None:
        super().setUp()
        self.server = Server(self.home)
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        env = {
            "PATH": os.environ["PATH"],
            "TFLIFT": os.environ["TFLIFT"],
            "HOME": str(self.home),
            "SSL_CERT_FILE": str(self.server.certificate),
            "DO_NOT_TRACK": "1",
            "GLAB_SEND_TELEMETRY": "false",
            **self.login(TOKEN),
        }
        patch = mock.patch.dict(os.environ, env, clear=True)
        patch.start()
        self.addCleanup(patch.stop)
        git(self.home, "config", "--global", f"url.file://{self.home}/bare/.insteadOf", f"https://{self.server.host}/")

    def create_remote(self, name: str) -> str:
        path = f"{self.group}/{name}"
        git(self.home, "init", "-q", "--bare", "-b", "trunk", f"bare/{path}.git")
        self.server.projects[path] = Project(path, self.home / f"bare/{path}.git")
        return f"https://{self.server.host}/{path}.git"

    def project(self, clone: Path) -> Project:
        return self.server.projects[f"{self.group}/{clone.name}"]

    def pulls(self, clone: Path) -> list[Pull]:
        project = self.project(clone)
        ours = [it for it in project.requests if it.head == BRANCH and not it.from_fork]
        return [Pull(it.number, self.server.link(project, it), it.body, it.base, it.draft) for it in ours]

    def edit_body(self, clone: Path, pull: Pull, body: str) -> None:
        self.project(clone).requests[pull.number - 1].body = body

    def refuse_pushes(self, clone: Path) -> None:
        hook = self.project(clone).bare / "hooks/pre-receive"
        hook.write_text("#!/bin/sh\necho protected branch\nexit 1\n")
        hook.chmod(0o755)

    def wrong_login(self) -> dict[str, str]:
        return self.login("expired")

    def test_the_pull_request_is_found_behind_pages_of_forks(self) -> None:
        clone = self.clone("paged", READY)
        self.pr(0, clone)
        for _ in range(230):
            self.project(clone).add("From a fork", "", BRANCH, "trunk").from_fork = True
        self.assertRegex(self.pr(0, clone), r"up to date +\S+/requests/1\n")

    def test_a_refusal_is_quoted_and_the_next_run_goes_on_from_there(self) -> None:
        clone = self.clone("refused", READY)
        self.project(clone).refusal = 403, {"message": "Resource not accessible"}
        self.assertRegex(self.pr(2, clone), r"cannot open the \w+ request:\n.*not accessible")
        pushed = tip(clone)
        self.pr(0, clone)
        self.assertEqual((tip(clone), len(self.pulls(clone))), (pushed, 1))

    def test_a_rate_limit_is_waited_out(self) -> None:
        clones = [self.clone("limited", READY), self.clone("next", READY)]
        self.project(clones[0]).limits = [{"Retry-After": "1"}, {"Retry-After": "0"}]
        self.assertRegex(self.pr(0, *clones), r"trying again in 1 s\n.*trying again in 0 s\n")
        self.assertEqual([len(self.pulls(clone)) for clone in clones], [1, 1])

    def test_a_rate_limit_that_does_not_end_stops_the_run(self) -> None:
        tomorrow = str(int(time.time()) + 86400)
        used_up = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": tomorrow}
        for number, limits in enumerate([[used_up], [{"Retry-After": "0"}] * 7]):
            clones = [self.clone(f"limited{number}", READY), self.clone(f"next{number}", READY)]
            self.project(clones[0]).limits = limits
            self.assertIn("remaining repositories were skipped", self.pr(2, *clones))
            self.assertEqual((self.project(clones[0]).limits, tip(clones[1])), ([], ""))

    def test_an_interrupt_leaves_no_worktree_and_starts_no_other_repository(self) -> None:
        clones = [self.clone("first", READY), self.clone("second", READY)]
        # A filter runs in the middle of the worktree's checkout, and this one is Ctrl-C for tflift's process group.
        git(clones[0], "config", "filter.stop.smudge", "kill -INT 0")
        (clones[0] / ".git/info/attributes").write_text("*.tf filter=stop\n")
        self.assertIn("interrupted", self.pr(2, *clones))
        self.assertEqual(git(clones[0], "worktree", "list").count("\n"), 0)
        self.assertEqual([tip(clone) for clone in clones], ["", ""])

    def test_a_project_that_the_login_cannot_see(self) -> None:
        clone = self.clone("hidden", READY)
        self.server.projects.clear()
        self.assertRegex(self.pr(2, clone), r"cannot list the \w+ requests:\n.*Not Found")
        self.assertEqual(tip(clone), "")


class GitHub(Mocked):
    client = "gh"
    forge = "github"
    group = "acme"

    def login(self, token: str) -> dict[str, str]:
        return {"GH_HOST": self.server.host, "GH_ENTERPRISE_TOKEN": token}

    def test_a_title_marks_the_draft_where_there_are_no_drafts(self) -> None:
        clone = self.clone("free", MANUAL)
        self.project(clone).has_drafts = False
        for number, code in enumerate([MANUAL, READY, MANUAL]):
            commit(clone, "main.tf", f"{code}# {number}\n")
            git(clone, "push", "-q", "origin", "trunk")
            self.pr(int(code == MANUAL), clone)
            [request] = self.project(clone).requests
            self.assertEqual(request.title, "WIP: " * (code == MANUAL) + "Migrate to Terraform 1.x")

    def test_the_action_opens_a_draft_and_succeeds(self) -> None:
        clone = self.clone("action", MANUAL)
        env = {
            **os.environ,
            "PATH": f"{Path(os.environ['TFLIFT']).parent}:{os.environ['PATH']}",
            "GITHUB_OUTPUT": str(self.home / "output"),
            "GITHUB_STEP_SUMMARY": str(self.home / "summary"),
            "INPUT_COMMAND": "pr",
            "INPUT_PATHS": ".",
            "INPUT_ARGS": "--target opentofu",
        }
        script = Path(__file__).resolve().parents[2] / ".github/action/run.sh"
        subprocess.run([script], cwd=clone, env=env, check=True, capture_output=True)
        [pull] = self.pulls(clone)
        self.assertTrue(pull.draft and "OpenTofu" in pull.body)
        self.assertIn(pull.url, (self.home / "summary").read_text())
        self.assertEqual((self.home / "output").read_text(), "exit-code=1\n")


class GitLab(Mocked):
    client = "glab"
    forge = "gitlab"
    group = "acme/platform"

    def login(self, token: str) -> dict[str, str]:
        folder = self.home / f"glab-{token}"
        folder.mkdir()
        (folder / "config.yml").write_text(f'hosts:\n  "{self.server.host}":\n    token: {token}\n')
        (folder / "config.yml").chmod(0o600)
        # The last keeps `glab` from ever falling back on its default host.
        return {"GLAB_CONFIG_DIR": str(folder), "GITLAB_HOST": self.server.host}

    def test_a_server_under_a_relative_url(self) -> None:
        clone = self.clone("relative", READY)
        self.server.prefix = "/gitlab"
        with (Path(os.environ["GLAB_CONFIG_DIR"]) / "config.yml").open("a") as config:
            config.write("    subfolder: gitlab\n")
        server = f"https://{self.server.host}/gitlab/"
        git(self.home, "config", "--global", "--add", f"url.file://{self.home}/bare/.insteadOf", server)
        git(clone, "remote", "set-url", "origin", f"{server}{self.project(clone).path}.git")
        self.pr(0, clone)
        self.assertEqual(len(self.pulls(clone)), 1)
