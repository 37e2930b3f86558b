"""A new user follows the README's first screen, word for word."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from unittest import mock

from harness import NEW, OLD, PRODUCER, ConsulEstate, reader_of

# isort: split
from estates import remotes_of
from runner import TOOLCHAIN, Run, forget_init, init, run, tflift

PROJECT = Path(__file__).resolve().parent.parent.parent
REMOTE_CASE = PROJECT / "tests/remote/remote-git-tag"
MAKEFILE = """
server:
\t@echo "server=$$(cd network && terraform output id_text)"

plan:
\tfor root in network app; do (cd $$root && terraform init && terraform plan -no-color) || exit 1; done

destroy:
\tcd app && terraform destroy -force
"""


def steps_in_readme() -> list[list[str]]:
    first_screen = (PROJECT / "README.md").read_text().partition("\n## ")[0]
    return [block.splitlines() for block in re.findall(r"(?ms)^```sh\n(.*?)^```$", first_screen)]


class Walk(ConsulEstate):
    def install(self, name: str, program: str) -> None:
        (self.top / "bin" / name).unlink(missing_ok=True)
        (self.top / "bin" / name).symlink_to(shutil.which(program) or program)

    def type_in(self, command: str, code: int = 0) -> Run:
        step = run(self.tree, "bash", "-e", "-c", command)
        self.assertEqual(step.code, code, command + "\n" + step.out + step.err)
        return step

    def build_estate(self) -> None:
        self.add("network", PRODUCER)
        self.write({"app/pool.tf": (REMOTE_CASE / "main.tf").read_text()})
        self.add("app", reader_of("network"))
        self.write({"Makefile": MAKEFILE, ".terraform-version": "0.11.14\n", ".gitignore": ".terraform/\n"})
        self.succeed(init(self.tree / "network", OLD))
        self.type_in("git init -q && git add . && git commit -qm 'An estate on 0.11'")

    def test_the_first_screen_takes_an_estate_to_an_empty_plan(self) -> None:
        (self.top / "bin").mkdir()
        self.install("tflift", tflift())
        self.install("terraform", OLD)
        mirror = f'provider_installation {{\n  filesystem_mirror {{\n    path = "{TOOLCHAIN / "mirror"}"\n  }}\n}}\n'
        (self.top / "terraformrc").write_text(mirror)
        self.enterContext(mock.patch.dict(os.environ, PATH=f"{self.top / 'bin'}{os.pathsep}{os.environ['PATH']}"))
        (look, rehearse), migrate = steps_in_readme()

        shutil.copytree(REMOTE_CASE / "remotes", self.tree / "remotes")
        with remotes_of(self.tree):
            self.build_estate()
            server = self.type_in("make -s server").out
            self.install("terraform", NEW)
            os.environ["TF_CLI_CONFIG_FILE"] = str(self.top / "terraformrc")

            findings = self.type_in(look, code=1).err
            self.assertRegex(findings, r"(?s)Makefile:2:.*output -raw id_text.*Makefile:8:.*`-auto-approve`")
            self.assertEqual(self.type_in(rehearse).out.count("the plan is empty"), 2)
            self.assertEqual(self.type_in("git status --porcelain").out, "")

            self.edit("Makefile", "output id_text", "output -raw id_text")
            self.edit("Makefile", "-force", "-auto-approve")
            self.type_in("\n".join(migrate))

        self.assertEqual([self.stored(root)["version"] for root in ("network", "app")], [4, 4])
        self.assertRegex((self.tree / ".terraform-version").read_text(), r"^1\.")
        forget_init(self.tree / "network")
        # An output that was the text "4" is now a number, which changes no resource.
        plans = self.type_in("make plan").out
        self.assertEqual(len(re.findall("No changes|without changing any real infrastructure", plans)), 2, plans)
        self.assertEqual(self.type_in("make -s server").out, server)
        self.type_in("tflift --check")
