"""`tflift pr` with the real `tea` and a real Gitea. Run it under tests/oracle/forge."""

import json
import os
import urllib.request
from pathlib import Path
from typing import Any

import contract
from contract import BRANCH, READY, Pull, commit, git


def api(method: str, path: str, **fields: object) -> Any:
    headers = {"Authorization": f"token {os.environ['GITEA_TOKEN']}", "Content-Type": "application/json"}
    data = json.dumps(fields).encode() if fields else None
    request = urllib.request.Request(f"{os.environ['GITEA_URL']}/api/v1/{path}", data, headers, method=method)
    with urllib.request.urlopen(request) as answer:
        return json.load(answer)


class Gitea(contract.Contract):
    client = "tea"
    forge = "gitea"

    def create_remote(self, name: str) -> str:
        return str(api("POST", "user/repos", name=name, default_branch="trunk")["clone_url"])

    def pulls(self, clone: Path) -> list[Pull]:
        if api("GET", f"repos/bot/{clone.name}")["empty"]:
            return []  # Gitea has yet to take in the first push.
        pulls = api("GET", f"repos/bot/{clone.name}/pulls?state=open")
        ours = [pull for pull in pulls if pull["head"]["ref"] == BRANCH]
        return [Pull(it["number"], it["html_url"], it["body"], it["base"]["ref"], it["draft"]) for it in ours]

    def edit_body(self, clone: Path, pull: Pull, body: str) -> None:
        api("PATCH", f"repos/bot/{clone.name}/pulls/{pull.number}", body=body)

    def refuse_pushes(self, clone: Path) -> None:
        api("POST", f"repos/bot/{clone.name}/branch_protections", rule_name="tflift/*", enable_push=False)

    def wrong_login(self) -> dict[str, str]:
        settings = Path(os.environ["XDG_CONFIG_HOME"], "tea/config.yml").read_text()
        (self.home / "tea").mkdir()
        (self.home / "tea/config.yml").write_text(settings.replace(os.environ["GITEA_TOKEN"], "0" * 40))
        return {"XDG_CONFIG_HOME": str(self.home)}

    def test_the_pull_request_is_found_on_a_later_page(self) -> None:
        clone = self.clone("paged", READY)
        self.pr(0, clone)
        commit(clone, "other.txt", "other")
        branches = [f"other-{number}" for number in range(51)]
        git(clone, "push", "-q", "origin", *(f"HEAD:refs/heads/{branch}" for branch in branches))
        for branch in branches:
            api("POST", f"repos/bot/{clone.name}/pulls", title=branch, head=branch, base="trunk")
        first_page = api("GET", f"repos/bot/{clone.name}/pulls?state=open&limit=50")
        self.assertNotIn(BRANCH, [pull["head"]["ref"] for pull in first_page])
        self.assertIn("up to date", self.pr(0, clone))
