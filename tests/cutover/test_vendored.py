"""An estate that calls a remote 0.11 module."""

from __future__ import annotations

import json
import os
import shutil
from pathlib import Path
from unittest import mock

from harness import NEW, Estate

# isort: split
from estates import remotes_of
from runner import init, run, tflift

CASE = Path(__file__).resolve().parent.parent / "remote/remote-provider-alias"


class Vendored(Estate):
    def test_a_state_is_rehearsed_with_the_option_and_moved_with_the_remote_gone(self) -> None:
        shutil.copytree(CASE, self.tree, dirs_exist_ok=True)
        with mock.patch.dict(os.environ), remotes_of(self.tree):
            self.apply(".")
            self.assertEqual(self.statuses(0, "--vendor", "vendor"), {".": "ready"})
            self.cutover(2, "--vendor", "vendor", "--write")
            self.assertFalse((self.tree / "vendor").exists())
            self.succeed(run(self.tree, tflift(), "--write", "--vendor", "vendor", "."))

        self.assertEqual(self.statuses(0, "--write"), {".": "done"})
        self.assertEqual(json.loads((self.tree / "terraform.tfstate").read_text())["version"], 4)
        self.succeed(init(self.tree, NEW))
        # A resource with `count = 1` gets its index in this plan, which counts as a move.
        plan = self.succeed(run(self.tree, NEW, "plan", "-no-color"))
        self.assertRegex(plan.out, "No changes|Plan: 0 to add, 0 to change, 0 to destroy")
