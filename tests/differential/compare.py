"""Judges a batch of expressions, so that one that fails hides none of the others."""

from __future__ import annotations

import itertools
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import program
from engines import Evaluation, Setup, Values, evaluate_legacy, evaluate_modern, migrate
from program import Owners, Probe


@dataclass
class Mismatch:
    folder: str
    original: dict[str, str]
    migrated: dict[str, str]
    before: str
    after: str
    reported: bool


@dataclass
class Outcome:
    expressions: int = 0
    # The error for each expression that 0.11 rejects.
    dropped: list[str] = field(default_factory=list)
    mismatches: list[Mismatch] = field(default_factory=list)
    # Manual findings that no mismatch justifies, by name.
    needless: Counter[str] = field(default_factory=Counter)


def show(values: Values) -> str:
    texts = {instance: json.dumps(text, ensure_ascii=False) for instance, text in sorted(values.items())}
    distinct = set(texts.values()) or {"no value"}
    return distinct.pop() if len(distinct) == 1 else ", ".join(f"{key} {text}" for key, text in texts.items())


def triage(probes: list[Probe], errors: dict[str, str]) -> tuple[dict[Probe, str], list[list[Probe]]]:
    """The expressions that `errors` convict, and the rest in the groups in which to try them again."""
    sizes = Counter(probe.resource for probe in probes)
    guilty: dict[Probe, str] = {}
    progress = False
    for probe in probes:
        if parts := sorted(probe.names() & errors.keys()):
            guilty[probe] = errors[parts[0]]
        elif probe.resource in errors and sizes[probe.resource] == 1:
            guilty[probe] = errors[probe.resource]
        elif probe.resource in errors:
            # The error names only the resource, so each of its expressions gets a resource to itself.
            probe.resource = "r" + probe.name[1:]
            progress = True
    if guilty or progress:
        return guilty, [[probe for probe in probes if probe not in guilty]]
    if len(probes) == 1:
        return {probes[0]: min(errors.values())}, []
    return {}, [probes[: len(probes) // 2], probes[len(probes) // 2 :]]


def settle(groups: list[list[Probe]], attempt: Callable[[list[Probe]], list[list[Probe]]]) -> None:
    """Tries each group, and then the groups that `attempt` returns for another try."""
    pending = list(groups)
    while pending:
        if group := pending.pop():
            pending += attempt(group)


def parts(probes: list[Probe]) -> set[str]:
    return {name for probe in probes for name in probe.names()}


class Batch:
    def __init__(self, folder: Path, setup: Setup) -> None:
        self.folder = folder
        self.setup = setup
        self.attempts = itertools.count(1)
        self.expected: dict[str, Values] = {}
        self.outputs: dict[str, Any] = {}
        # Expressions with a manual finding often stop 1.x. They wait here, so that no program runs twice for them.
        self.flagged: list[Probe] = []
        self.outcome = Outcome()

    def judge(self, programs: list[list[Probe]]) -> Outcome:
        settle(programs, self.try_legacy)
        accepted = [[probe for probe in probes if probe.name in self.expected] for probes in programs]
        self.outcome.expressions = sum(map(len, accepted))
        settle(accepted, lambda probes: self.try_modern(probes, postpone=True))
        settle([self.flagged], lambda probes: self.try_modern(probes, postpone=False))
        return self.outcome

    def lay_out(self, probes: list[Probe], stage: str) -> tuple[Path, dict[str, str]]:
        folder = self.folder / f"{next(self.attempts)}-{stage}"
        files = program.render(probes)
        program.write(folder, files)
        return folder, files

    def try_legacy(self, probes: list[Probe]) -> list[list[Probe]]:
        """Learns the values in 0.11, and returns the groups that need another try."""
        result = evaluate_legacy(self.lay_out(probes, "original")[0], self.setup)
        if not result.errors:
            self.expected.update({probe.name: result.values[probe.name] for probe in probes})
            self.outputs.update(result.outputs)
            return []
        guilty, rest = triage(probes, result.errors)
        self.outcome.dropped += guilty.values()
        return rest

    def try_modern(self, probes: list[Probe], postpone: bool) -> list[list[Probe]]:
        """Migrates and compares, and returns the groups that need another try."""
        folder, files = self.lay_out(probes, "migrated")
        manual, failure = migrate(folder, Owners(files))
        migrated = Owners(program.read(folder, files))
        flagged = {finding.part for finding in manual}
        if postpone and (waiting := [probe for probe in probes if flagged & probe.names()]):
            self.flagged += waiting
            probes = [probe for probe in probes if probe not in waiting]
            removed = parts(waiting) - parts(probes)
            program.write(folder, migrated.without(removed))
            manual = [finding for finding in manual if finding.part not in removed]
        if not probes:
            return []
        results = (
            [Evaluation(errors={"": failure})]
            if failure
            else evaluate_modern(folder, self.setup, migrated, self.outputs)
        )

        rest: list[list[Probe]] = []
        wrong: dict[Probe, str] = {}
        if results[-1].errors:
            wrong, rest = triage(probes, results[-1].errors)
        else:
            for result, moment in zip(results, ("", " after the refresh"), strict=False):
                for probe in probes:
                    if result.values[probe.name] != self.expected[probe.name]:
                        wrong.setdefault(probe, show(result.values[probe.name]) + moment)
            justified = parts(list(wrong))
            self.outcome.needless.update(finding.name for finding in manual if finding.part not in justified)

        for probe, after in wrong.items():
            self.outcome.mismatches.append(
                Mismatch(
                    folder=f"{self.folder.name}/{folder.name}",
                    original=program.render([probe]) | program.data_files(probe),
                    migrated=migrated.excerpt(probe.names()),
                    before=show(self.expected[probe.name]),
                    after=after,
                    reported=bool(flagged & probe.names()),
                )
            )
        return rest
