"""Runs Terraform 0.11, tflift and Terraform 1.x on a folder, and reads what they say."""

from __future__ import annotations

import json
import re
import shutil
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from program import NAME, NETWORK, Owners
from runner import Run, init, run, tflift

# The text of one expression in each instance of its resource.
Values = dict[str, str | None]


@dataclass
class Evaluation:
    values: dict[str, Values] = field(default_factory=lambda: defaultdict(dict))
    # The message for each part at fault; under "" where no part is named.
    errors: dict[str, str] = field(default_factory=dict)
    # The outputs that 0.11 stored for the second root.
    outputs: dict[str, Any] = field(default_factory=dict)

    def record(self, module: str, index: object, name: str, text: str | None) -> None:
        # 1.x normalizes the strings in a state as it reads them, so this hides no change of plan.
        self.values[name][f"{module}[{index}]"] = text and unicodedata.normalize("NFC", text)


@dataclass(frozen=True)
class Manual:
    """A finding that asks a person to act."""

    name: str
    part: str
    place: tuple[str, int]


@dataclass
class Setup:
    """All programs call the same module and provider, so each Terraform runs `init` only in the first."""

    folder: Path

    def prepare(self, root: Path, terraform: str) -> Run:
        saved = self.folder / terraform
        if not saved.exists():
            step = init(root, terraform)
            if step.code == 0:
                copy_init(root, saved)
            return step
        copy_init(saved, root)
        # 0.11 links to each module by its absolute path.
        for link in root.glob(".terraform/modules/*"):
            if link.is_symlink():
                link.unlink()
                link.symlink_to("../../child")
        return Run(0, "", "")

    def plan(self, root: Path, terraform: str) -> Run:
        """Plans from an empty state. Every value is known by then, so an apply would only take longer."""
        if not (root / ".terraform").exists() and (step := self.prepare(root, terraform)).code:
            return step
        # 0.11 reads a data source in time for the plan only when it refreshes.
        refresh = "true" if terraform == "terraform-0.11" else "false"
        saving = ["-out=plan"] if terraform == "terraform-1" else []
        return run(root, terraform, "plan", "-no-color", f"-refresh={refresh}", *saving)


def copy_init(source: Path, target: Path) -> None:
    shutil.copytree(source / ".terraform", target / ".terraform", symlinks=True)
    for lock in source.glob(".terraform.lock.hcl"):
        shutil.copy(lock, target)


def one_line(text: str) -> str:
    return " ".join(text.split())[:400]


def evaluate_legacy(folder: Path, setup: Setup) -> Evaluation:
    result = Evaluation()
    step = Run(0, "", "")
    if (folder / NETWORK).exists():
        step = run(folder / "network", "terraform-0.11", "apply", "-no-color", "-auto-approve", "-refresh=false")
        if step.code == 0:
            result.outputs = json.loads((folder / "network/terraform.tfstate").read_bytes())["modules"][0]["outputs"]
    if step.code == 0:
        step = setup.plan(folder, "terraform-0.11")
    if step.code:
        for message in re.split(r"^\s*(?:\* |Error: )", step.err, flags=re.MULTILINE):
            if part := re.match(rf"[\w.\"' ]*?\b({NAME})\b", message):
                result.errors[part[1]] = one_line(message)
        result.errors = result.errors or {"": step.reason()}
        return result
    module, index = "", ""
    for line in step.out.split("\n"):
        if resource := re.fullmatch(r" *\+ (?:module\.(\w+)\.)?null_resource\.\w+(?:\[(\d+)\])?", line):
            module, index = resource[1] or "", resource[2] or "0"
        elif trigger := re.fullmatch(rf' +triggers\.({NAME}): +"(.*)"', line):
            result.record(module, index, trigger[1], unquote(trigger[2]))
    return result


def unquote(text: str) -> str:
    """The text of a Go string literal, as a state would hold it: with U+FFFD for each byte that is not UTF-8."""

    def unescape(escape: re.Match[str]) -> str:
        character = escape[0].encode().decode("unicode_escape")
        return "\ufffd" if escape[0][1] == "x" and not character.isascii() else character

    return re.sub(r"\\(x..|u.{4}|U.{8}|.)", unescape, text)


def evaluate_modern(folder: Path, setup: Setup, owners: Owners, outputs: dict[str, Any]) -> list[Evaluation]:
    """With a second root there are two results: on the `outputs` that 0.11 stored, and after 1.x refreshed them."""
    if not (folder / NETWORK).exists():
        return [plan_modern(folder, setup, owners)]
    module = {"path": ["root"], "outputs": outputs, "resources": {}}
    state = {"version": 3, "terraform_version": "0.11.14", "serial": 1, "lineage": "network", "modules": [module]}
    (folder / "network/terraform.tfstate").write_text(json.dumps(state))
    handed_over = plan_modern(folder, setup, owners)
    if handed_over.errors:
        return [handed_over]
    step = run(folder / "network", "terraform-1", "apply", "-no-color", "-auto-approve", "-refresh-only")
    if step.code:
        return [modern_failure(step, owners, "network/")]
    return [handed_over, plan_modern(folder, setup, owners)]


def modern_failure(step: Run, owners: Owners, prefix: str = "") -> Evaluation:
    errors: dict[str, str] = {}
    for message in re.split(r"^(?=Error: |Warning: )", step.err, flags=re.MULTILINE):
        place = re.search(r"^  on (\S+) line (\d+)", message, flags=re.MULTILINE)
        if message.startswith("Error") and place and (part := owners.at(prefix + place[1], int(place[2]))):
            errors.setdefault(part, one_line(message))
    return Evaluation(errors=errors or {"": step.reason()})


def plan_modern(folder: Path, setup: Setup, owners: Owners) -> Evaluation:
    step = setup.plan(folder, "terraform-1")
    if step.code:
        return modern_failure(step, owners)
    result = Evaluation()
    for resource in json.loads(run(folder, "terraform-1", "show", "-json", "plan").out)["resource_changes"]:
        module = resource.get("module_address", "").removeprefix("module.")
        for name, text in (resource["change"]["after"].get("triggers") or {}).items():
            result.record(module, resource.get("index", 0), name, text)
    return result


def migrate(folder: Path, owners: Owners) -> tuple[list[Manual], str]:
    """The manual findings, and the error if tflift gave up."""
    step = run(folder, tflift(), "--write", "--format", "json", "--from", "0.11", ".")
    if step.code not in (0, 1):
        return [], f"tflift exits with {step.code}: {step.reason()}"
    try:
        findings = json.loads(step.out)["findings"]
    except (ValueError, KeyError):
        return [], f"tflift prints no report: {step.reason()}"
    places = [(each["name"], (each["path"], each["line"])) for each in findings if each["level"] == "manual"]
    return [Manual(name, owners.at(*place), place) for name, place in places], ""
