"""What `tflift pr` must do on every forge. Each forge's test file mixes this into a TestCase."""

import os
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

BRANCH = "tflift/migrate"
READY = 'variable "name" {\n  type = "string"\n}\n\noutput "name" {\n  value = "${var.name}"\n}\n'
MANUAL = "# TFLIFT-TODO(set-order): ask @someone, who knows the order\n" + READY
MODERN = 'terraform {\n  required_version = ">= 1.0"\n}\n\noutput "name" {\n  value = "a"\n}\n'


@dataclass
class Pull:
    """An open pull request from tflift's branch, as the forge reports it."""

    number: int
    url: str
    body: str
    base: str
    draft: bool


def git(folder: Path, *args: str) -> str:
    identity = ["-c", "user.name=person", "-c", "user.email=person@example.com"]
    done = subprocess.run(["git", "-C", folder, *identity, *args], capture_output=True, text=True)
    assert done.returncode == 0, f"git {args}: {done.stderr}"
    return done.stdout.strip()


def commit(clone: Path, name: str, text: str) -> None:
    (clone / name).parent.mkdir(exist_ok=True)
    (clone / name).write_text(text)
    git(clone, "add", name)
    git(clone, "commit", "-qm", f"Write {name}")


def tip(clone: Path) -> str:
    """The commit of tflift's branch on the remote, or nothing."""
    return git(clone, "ls-remote", "origin", BRANCH).partition("\t")[0]


def checkout_state(clone: Path) -> object:
    files = {path: path.read_bytes() for path in clone.rglob("*") if path.is_file() and ".git" not in path.parts}
    listings = [git(clone, *command.split()) for command in ("branch -v", "worktree list", "stash list")]
    return files, listings, (clone / ".git/index").read_bytes(), (clone / ".git/HEAD").read_bytes()


class Contract(unittest.TestCase):
    client: str
    forge: str

    def create_remote(self, name: str) -> str:
        """Creates an empty repository whose default branch is `trunk`, and gives its URL."""
        raise NotImplementedError

    def pulls(self, clone: Path) -> list[Pull]:
        raise NotImplementedError

    def edit_body(self, clone: Path, pull: Pull, body: str) -> None:
        raise NotImplementedError

    def refuse_pushes(self, clone: Path) -> None:
        raise NotImplementedError

    def wrong_login(self) -> dict[str, str]:
        """The environment in which the client has a token that the forge rejects."""
        raise NotImplementedError

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name)
        (self.home / "tmp").mkdir()

    def clone(self, role: str, code: str) -> Path:
        clone = self.home / f"{role}-{self.home.name.strip('_')}x"
        git(self.home, "init", "-q", "-b", "trunk", clone.name)
        git(clone, "remote", "add", "origin", self.create_remote(clone.name))
        commit(clone, "main.tf", code)
        git(clone, "push", "-q", "origin", "trunk")
        return clone

    def pr(self, code: int, *args: str | Path, env: dict[str, str] | None = None) -> str:
        """Runs `tflift pr`, checks its exit code, and gives all that it printed."""
        env = {**os.environ, "TMPDIR": str(self.home / "tmp"), **(env or {})}
        command = [os.environ["TFLIFT"], "pr", *args]
        done = subprocess.run(command, cwd=self.home, env=env, capture_output=True, text=True, start_new_session=True)
        self.assertEqual(done.returncode, code, done.stderr + done.stdout)
        self.assertEqual(list((self.home / "tmp").iterdir()), [])
        return done.stderr + done.stdout

    def test_two_runs_over_three_repositories(self) -> None:
        clones = [self.clone("ready", READY), self.clone("manual", MANUAL), self.clone("modern", MODERN)]
        first = self.pr(1, *clones)
        tips, pulls = [tip(clone) for clone in clones], [self.pulls(clone) for clone in clones]
        [ready], [manual], none = pulls
        self.assertEqual((ready.draft, ready.base, manual.draft, none, tips[2]), (False, "trunk", True, [], ""))
        self.assertRegex(manual.body, r"(?m)^- \[ \] `main.tf:1`: .*`@someone,`")
        self.assertIn("= var.name\n", git(clones[0], "show", f"{tips[0]}:main.tf"))

        second = self.pr(1, *clones)
        self.assertEqual(([tip(clone) for clone in clones], [self.pulls(clone) for clone in clones]), (tips, pulls))
        self.assertEqual(second.count("up to date"), 2)
        for output in first, second:
            self.assertTrue(ready.url in output and manual.url in output, output)

    def test_the_checkout_is_untouched_and_stays_out_of_the_pull_request(self) -> None:
        clone = self.clone("busy", READY)
        git(clone, "switch", "-qc", "feature")
        commit(clone, ".gitignore", "*.tfvars\n")
        (clone / "main.tf").write_text("work in progress")
        (clone / "secret.tfvars").write_text('name = "hunter2"\n')
        before = checkout_state(clone)
        output = self.pr(0, clone)
        self.assertEqual(checkout_state(clone), before)
        self.assertEqual({*git(clone, "ls-tree", "--name-only", tip(clone)).split()} - {"versions.tf"}, {"main.tf"})
        self.assertIn("--from 0.11 secret.tfvars", output)

    def test_the_same_pull_request_follows_the_default_branch(self) -> None:
        clone = self.clone("moving", READY)
        self.pr(0, clone)
        [first] = self.pulls(clone)
        for code, is_draft in (MANUAL, True), (READY, False):
            commit(clone, "main.tf", code)
            git(clone, "push", "-q", "origin", "trunk")
            self.assertIn("updated", self.pr(int(is_draft), clone))
            [pull] = self.pulls(clone)
            self.assertEqual((pull.number, pull.draft, "@someone" in pull.body), (first.number, is_draft, is_draft))
            self.assertEqual(git(clone, "rev-parse", f"{tip(clone)}^"), git(clone, "rev-parse", "trunk"))

    def test_a_commit_elsewhere_on_the_default_branch_is_no_reason_to_push(self) -> None:
        clone = self.clone("quiet", READY)
        self.pr(0, clone)
        for number in range(2):
            before = tip(clone)
            commit(clone, "README.md", str(number))
            git(clone, "push", "-q", "origin", "trunk")
            self.assertIn("up to date", self.pr(0, clone))
            self.assertEqual(tip(clone), before)
            git(clone, "switch", "-q", "--detach", before)
            commit(clone, "NOTES.md", str(number))
            git(clone, "push", "-q", "origin", f"HEAD:refs/heads/{BRANCH}")
            git(clone, "switch", "-q", "trunk")

    def test_a_ticked_box_stays_ticked(self) -> None:
        clone = self.clone("ticked", MANUAL)
        self.pr(1, clone)
        [pull] = self.pulls(clone)
        self.edit_body(clone, pull, pull.body.replace("- [ ]", "- [x]").replace("\n", "\r\n"))
        self.assertIn("up to date", self.pr(1, clone))
        commit(clone, "other/main.tf", READY)
        git(clone, "push", "-q", "origin", "trunk")
        self.assertIn("updated", self.pr(1, clone))
        self.assertIn("- [x] `main.tf:1`", self.pulls(clone)[0].body)

    def test_a_persons_commits_are_never_overwritten(self) -> None:
        for amend in [], ["--amend"]:
            clone = self.clone(f"shared{len(amend)}", READY)
            self.pr(0, clone)
            git(clone, "switch", "-q", "--detach", tip(clone))
            (clone / "main.tf").write_text("# mine\n")
            git(clone, "commit", "-qa", *amend, "-C", "HEAD")
            git(clone, "push", "-qf", "origin", f"HEAD:refs/heads/{BRANCH}")
            theirs = tip(clone)
            self.pr(len(amend), clone)

            git(clone, "switch", "-q", "trunk")
            commit(clone, "more.tf", 'output "more" {\n  value = "${var.name}"\n}\n')
            git(clone, "push", "-q", "origin", "trunk")
            self.assertIn("commits that tflift did not make", self.pr(1, clone))
            self.assertEqual(tip(clone), theirs)

    def test_a_shallow_clone_of_which_one_folder_is_named(self) -> None:
        clone = self.clone("deep", READY)
        commit(clone, "infra/main.tf", READY)
        git(clone, "push", "-q", "origin", "trunk")
        git(self.home, "clone", "-q", "--depth=1", git(clone, "config", "remote.origin.url"), "shallow")
        self.pr(0, "shallow/infra")
        changed = git(self.home / "shallow", "diff", "--name-only", "HEAD", tip(clone))
        self.assertEqual({*changed.split()} - {"infra/versions.tf"}, {"infra/main.tf"})
        self.assertIn("up to date", self.pr(0, "shallow/infra"))

    def test_one_that_must_not_be_merged_yet_is_a_draft_with_no_placeholder(self) -> None:
        clone = self.clone("renamed", READY + '\nresource "null_resource" "1st" {}\n')
        self.pr(0, clone)
        [pull] = self.pulls(clone)
        self.assertIn("before you plan or merge", pull.body)
        self.assertTrue(pull.draft)
        self.assertNotRegex(pull.body, r"\b(FILE|DIR|NAME|SOURCE|ROOT)\b")

    def test_a_dry_run_does_nothing(self) -> None:
        clone = self.clone("dry", MANUAL)
        output = self.pr(1, "--dry-run", clone)
        self.assertTrue("would open as a draft" in output and "  main.tf\n" in output, output)
        self.assertEqual((tip(clone), self.pulls(clone)), ("", []))

    def test_one_refused_push_does_not_stop_the_rest(self) -> None:
        refused, ready = self.clone("refused", READY), self.clone("ready", READY)
        self.refuse_pushes(refused)
        output = self.pr(2, refused, "tmp", ready)
        self.assertIn(f"{refused}: cannot push {BRANCH} to `origin`", output)
        self.assertIn("tmp: it is not in a git repository", output)
        self.assertEqual([len(self.pulls(clone)) for clone in (refused, ready)], [0, 1])

    def test_a_failed_login_leaves_no_branch(self) -> None:
        clone = self.clone("login", READY)
        output = self.pr(2, "--forge", self.forge, clone, env=self.wrong_login())
        self.assertRegex(output, f"(?s)did not accept the login.*401.*Log in with `{self.client} ")
        self.assertEqual(tip(clone), "")

    def test_a_missing_client_leaves_no_branch(self) -> None:
        clone = self.clone("client", READY)
        (self.home / "bin").mkdir()
        (self.home / "bin/git").symlink_to(Path(git(clone, "--exec-path")) / "git")
        env = {"PATH": str(self.home / "bin")}
        self.assertIn(f"cannot run `{self.client}`", self.pr(2, "--forge", self.forge, clone, env=env))
        preview = self.pr(2, "--dry-run", "--forge", self.forge, clone, env=env)
        self.assertRegex(preview, f"(?s)cannot run `{self.client}`.*## Transforms.*would fail")
        self.assertIn("pass --forge", self.pr(2, clone, env=env))
        self.assertEqual(tip(clone), "")
