"""Estates whose plan is empty, and whatever could make a copy of them plan something else."""

from __future__ import annotations

import json
import shutil
import socket
import subprocess
import time

from estate import PROGRAMS, Estate
from runner import TOOLCHAIN, run, tflift


class Proofs(Estate):
    def start_mock_aws(self) -> None:
        command = [str(TOOLCHAIN / "moto/bin/moto_server"), "-H", "127.0.0.1", "-p", "5000"]
        server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", 5000)) == 0:
                    return
            time.sleep(0.1)
        self.fail("the mock AWS server did not start")

    def test_aws_estate_keeps_its_plan(self) -> None:
        self.start_mock_aws()
        self.copy_case("aws-estate")
        self.apply()
        modules = json.loads((self.tree / "terraform.tfstate").read_text())["modules"]
        resources = [name for module in modules for name in module["resources"] if not name.startswith("data.")]
        for program in PROGRAMS:
            with self.subTest(program):
                report = self.report(0, program=program)
                self.assertEqual((report["verdict"], report["changes"]), ("unchanged", []))
                self.assertEqual(report["resources"], len(resources))
                self.assertTrue(report["state_repairs"])

    def test_a_root_that_reaches_outside_its_folder(self) -> None:
        self.write(
            {
                ".gitignore": "*.tfvars\n",
                "shared/variables.tf": 'variable "size" {}\nvariable "debug" {}\n',
                "policies/blue.json": "{}\n",
                "modules/app/main.tf": """
                    variable "size" {}

                    resource "null_resource" "app" {
                      triggers {
                        half   = "${var.size / 2}"
                        policy = "${file("${path.module}/../../policies/${terraform.workspace}.json")}"
                      }
                    }
                    """,
                "envs/net/main.tf": 'output "vpc" {\n  value = "vpc-1"\n}\n',
                "envs/prod/terraform.tfvars": '"size" = 7\n',
                "envs/prod/.terraform-version": "0.11.14\n",
                "envs/prod/main.tf": """
                    module "app" {
                      source = "../../modules/app"
                      size   = "${var.size}"
                    }

                    data "terraform_remote_state" "net" {
                      backend = "local"

                      config {
                        path = "../net/terraform.tfstate"
                      }
                    }

                    data "archive_file" "policies" {
                      type        = "zip"
                      source_dir  = "${path.module}/../../policies"
                      output_path = "${path.module}/../../build/policies.zip"
                    }

                    resource "null_resource" "root" {
                      triggers {
                        vpc      = "${data.terraform_remote_state.net.vpc}"
                        debug    = "debug=${var.debug}"
                        policies = "${data.archive_file.policies.output_sha}"
                      }
                    }
                    """,
            }
        )
        for root in ("net", "prod"):
            (self.tree / f"envs/{root}/variables.tf").symlink_to(self.tree / "shared/variables.tf")
        outside = self.top / "outside.tfvars"
        outside.write_text('"debug" = true\n')
        self.succeed(run(self.tree, "git", "init", "-q"))
        self.apply("envs/net", "-var=size=1", "-var=debug=0")
        self.apply("envs/prod", f"-var-file={outside}", workspace="blue")
        for program in PROGRAMS:
            with self.subTest(program):
                report = self.report(0, "envs/prod", "--var-file", str(outside), program=program)
                self.assertEqual((report["verdict"], report["resources"]), ("unchanged", 2))
                self.assertEqual(report["state"], "envs/prod/terraform.tfstate.d/blue/terraform.tfstate")
        self.assertEqual(outside.read_text(), '"debug" = true\n')

    def test_a_remote_module_is_fetched_into_the_copy(self) -> None:
        remote = self.top / "remote"
        remote.mkdir()
        (remote / "main.tf").write_text('resource "null_resource" "a" {}\n')
        author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        for command in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Add a module"]):
            self.succeed(run(remote, "git", *command))
        self.write({"main.tf": f'module "far" {{\n  source = "git::file://{remote}"\n}}\n'})
        self.apply()
        self.succeed(run(self.tree, "git", "init", "-q"))
        # As in a git hook, where this would send the clone to the user's own repository.
        report = self.report(0, env={"GIT_INDEX_FILE": str(self.tree / ".git/index")})
        self.assertEqual((report["verdict"], report["resources"]), ("unchanged", 1))

    def test_the_folder_of_the_copy_is_no_change(self) -> None:
        self.write(
            {
                "main.tf": f"""
                    resource "local_file" "motd" {{
                      filename = "${{path.module}}/out/motd"
                      content  = "from ${{path.cwd}}"
                    }}

                    resource "null_resource" "after" {{
                      triggers {{
                        file    = "${{local_file.motd.id}} in ${{path.cwd}}"
                        name    = "${{basename(path.root)}}"
                        root    = "${{path.root}}"
                        literal = "{self.tree}"
                      }}
                    }}

                    output "folder" {{
                      value = "${{path.cwd}}"
                    }}
                    """
            }
        )
        self.apply()
        for program in PROGRAMS:
            with self.subTest(program):
                self.assertIn("No changes.", self.verify(0, program=program).out)

    def test_a_hash_of_the_folder_is_a_change_that_says_why(self) -> None:
        self.write({"main.tf": 'resource "null_resource" "a" {\n  triggers {\n    at = "${md5(path.cwd)}"\n  }\n}\n'})
        self.apply()
        self.assertIn("only because the plan ran on a copy", self.verify(1).out)

    def test_a_migrated_tree_with_moves_and_marks(self) -> None:
        self.write({"main.tf": 'resource "random_pet" "old" {\n  prefix = "web"\n}\n'})
        self.apply()
        self.succeed(run(self.tree, tflift(), "--write"))
        self.edit("main.tf", '"old"', '"new"')
        self.edit("main.tf", '"web"', 'sensitive("web")')
        self.write({"moved.tf": "moved {\n  from = random_pet.old\n  to   = random_pet.new\n}\n"})
        for program in PROGRAMS:
            with self.subTest(program):
                report = self.report(0, program=program)
                self.assertEqual([step["kind"] for step in report["harmless"]], ["moved", "sensitive"])
                self.assertEqual(report["migrated_files"], 0)

    def test_a_variable_is_passed_on_under_its_new_name(self) -> None:
        resource = 'resource "random_pet" "a" {\n  prefix = "${var.version}"\n}\n'
        self.write({"main.tf": 'variable "version" {}\n\n' + resource})
        self.apply(".", "-var=version=v3")
        self.assertIn("passed on as `version_`", self.verify(0, "--var", "version=v3").out)

    def test_variables_come_from_tflift_toml(self) -> None:
        resource = 'resource "random_pet" "a" {\n  prefix = "${var.a}-${var.b}"\n}\n'
        entry = '[[states]]\nroots = ["."]\nvar-file = ["{workspace}.vars"]\nvar = ["b=2", "for_another_root=3"]\n'
        self.write({"main.tf": 'variable "a" {}\nvariable "b" {}\n\n' + resource, "tflift.toml": entry})
        self.write({"default.vars": 'a = "1"\n'})
        self.apply(".", "-var-file=default.vars", "-var=b=2")
        self.verify(0)
        self.verify(1, "--var", "b=3")

    def test_a_module_source_that_reads_a_variable(self) -> None:
        call = 'module "app" {\n  source = "./${var.folder}"\n}\n'
        self.write({"app/main.tf": 'output "name" {\n  value = "app"\n}\n'})
        for program, constant in (("terraform-1", "  const = true\n"), ("tofu", "")):
            with self.subTest(program):
                version = 'terraform {\n  required_version = ">= 1.8"\n}\n'
                self.write({"main.tf": f'{version}\nvariable "folder" {{\n  type = string\n{constant}}}\n\n{call}'})
                self.assertEqual(self.report(0, "--var", "folder=app", program=program)["verdict"], "validated")
                state = self.top / "empty.tfstate"
                state.write_text('{"version": 4, "serial": 1, "lineage": "a", "outputs": {}, "resources": []}')
                report = self.report(0, "--var", "folder=app", "--state", str(state), program=program)
                self.assertEqual(report["verdict"], "unchanged")

    def test_drift_shows_only_with_a_refresh(self) -> None:
        self.write({"main.tf": 'resource "local_file" "a" {\n  filename = "out/a"\n  content  = "a"\n}\n'})
        self.apply()
        shutil.rmtree(self.tree / "out")
        self.verify(0)
        self.assertEqual([change["action"] for change in self.report(1, "--refresh")["changes"]], ["create"])

    def test_without_a_state_it_says_that_it_proved_less(self) -> None:
        self.write({"main.tf": 'variable "names" {\n  type = "list"\n}\n\nresource "null_resource" "a" {}\n'})
        for program in PROGRAMS:
            with self.subTest(program):
                result = self.verify(0, program=program)
                self.assertIn("does not prove that the plan is empty", result.out)
                self.assertIn(f"Running {program} validate", result.err)
