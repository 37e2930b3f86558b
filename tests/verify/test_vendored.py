"""`tflift verify --vendor`, on estates that call remote 0.11 modules."""

from __future__ import annotations

import os
import shutil
from unittest import mock

from estate import TESTS, Estate
from estates import remotes_of


class Vendored(Estate):
    def apply_case(self, name: str) -> None:
        """Applies a case, and leaves its modules only in .terraform/modules."""
        shutil.copytree(TESTS / "remote" / name, self.tree, dirs_exist_ok=True)
        with mock.patch.dict(os.environ), remotes_of(self.tree):
            self.apply()

    def test_nested_modules_keep_their_plan(self) -> None:
        self.apply_case("remote-nested")
        report = self.report(0, "--vendor", "vendor")
        self.assertEqual((report["verdict"], report["resources"]), ("unchanged", 3))

    def test_manual_work_in_a_copy_is_reported(self) -> None:
        self.apply_case("remote-path-stored")
        findings = self.report(1, "--vendor", "vendor")["findings"]
        self.assertEqual([it["path"] for it in findings], ["vendor/function-v1/main.tf"])
