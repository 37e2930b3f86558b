"""`tflift pr` with the real `tea` and a real Gitea. Run it under tests/oracle/forge."""

import json
import os
import subprocess
import urllib.request
from pathlib import Path
from typing import Any

import contract
from contract import BRANCH, READY, Pull, commit, git, tip


def api(method: str, path: str, **fields: object) -> Any:
    headers = {"Authorization": f"token {os.environ['GITEA_TOKEN']}", "Content-Type": "application/json"}
    data = json.dumps(fields).encode() if fields else None
    request = urllib.request.Request(f"{os.environ['GITEA_URL']}/api/v1/{path}", data, headers, method=method)
    with urllib.request.urlopen(request) as answer:
        return json.loads(answer.read() or "null")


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

    def terraform(self, program: str, folder: Path, *args: str) -> None:
        done = subprocess.run([program, *args], cwd=folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr + done.stdout)

    def test_a_rehearsal_puts_its_table_in_the_body(self) -> None:
        code = 'resource "null_resource" "server" {\n  triggers {\n    size = "${7 / 2}"\n  }\n}\n'
        clone = self.clone("rehearsed", code)
        toolchain = Path(os.environ["TF_TOOLCHAIN"])
        self.terraform("terraform-0.11", clone, "init", f"-plugin-dir={toolchain / 'legacy'}")
        self.terraform("terraform-0.11", clone, "apply", "-auto-approve")
        commit(clone, "terraform.tfstate", (clone / "terraform.tfstate").read_text())
        git(clone, "push", "-q", "origin", "trunk")
        flags = ["--rehearse", "--terraform", "terraform-1", "--plugin-dir", str(toolchain / "mirror")]
        self.pr(0, *flags, clone)
        [pull] = self.pulls(clone)
        self.assertRegex(pull.body, r"(?m)^\|.*ready.*the plan is empty")
        self.assertFalse(pull.draft)

        commit(clone, "main.tf", code.replace("7 / 2", "9 / 2"))
        git(clone, "push", "-q", "origin", "trunk")
        self.pr(1, *flags, clone)
        [pull] = self.pulls(clone)
        self.assertRegex(pull.body, r"(?m)^\|.*changes.*1 resource would change")
        self.assertTrue(pull.draft)

    def test_a_vendored_branch_works_without_the_module_repository(self) -> None:
        library = self.clone("library", READY)
        git(library, "push", "-q", "origin", "HEAD:refs/tags/v1")
        source = f"git::{git(library, 'remote', 'get-url', 'origin')}?ref=v1"
        call = f'module "label" {{\n  source = "{source}"\n  name   = "${{terraform.workspace}}"\n}}\n'
        clone = self.clone("caller", call)
        self.assertIn("opened", self.pr(0, "--vendor", "vendor", clone))

        branch = tip(clone)
        copy = f"vendor/{library.name}-v1"
        self.assertEqual(git(clone, "rev-parse", f"{branch}~2"), git(clone, "rev-parse", "trunk"))
        copied = git(clone, "diff", "--name-only", "trunk", f"{branch}~1").split()
        self.assertEqual(copied, [f"{copy}/ORIGIN.md", f"{copy}/main.tf"])
        self.assertEqual(git(clone, "show", f"{branch}~1:{copy}/main.tf"), READY.strip())
        self.assertIn("Copied modules", self.pulls(clone)[0].body)

        # From here on, only the clone's .terraform/modules has the module.
        self.terraform("terraform-0.11", clone, "get")
        api("DELETE", f"repos/bot/{library.name}")
        commit(clone, "README.md", "A change elsewhere.")
        git(clone, "push", "-q", "origin", "trunk")
        before = contract.checkout_state(clone)
        self.assertIn("up to date", self.pr(0, "--vendor", "vendor", clone))
        self.assertEqual((tip(clone), contract.checkout_state(clone)), (branch, before))

        git(self.home, "clone", "-q", "-b", BRANCH, git(clone, "remote", "get-url", "origin"), "review")
        self.terraform("terraform-1", self.home / "review", "init")
        self.terraform("terraform-1", self.home / "review", "validate")
