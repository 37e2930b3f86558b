"""Asks Terraform 1.x whether a folder is valid."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from runner import TOOLCHAIN, Run, forget_init, init, run

PROVIDER_WARNING = re.compile(r"\[DEPRECATED\]|^Deprecated (attribute|value)|^Argument is deprecated")


@dataclass
class Verdict:
    error: str = ""
    detail: str = ""
    warnings: set[str] = field(default_factory=set)


def failed(step: Run) -> Verdict:
    first = re.search(r"^Error: (?!\w+ encountered problems)(([^\n]*).*?)(?=^Error: |\Z)", step.err, re.M | re.S)
    return Verdict(first[2], " ".join(first[1].split())[:260]) if first else Verdict("Crash", step.reason())


def validate(unit: Path, terraform: str, latest: bool) -> Verdict:
    forget_init(unit)
    step = init(unit, terraform, "-backend=false", *[f"-plugin-dir={TOOLCHAIN / 'latest'}"] * latest)
    if step.code == 0:
        step = run(unit, terraform, "validate", "-no-color", "-json")
    if not step.out.startswith("{"):
        return failed(step)
    verdict = Verdict()
    for found in json.loads(step.out)["diagnostics"]:
        title, place = found["summary"], found.get("range")
        if found["severity"] == "error":
            where = f" at {place['filename']}:{place['start']['line']}" if place else ""
            return Verdict(title, " ".join(f"{title}{where}: {found['detail']}".split())[:260])
        if "address" not in found and not PROVIDER_WARNING.search(title):
            verdict.warnings.add(title)
    return verdict
