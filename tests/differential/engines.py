"""Runs Terraform 0.11, tflift and Terraform 1.x on a folder, and reads what they say."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from program import NAME, Owners
from runner import Run, init, run, tflift

# The text of one expression in each instance of its resource.
Values = dict[str, str | None]


@dataclass
class Evaluation:
    values: dict[str, Values] = field(default_factory=lambda: defaultdict(dict))
    # The message for each part at fault; under "" where no part is named.
    errors: dict[str, str] = field(default_factory=dict)

    def record(self, module: str, index: object, name: str, text: str | None) -> None:
        # 1.x normalizes the strings in a state as it reads them, so this hides no change of plan.
        self.values[name][f"{module}[{index}]"] = text and unicodedata.normalize("NFC", text)


@dataclass(frozen=True)
class Manual:
    """A finding that asks a person to act."""

    name: str
    part: str
    place: tuple[str, int]


def apply(folder: Path, terraform: str) -> Run:
    step = init(folder, terraform)
    return step if step.code else run(folder, terraform, "apply", "-no-color", "-auto-approve", "-refresh=false")


def one_line(text: str) -> str:
    return " ".join(text.split())[:400]


def evaluate_legacy(folder: Path) -> Evaluation:
    result = Evaluation()
    step = apply(folder, "terraform-0.11")
    if step.code:
        for message in re.split(r"^\s*(?:\* |Error: )", step.err, flags=re.MULTILINE):
            if part := re.match(rf"[\w.\"' ]*?\b({NAME})\b", message):
                result.errors[part[1]] = one_line(message)
        result.errors = result.errors or {"": step.reason()}
        return result
    for module in json.loads((folder / "terraform.tfstate").read_bytes())["modules"]:
        for address, resource in module["resources"].items():
            index = [*address.split("."), "0"][2]
            for key, text in resource["primary"]["attributes"].items():
                if trigger := re.fullmatch(rf"triggers\.({NAME})", key):
                    result.record("".join(module["path"][1:]), index, trigger[1], text)
    return result


def evaluate_modern(folder: Path, owners: Owners) -> Evaluation:
    result = Evaluation()
    step = apply(folder, "terraform-1")
    if step.code:
        for message in re.split(r"^(?=Error: |Warning: )", step.err, flags=re.MULTILINE):
            place = re.search(r"^  on (\S+) line (\d+)", message, flags=re.MULTILINE)
            if message.startswith("Error") and place and (part := owners.at(place[1], int(place[2]))):
                result.errors.setdefault(part, one_line(message))
        result.errors = result.errors or {"": step.reason()}
        return result
    for resource in json.loads((folder / "terraform.tfstate").read_bytes())["resources"]:
        for instance in resource["instances"]:
            module = resource.get("module", "").removeprefix("module.")
            for name, text in (instance["attributes"]["triggers"] or {}).items():
                result.record(module, instance.get("index_key", 0), name, text)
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
