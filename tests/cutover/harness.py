"""An estate whose states are in a real Consul, and `tflift cutover` run on it."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
import unittest
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "oracle"))
from runner import TOOLCHAIN, Run, forget_init, init, run, tflift  # noqa: E402

OLD = "terraform-0.11"
NEW = "terraform-1"
CONSUL = "127.0.0.1:8500"
# Consul's client marks the keys that it uses as locks with this number.
LOCK_FLAG = 0x2DDCCBC058A50C18


def consul(method: str, path: str, body: bytes = b"") -> bytes:
    with urlopen(Request(f"http://{CONSUL}/v1/{path}", body or None, method=method)) as response:
        answer: bytes = response.read()
    return answer


def backend(name: str) -> str:
    return f'terraform {{\n  backend "consul" {{\n    address = "{CONSUL}"\n    path    = "{name}"\n  }}\n}}\n'


def reader_of(name: str) -> str:
    """A root that stores the output `id_text` of the root `name`."""
    return f"""
        data "terraform_remote_state" "source" {{
          backend = "consul"

          config {{
            address = "{CONSUL}"
            path    = "{name}"
          }}
        }}

        resource "null_resource" "reader" {{
          triggers {{
            source = "${{data.terraform_remote_state.source.id_text}}"
          }}
        }}
    """


PRODUCER = """
    resource "null_resource" "server" {
      triggers {
        size = "small"
      }
    }

    output "id_text" {
      value = "server-${null_resource.server.id}"
    }
"""


class Estate(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        self.top = Path(tempfile.mkdtemp(prefix="cutover-")).resolve()
        self.addCleanup(shutil.rmtree, self.top)
        self.tree = self.top / "tree"
        self.tree.mkdir()
        (self.top / "tmp").mkdir()

    def write(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            (self.tree / name).parent.mkdir(parents=True, exist_ok=True)
            (self.tree / name).write_text(textwrap.dedent(text).lstrip("\n"))

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.tree / name).read_text()
        self.assertIn(old, text)
        (self.tree / name).write_text(text.replace(old, new))

    def succeed(self, step: Run) -> Run:
        self.assertEqual(step.code, 0, step.out + step.err)
        return step

    def apply(self, root: str, program: str = OLD, workspace: str = "") -> None:
        folder = self.tree / root
        self.succeed(init(folder, program))
        if workspace:
            self.succeed(run(folder, program, "workspace", "new", workspace))
        self.succeed(run(folder, program, "apply", "-no-color", "-auto-approve"))
        forget_init(folder)

    def migrate(self) -> None:
        self.succeed(run(self.tree, tflift(), "--write", "."))

    def cutover(self, code: int, *arguments: str, new: str = NEW, old: str = OLD) -> Run:
        programs = ["--terraform", new, "--old-terraform", old, "--plugin-dir", str(TOOLCHAIN / "mirror")]
        step = run(self.tree, "env", f"TMPDIR={self.top / 'tmp'}", tflift(), "cutover", *programs, *arguments)
        self.assertEqual(step.code, code, step.out + step.err)
        return step

    def states(self, code: int, *arguments: str, new: str = NEW, old: str = OLD) -> dict[str, Any]:
        """The rows of the JSON report, by root, or by `root/workspace`."""
        rows = json.loads(self.cutover(code, "--format", "json", *arguments, new=new, old=old).out)["states"]
        return {f"{row['root']}/{row['workspace'] or 'default'}".removesuffix("/default"): row for row in rows}

    def statuses(self, code: int, *arguments: str, new: str = NEW, old: str = OLD) -> dict[str, str]:
        return {name: row["status"] for name, row in self.states(code, *arguments, new=new, old=old).items()}

    def wrap(self, program: str, command: str, script: str) -> str:
        """A stand-in for `program`. Before it runs `command`, it runs the shell `script`."""
        path = Path(tempfile.mkdtemp(dir=self.top)) / program
        path.write_text(f'#!/bin/sh\ncase "$*" in "{command}"*) {script};; esac\nexec {program} "$@"\n')
        path.chmod(0o755)
        return str(path)


class ConsulEstate(Estate):
    @classmethod
    def setUpClass(cls) -> None:
        command = [os.environ["CONSUL"], "agent", "-dev", "-bind=127.0.0.1", "-hcl=disable_update_check=true"]
        server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        cls.addClassCleanup(server.wait)
        cls.addClassCleanup(server.kill)
        for _ in range(600):
            # A session can be made only once the agent has registered its own node.
            with suppress(OSError):
                consul("PUT", "session/create")
                return
            time.sleep(0.1)
        raise RuntimeError("Consul did not start")

    def setUp(self) -> None:
        super().setUp()
        consul("DELETE", "kv/?recurse")

    def add(self, root: str, code: str) -> None:
        """Writes a root whose state is in Consul under the root's name, and applies it with 0.11."""
        self.write({f"{root}/backend.tf": backend(root), f"{root}/main.tf": code})
        self.apply(root)

    def stored(self, path: str) -> Any:
        return json.loads(consul("GET", f"kv/{path}?raw"))

    def lock(self, path: str) -> str:
        """Holds the lock as a running Terraform does. Returns the lock's ID."""
        session: str = json.loads(consul("PUT", "session/create", b'{"LockDelay": "0s"}'))["ID"]
        self.assertEqual(consul("PUT", f"kv/{path}/.lock?acquire={session}&flags={LOCK_FLAG}").strip(), b"true")
        consul("PUT", f"kv/{path}/.lockinfo", json.dumps({"ID": session, "Who": "ci@runner"}).encode())
        return session
