"""`tflift cutover` on a Terragrunt 0.18 tree whose states are in a mock S3."""

from __future__ import annotations

import json
import os
import shutil
import sys
import tempfile
import unittest
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "oracle"))
from estates import same_plan  # noqa: E402
from runner import TOOLCHAIN, Run, init, run, tflift  # noqa: E402

BUCKET = "terragrunt-states"
BACKEND = f"""
      bucket                      = "{BUCKET}"
      region                      = "us-east-1"
      endpoint                    = "http://127.0.0.1:5000"
      force_path_style            = true
      skip_credentials_validation = true
      skip_metadata_api_check     = true
"""
PARENT = """terragrunt = {
  remote_state {
    backend = "s3"

    config {BACKEND      key = "${path_relative_to_include()}/terraform.tfstate"
    }
  }

  terraform {
    extra_arguments "owner" {
      commands  = ["${get_terraform_commands_that_need_vars()}"]
      arguments = ["-var", "owner=ops"]
    }
  }
}
""".replace("BACKEND", BACKEND)
UNIT = """terragrunt = {
  include {
    path = "${find_in_parent_folders()}"
  }

  terraform {
    source = "../modules//service"
  }

  dependencies {
    paths = NEEDS
  }
}

public = true
"""
MODULE = """terraform {
  backend "s3" {}
}

variable "owner" {}
variable "public" {}

resource "null_resource" "1st" {
  triggers {
    options = "owner=${var.owner} public=${var.public}"
  }
}
"""
UNITS = {"network": [], "app": ["../network"]}


def s3(method: str, path: str) -> bytes:
    authorization = "AWS4-HMAC-SHA256 Credential=test/20200101/us-east-1/s3/aws4_request, Signature=0"
    connection = HTTPConnection("127.0.0.1", 5000, timeout=60)
    try:
        connection.request(method, f"/{BUCKET}{path}", headers={"Authorization": authorization})
        return connection.getresponse().read()
    finally:
        connection.close()


def versions() -> list[int]:
    return [json.loads(s3("GET", f"/{unit}/terraform.tfstate"))["version"] for unit in UNITS]


class Cutover(unittest.TestCase):
    def setUp(self) -> None:
        server = same_plan.start_mock_aws()
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        keys = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_EC2_METADATA_DISABLED": "true"}
        self.enterContext(patch.dict(os.environ, keys))
        s3("PUT", "")
        self.top = Path(tempfile.mkdtemp(prefix="terragrunt-")).resolve()
        self.addCleanup(shutil.rmtree, self.top)
        self.tree = self.top / "tree"
        (self.tree / "modules/service").mkdir(parents=True)
        (self.tree / "modules/service/main.tf").write_text(MODULE)
        (self.tree / "terraform.tfvars").write_text(PARENT)
        for unit, needs in UNITS.items():
            (self.tree / unit).mkdir()
            (self.tree / unit / "terraform.tfvars").write_text(UNIT.replace("NEEDS", json.dumps(needs)))
            self.apply_as_terragrunt_did(unit)

    def apply_as_terragrunt_did(self, unit: str) -> None:
        cache = self.top / "cache" / unit
        shutil.copytree(self.tree / "modules/service", cache)
        (cache / "terraform.tfvars").write_text("public = true\n")
        (cache / "backend.hcl").write_text(f'{BACKEND}key = "{unit}/terraform.tfstate"\n')
        self.expect(0, init(cache, "terraform-0.11", "-backend-config=backend.hcl"))
        self.expect(0, run(cache, "terraform-0.11", "apply", "-auto-approve", "-var", "owner=ops"))

    def expect(self, code: int, step: Run) -> Run:
        self.assertEqual(step.code, code, step.out + step.err)
        return step

    def statuses(self, code: int, *arguments: str) -> dict[str, Any]:
        flags = ["--terraform", "terraform-1", "--plugin-dir", str(TOOLCHAIN / "mirror"), "--format", "json"]
        report = self.expect(code, run(self.tree, tflift(), "cutover", *flags, *arguments)).out
        return {row["root"]: row["status"] for row in json.loads(report)["states"]}

    def test_the_units_are_handed_over_in_order_and_terragrunt_then_plans_no_change(self) -> None:
        self.expect(0, run(self.tree, tflift(), "--write", "."))

        # Only the unit that `app` depends on has a change, and only Terragrunt's plan of that unit shows it.
        values = self.tree / "network/terraform.tfvars"
        migrated = values.read_text()
        values.write_text('public = "0"\n')
        self.assertEqual(self.statuses(1, "--write"), {"network": "changes", "app": "blocked"})
        self.assertEqual(versions(), [3, 3])

        values.write_text(migrated)
        self.assertEqual(self.statuses(0, "--write"), {"network": "done", "app": "done"})
        self.assertEqual(versions(), [4, 4])
        self.assertEqual(list(self.tree.rglob(".terragrunt-cache")), [])
        terragrunt = ["env", f"TF_CLI_ARGS_init=-plugin-dir={TOOLCHAIN}/mirror", "TG_STRICT_MODE=true", "terragrunt"]
        for unit in UNITS:
            plan = ["run", "--non-interactive", "--tf-path", "terraform-1", "--", "plan", "-detailed-exitcode"]
            self.expect(0, run(self.tree / unit, *terragrunt, *plan))

    def test_a_module_in_git_is_rehearsed_and_handed_over_with_vendor(self) -> None:
        remote = self.top / "remote"
        shutil.move(self.tree / "modules", remote)
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Add the service"], ["tag", "v1"]):
            self.expect(0, run(remote, "git", *command))
        for unit in UNITS:
            values = self.tree / unit / "terraform.tfvars"
            values.write_text(values.read_text().replace("../modules//service", f"git::file://{remote}//service?ref=v1"))

        self.assertEqual(set(self.statuses(1).values()), {"manual"})
        self.assertEqual(self.statuses(0, "--vendor", "vendor"), {"network": "ready", "app": "ready"})
        self.expect(0, run(self.tree, tflift(), "--write", "--vendor", "vendor", "."))
        shutil.rmtree(remote)
        self.assertEqual(self.statuses(0, "--write"), {"network": "done", "app": "done"})
        self.assertEqual(versions(), [4, 4])
