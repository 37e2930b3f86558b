"""Plans that change something, and runs that fail."""

from __future__ import annotations

from estate import PROGRAMS, Estate
from runner import TOOLCHAIN

PASSWORD = "correct-horse-battery"

ESTATE = {
    "main.tf": """
        variable "db_password" {}

        module "app" {
          source = "./app"
          nodes  = 7
          login  = "admin:${var.db_password}"
        }

        resource "null_resource" "after" {
          triggers {
            app = "${module.app.id}"
          }
        }

        output "quorum" {
          value = "${module.app.quorum}"
        }
        """,
    "app/main.tf": """
        variable "nodes" {}
        variable "login" {}

        locals {
          quorum = "${var.nodes / 2}"
        }

        resource "null_resource" "app" {
          triggers {
            login  = "${var.login}"
            quorum = "${local.quorum}"
            banner = "hello"
          }
        }

        resource "local_file" "key" {
          filename          = "key"
          sensitive_content = "first-key"
        }

        output "id" {
          value = "${null_resource.app.id}"
        }

        output "quorum" {
          value = "${local.quorum}"
        }
        """,
}


class Changes(Estate):
    def test_a_planted_change_is_traced_to_its_line(self) -> None:
        self.write(ESTATE)
        self.apply(".", f"-var=db_password={PASSWORD}")
        self.edit("main.tf", "nodes  = 7", "nodes  = 9")
        for program in PROGRAMS:
            with self.subTest(program):
                changes = self.report(1, "--var", f"db_password={PASSWORD}", program=program)["changes"]
                self.assertEqual(
                    [(change["action"], change["address"], change["path"], change["line"]) for change in changes],
                    [
                        ("replace", "module.app.null_resource.app", "app/main.tf", 8),
                        ("update", "output.quorum", "main.tf", 15),
                        ("replace", "null_resource.after", "main.tf", 9),
                    ],
                )
                [quorum] = changes[0]["attributes"]
                found = [quorum[key] for key in ("name", "before", "after", "path", "line", "forces_replacement")]
                self.assertEqual(found, ["triggers.quorum", "3", "4", "app/main.tf", 11, True])
                causes = [(cause["name"], cause["path"], cause["line"]) for cause in quorum["causes"]]
                self.assertIn(("integer-division", "app/main.tf", 5), causes)

    def test_no_format_shows_a_secret_or_obeys_a_value(self) -> None:
        self.write(ESTATE)
        self.apply(".", f"-var=db_password={PASSWORD}")
        self.edit("app/main.tf", "first-key", "second-key")
        self.edit("app/main.tf", "hello", r"\u001b[2J\u009b<img src=x>")
        for name in ("text", "json", "markdown"):
            with self.subTest(name):
                result = self.verify(1, "--var", f"db_password={PASSWORD}-2", "--format", name)
                for shown in ("triggers.login", "sensitive_content", "<img src=x>"):
                    self.assertIn(shown, result.out)
                for hidden in (PASSWORD, "first-key", "second-key", "\x1b", "\x9b"):
                    self.assertNotIn(hidden, result.out + result.err)

    def test_a_change_that_no_rewrite_avoids_names_its_finding(self) -> None:
        self.copy_case("value-path-module-stored")
        self.apply()
        changes = self.report(1)["changes"]
        causes = [cause for change in changes for attribute in change["attributes"] for cause in attribute["causes"]]
        self.assertIn("manual", [cause["level"] for cause in causes])

    def test_a_failure_quotes_the_command_and_its_output(self) -> None:
        self.write(ESTATE)
        self.apply(".", f"-var=db_password={PASSWORD}")
        self.edit("app/main.tf", '"hello"', '"${file(var.login)}"')
        for program in PROGRAMS:
            with self.subTest(program):
                result = self.verify(2, "--var", f"db_password={PASSWORD}", program=program)
                self.assertIn(f"{program} plan -no-color", result.err)
                self.assertIn("no file exists", " ".join(result.err.replace("|", " ").split()))
                self.assertNotIn(PASSWORD, result.out + result.err)

    def test_terraform_is_missing_or_too_old(self) -> None:
        self.write({"main.tf": 'resource "null_resource" "a" {}\n'})
        programs = self.top / "bin"
        programs.mkdir()
        path = {"PATH": str(programs)}
        self.assertIn("neither `terraform` nor `tofu`", self.verify(2, program="", env=path).err)
        (programs / "terraform").symlink_to(TOOLCHAIN / "bin/terraform-0.11")
        self.assertIn("`Terraform v0.11.14`, which is too old", self.verify(2, program="", env=path).err)
        (programs / "tofu").symlink_to(TOOLCHAIN / "bin/tofu")
        self.assertIn("OpenTofu", self.report(0, program="", env=path)["program"])
