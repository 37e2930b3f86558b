#!/usr/bin/env python3
"""Does a migration keep the value of every expression?

Generates random 0.11 modules from a seed, and plans each with Terraform 0.11 and, once $TFLIFT has migrated
it, with Terraform 1.x. Every expression is a trigger of a null_resource, and must hold the same text in both.
Some modules also read the outputs of a second root through a remote state. 1.x plans those twice: on the state
that 0.11 wrote, and after `apply -refresh-only` in the second root.
An expression that 0.11 rejects is dropped; one that 1.x rejects, or that stops tflift, is a mismatch.

A mismatch is reported if a manual finding stands at the expression or at a definition that it reads. The
others are printed, shortest first, each as a module of its own, and make the exit code 1.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import tempfile
import textwrap
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parent.parent / "oracle"))
from compare import Batch, Mismatch, Outcome  # noqa: E402
from engines import Setup  # noqa: E402
from generate import NASTY_SHARE, Generator  # noqa: E402
from program import CHILD, Probe  # noqa: E402
from runner import go_offline  # noqa: E402

# 0.11 takes longer for each expression in a larger program. In a smaller one, starting Terraform costs most.
PROGRAM_SIZE = 200
# A batch is the work of one job.
BATCH_SIZE = 1000


def check_setup(work: Path, setup: Setup) -> None:
    """Runs `init`, and stops at once if nothing works, rather than halving each batch down to single expressions."""
    outcome = Batch(work / "setup", setup).judge([[Probe("e1", '"text"', CHILD, "r2", counted=False)]])
    for problem in outcome.dropped + [mismatch.after for mismatch in outcome.mismatches]:
        sys.exit(f"a module with one constant does not survive: {problem}")


def pieces(total: int, size: int) -> list[int]:
    return [min(size, total - done) for done in range(0, total, size)]


def explore(work: Path, setup: Setup, options: argparse.Namespace) -> list[Outcome]:
    def judge(number: int, size: int) -> Outcome:
        folder = work / f"batch-{number}"
        generator = Generator(f"{options.seed}/{number}", options.nasty)
        sizes = enumerate(pieces(size, PROGRAM_SIZE))
        programs = [generator.probes(count, two_roots=at < options.two_roots) for at, count in sizes]
        outcome = Batch(folder, setup).judge(programs)
        if not options.keep:
            shutil.rmtree(folder)
        return outcome

    outcomes: list[Outcome] = []
    with ThreadPoolExecutor(options.jobs) as pool:
        # Further rounds make up for what 0.11 rejected.
        while (missing := options.expressions - sum(outcome.expressions for outcome in outcomes)) > 0:
            sizes = pieces(missing, BATCH_SIZE)
            outcomes += pool.map(judge, range(len(outcomes), len(outcomes) + len(sizes)), sizes)
    return outcomes


def listing(files: dict[str, str]) -> str:
    return textwrap.indent("".join(f"# {name}\n{text}" for name, text in files.items()), "    ")


def describe(mismatch: Mismatch) -> str:
    return (
        f"=== {mismatch.folder}\noriginal:\n{listing(mismatch.original)}migrated:\n{listing(mismatch.migrated)}"
        f"0.11: {mismatch.before}\n1.x:  {mismatch.after}\n"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=1, help="the same seed gives the same modules (default: 1)")
    parser.add_argument("--expressions", type=int, default=2000, help="how many to compare (default: 2000)")
    parser.add_argument(
        "--nasty", type=float, default=NASTY_SHARE, help="the share of odd values and calls (default: %(default)s)"
    )
    parser.add_argument(
        "--two-roots", type=int, default=1, help="how many of five programs have a second root (default: 1)"
    )
    parser.add_argument("--keep", action="store_true", help="keep the generated folders, and say where they are")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count() or 1, help="batches to run at once")
    options = parser.parse_args()
    if options.expressions < 1 or options.jobs < 1:
        parser.error("--expressions and --jobs must be at least 1")
    go_offline()
    # Terraform otherwise spends a quarter of these short runs collecting garbage.
    os.environ.setdefault("GOGC", "400")
    # The batches fill the cores, and threads that look for work would only add to the cost.
    os.environ.setdefault("GOMAXPROCS", "1")
    # 1.x otherwise makes a key pair each time that it starts the provider.
    os.environ.setdefault("TF_DISABLE_PLUGIN_TLS", "1")

    work = Path(tempfile.mkdtemp(prefix="differential-"))
    try:
        setup = Setup(work / "init")
        check_setup(work, setup)
        outcomes = explore(work, setup, options)
    finally:
        if not options.keep:
            shutil.rmtree(work)

    mismatches = [mismatch for outcome in outcomes for mismatch in outcome.mismatches]
    unreported = [mismatch for mismatch in mismatches if not mismatch.reported]
    for mismatch in sorted(unreported, key=lambda mismatch: len(listing(mismatch.original))):
        print(describe(mismatch))
    needless = sum((outcome.needless for outcome in outcomes), Counter[str]())
    if needless:
        print("needless:", ", ".join(f"{name} {count}" for name, count in needless.most_common()))
    if options.keep:
        print(f"kept in {work}")
    print(
        f"{options.expressions} expressions ({sum(len(outcome.dropped) for outcome in outcomes)} more dropped): "
        f"{len(mismatches) - len(unreported)} mismatches reported, {len(unreported)} unreported, "
        f"{needless.total()} needless manual findings"
    )
    return 1 if unreported else 0


if __name__ == "__main__":
    sys.exit(main())
