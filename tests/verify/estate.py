"""A user's tree, and `tflift verify` run on it. Every run checks that the tree is untouched and the copy gone."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "oracle"))
from runner import TOOLCHAIN, Run, init, run, tflift  # noqa: E402

PROGRAMS = ("terraform-1", "tofu")


def snapshot(tree: Path) -> dict[Path, tuple[int, int, bytes]]:
    """The mode, time and content of all that is in `tree`. A folder's time shows a file that came and went."""
    found = {}
    for path in [tree, *tree.rglob("*")]:
        content = os.fsencode(os.readlink(path)) if path.is_symlink() else b"" if path.is_dir() else path.read_bytes()
        found[path] = (path.lstat().st_mode, path.lstat().st_mtime_ns, content)
    return found


class Estate(unittest.TestCase):
    maxDiff = None

    def setUp(self) -> None:
        top = Path(tempfile.mkdtemp(prefix="verify-")).resolve()
        self.addCleanup(shutil.rmtree, top)
        self.top, self.tree, self.temporary = top, top / "tree", top / "tmp"
        self.tree.mkdir()
        self.temporary.mkdir()

    def write(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            (self.tree / name).parent.mkdir(parents=True, exist_ok=True)
            (self.tree / name).write_text(textwrap.dedent(text).lstrip("\n"))

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.tree / name).read_text()
        self.assertIn(old, text)
        (self.tree / name).write_text(text.replace(old, new))

    def copy_case(self, name: str) -> None:
        shutil.copytree(TESTS / "cases" / name, self.tree, dirs_exist_ok=True)

    def succeed(self, step: Run) -> Run:
        self.assertEqual(step.code, 0, step.out + step.err)
        return step

    def apply(self, folder: str = ".", *flags: str, workspace: str = "") -> None:
        """Applies a root with Terraform 0.11."""
        root = self.tree / folder
        self.succeed(init(root, "terraform-0.11"))
        if workspace:
            self.succeed(run(root, "terraform-0.11", "workspace", "new", workspace))
        self.succeed(run(root, "terraform-0.11", "apply", "-no-color", "-auto-approve", *flags))

    @contextmanager
    def start(
        self, *arguments: str, program: str = "terraform-1", env: Mapping[str, str] | None = None
    ) -> Iterator[subprocess.Popen[str]]:
        before = snapshot(self.tree)
        named = ["--terraform", program] if program else []
        with subprocess.Popen(
            [tflift(), "verify", *named, "--plugin-dir", str(TOOLCHAIN / "mirror"), *arguments],
            cwd=self.tree,
            env={**os.environ, "TMPDIR": str(self.temporary), **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as process:
            yield process
        after = snapshot(self.tree)
        self.assertEqual([path for path in before | after if before.get(path) != after.get(path)], [])
        self.assertEqual(list(self.temporary.glob("tflift-*")), [])

    def verify(
        self, code: int, *arguments: str, program: str = "terraform-1", env: Mapping[str, str] | None = None
    ) -> Run:
        with self.start(*arguments, program=program, env=env) as process:
            out, err = process.communicate()
        self.assertEqual(process.returncode, code, out + err)
        return Run(code, out, err)

    def report(
        self, code: int, *arguments: str, program: str = "terraform-1", env: Mapping[str, str] | None = None
    ) -> Any:
        return json.loads(self.verify(code, "--format", "json", *arguments, program=program, env=env).out)
