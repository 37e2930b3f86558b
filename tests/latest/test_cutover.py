"""`tflift cutover` takes an estate on a mock S3 to today's providers, and back."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import sys
import tempfile
import unittest
from http.client import HTTPConnection
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "oracle"))
from runner import HERE, TOOLCHAIN, Run, forget_init, init, run, tflift  # noqa: E402

oracle = ModuleType("same_plan_latest")
SourceFileLoader("same_plan_latest", str(HERE / "same-plan-latest")).exec_module(oracle)

OLD = "terraform-0.11"
NEW = "terraform-1"
BUCKET = "latest-states"
PROVIDER = (Path(__file__).parent / "cases/latest-from-aws-3/provider.tf").read_text()
SETTINGS = f"""
    bucket                      = "{BUCKET}"
    key                         = "KEY"
    region                      = "us-east-1"
    endpoint                    = "http://127.0.0.1:5000"
    force_path_style            = true
    skip_credentials_validation = true
    skip_metadata_api_check     = true
"""
ROOTS = {
    "logs": """
resource "aws_cloudwatch_log_group" "app" {
  name = "NAME"
}

resource "aws_s3_bucket" "store" {
  bucket = "store_NAME"

  versioning {
    enabled = true
  }
}

output "streams" {
  value = "${aws_cloudwatch_log_group.app.arn}"
}
""",
    "app": f"""
data "terraform_remote_state" "logs" {{
  backend = "s3"

  config {{{SETTINGS.replace("KEY", "logs")}  }}
}}

resource "random_id" "suffix" {{
  byte_length = 4

  keepers {{
    streams = "${{data.terraform_remote_state.logs.streams}}"
  }}
}}

resource "aws_s3_bucket_object" "suffix" {{
  bucket  = "store_NAME"
  key     = "suffix"
  content = "${{random_id.suffix.b64}}"
}}
""",
}


def s3(method: str, path: str) -> bytes:
    authorization = "AWS4-HMAC-SHA256 Credential=test/20200101/us-east-1/s3/aws4_request, Signature=0"
    connection = HTTPConnection("127.0.0.1", 5000, timeout=60)
    try:
        connection.request(method, f"/{BUCKET}{path}", headers={"Authorization": authorization})
        return connection.getresponse().read()
    finally:
        connection.close()


def stored(root: str) -> Any:
    return json.loads(s3("GET", f"/{root}"))


def types_in(root: str) -> set[str]:
    return {resource["type"] for resource in stored(root)["resources"]}


class Cutover(unittest.TestCase):
    def setUp(self) -> None:
        keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true"}
        self.enterContext(patch.dict(os.environ, keys))
        server = oracle.start_mock_aws()
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        s3("PUT", "")
        self.tree = Path(tempfile.mkdtemp(prefix="latest-")).resolve()
        self.addCleanup(shutil.rmtree, self.tree)

    def add(self, root: str) -> None:
        (self.tree / root).mkdir()
        backend = f'terraform {{\n  backend "s3" {{{SETTINGS.replace("KEY", root)}  }}\n}}\n'
        (self.tree / root / "main.tf").write_text(backend + PROVIDER + ROOTS[root].replace("NAME", "estate"))
        self.expect(0, init(self.tree / root, OLD))
        self.expect(0, run(self.tree / root, OLD, "apply", "-auto-approve"))
        forget_init(self.tree / root)

    def expect(self, code: int, step: Run) -> Run:
        self.assertEqual(step.code, code, step.out + step.err)
        return step

    def cutover(self, *arguments: str, plugins: str = "latest") -> dict[str, str]:
        flags = ["--terraform", NEW, "--old-terraform", OLD, "--plugin-dir", str(TOOLCHAIN / plugins)]
        report = self.expect(0, run(self.tree, tflift(), "cutover", *flags, "--format", "json", *arguments)).out
        return {row["root"]: row["status"] for row in json.loads(report)["states"]}

    def assert_no_change(self, root: str) -> None:
        self.expect(0, run(self.tree / root, NEW, "init", f"-plugin-dir={TOOLCHAIN / 'latest'}"))
        self.expect(0, run(self.tree / root, NEW, "plan", "-detailed-exitcode"))

    def test_an_estate_goes_from_0_11_to_the_latest_aws_and_back_after_a_refresh(self) -> None:
        for root in ROOTS:
            self.add(root)
        self.expect(0, run(self.tree, tflift(), "--write", "--providers", "latest", "."))
        self.assertEqual(self.cutover("--write"), {"logs": "done", "app": "done"})
        self.assertIn("aws_s3_bucket_versioning", types_in("logs"))
        self.assertIn("aws_s3_object", types_in("app"))
        for root in ROOTS:
            self.assert_no_change(root)
            self.expect(0, run(self.tree / root, NEW, "apply", "-refresh-only", "-auto-approve"))
        self.assertEqual(self.cutover(), {"logs": "done", "app": "done"})

        self.assertEqual(self.cutover("--undo", "--write"), {"logs": "done", "app": "done"})
        self.assertEqual([stored(root)["version"] for root in ROOTS], [3, 3])

    def test_a_state_that_is_on_1_x_is_moved_in_a_second_step(self) -> None:
        self.add("logs")
        self.expect(0, run(self.tree, tflift(), "--write", "."))
        self.assertEqual(self.cutover("--write", plugins="mirror"), {"logs": "done"})

        self.assertEqual(self.cutover("--providers", "latest"), {"logs": "ready"})
        self.expect(0, run(self.tree, tflift(), "--write", "--providers", "latest", "."))
        self.assertEqual(self.cutover("--write"), {"logs": "done"})
        self.assertIn("aws_s3_bucket_versioning", types_in("logs"))
        self.assertEqual(self.cutover("--undo", "--write"), {"logs": "done"})
        self.assertNotIn("aws_s3_bucket_versioning", types_in("logs"))

    def test_the_commands_that_tflift_state_prints_move_a_state_by_hand(self) -> None:
        self.add("logs")
        root = self.tree / "logs"
        (root / "pulled.tfstate").write_text(json.dumps(stored("logs")))
        self.expect(0, run(self.tree, tflift(), "--write", "--providers", "latest", "."))
        report = self.expect(0, run(root, tflift(), "state", "pulled.tfstate", "--config", ".", "--write")).out
        commands = [line for line in report.splitlines() if line.startswith(" " * 7)]
        # The first `init` may fail, as its comment says.
        commands = [line.replace("# go on only if", "|| true #") for line in commands]
        plugins = shlex.quote(f"-plugin-dir={TOOLCHAIN / 'latest'}")
        script = f'export TF_CLI_ARGS_init={plugins} TF_CLI_ARGS_apply=-auto-approve\nterraform() {{ {NEW} "$@"; }}\n'
        self.expect(0, run(root, "bash", "-e", "-c", script + "\n".join(commands)))
        self.assert_no_change("logs")
