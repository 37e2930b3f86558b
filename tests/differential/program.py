"""A generated program: its parts, the files that hold them, and the way back from a line to its part."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT, CHILD = "main.tf", "child/main.tf"
# A second root, whose outputs the other two modules read through a remote state.
NETWORK = "network/main.tf"
REMOTE = "data.terraform_remote_state.network"
REMOTE_BLOCK = """data "terraform_remote_state" "network" {
  backend = "local"

  config {
    path = "network/terraform.tfstate"
  }
}
"""
TFVARS = {ROOT: "terraform.tfvars", NETWORK: "network/terraform.tfvars"}
CALLS = ("first", "second")
DATA_FILES = {"plain.txt": b"one\ntwo\n", "accents.txt": "cafe\u0301\n".encode(), "binary.dat": b"\x00\xff\xfe\x80"}

# Each part is named by a letter and a number: expression, variable, local, output, resource or data source.
NAME = r"[evlord]\d+"
PART_START = re.compile(rf'(?:variable|output|(?:resource|data) "null_\w+") "({NAME})"|\s*({NAME})\s*=(?!=)')
OTHER_BLOCK = re.compile(r"(data|locals|module|terraform)\b.*\{$")


@dataclass(frozen=True)
class Piece:
    """Text in a file, inside the block that `opening` begins, if any."""

    file: str
    opening: str
    text: str


@dataclass(eq=False)
class Definition:
    """A variable with all its values, a local, an output or a data source."""

    name: str
    pieces: list[Piece]
    reads: list[Definition]


@dataclass(eq=False)
class Probe:
    """An expression under test, which is one of the triggers of a null_resource."""

    name: str
    text: str
    file: str
    resource: str
    counted: bool
    reads: list[Definition] = field(default_factory=list)

    def definitions(self) -> list[Definition]:
        """All that it reads, however indirectly."""
        found = list(dict.fromkeys(self.reads))
        for definition in found:
            found.extend(read for read in dict.fromkeys(definition.reads) if read not in found)
        return found

    def names(self) -> set[str]:
        return {self.name, *(definition.name for definition in self.definitions())}

    def piece(self) -> Piece:
        count = "  count = 3\n\n" if self.counted else ""
        opening = f'resource "null_resource" "{self.resource}" {{\n{count}  triggers = {{\n'
        return Piece(self.file, opening, f"    {self.name} = {self.text}\n")


def call_opening(call: str) -> str:
    return f'module "{call}" {{\n  source = "./child"\n'


def render(probes: list[Probe]) -> dict[str, str]:
    """The text of each file of a module that holds `probes` and just what they read."""
    definitions = dict.fromkeys(definition for probe in probes for definition in probe.definitions())
    pieces = [piece for definition in definitions for piece in definition.pieces]
    pieces += [probe.piece() for probe in probes]
    if any(piece.file == CHILD for piece in pieces):
        pieces += [Piece(ROOT, call_opening(call), "") for call in CALLS]
    readers = {piece.file for piece in pieces if REMOTE in piece.text}
    pieces += [Piece(file, "", REMOTE_BLOCK) for file in sorted(readers)]

    blocks: dict[tuple[str, str], list[str]] = defaultdict(list)
    for piece in pieces:
        blocks[piece.file, piece.opening].append(piece.text)
    files: dict[str, str] = defaultdict(str)
    for (file, opening), texts in blocks.items():
        closing = "".join("  " * depth + "}\n" for depth in reversed(range(opening.count("{"))))
        files[file] += ("\n" if files[file] else "") + opening + "".join(texts) + closing
    return dict(files)


def data_files(probe: Probe) -> dict[str, str]:
    """A description of each data file that `probe` reads."""
    text = "".join(render([probe]).values())
    return {name: f"{content!r}\n" for name, content in DATA_FILES.items() if name in text}


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    for root in (folder, folder / "network") if NETWORK in files else (folder,):
        for name, content in DATA_FILES.items():
            (root / name).write_bytes(content)


def read(folder: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: (folder / name).read_text(encoding="utf-8", errors="replace") for name in names}


def owned_lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line with the name of the part that it belongs to, or "". It reads migrated text too."""
    owner, depth = "", 0
    for line in text.split("\n"):
        indent = len(line) - len(line.lstrip())
        if start := PART_START.match(line):
            owner, depth = start[1] or start[2], indent
        elif OTHER_BLOCK.match(line) or (line.strip() == "}" and indent < depth):
            owner = ""
        yield owner, line


class Owners:
    """Which part stands on each line of some files."""

    def __init__(self, files: dict[str, str]) -> None:
        self.files = {name: list(owned_lines(text)) for name, text in files.items()}

    def at(self, path: str, line: int) -> str:
        lines = self.files.get(Path(path).as_posix(), [])
        return lines[line - 1][0] if 0 < line <= len(lines) else ""

    def excerpt(self, names: set[str]) -> dict[str, str]:
        """The lines of each file that belong to `names`."""
        kept = {file: [line for owner, line in lines if owner in names] for file, lines in self.files.items()}
        return {file: "\n".join(lines).rstrip() + "\n" for file, lines in kept.items() if lines}

    def without(self, names: set[str]) -> dict[str, str]:
        """The text of each file, with blank lines in place of those that belong to `names`."""
        return {
            file: "\n".join("" if owner in names else line for owner, line in lines)
            for file, lines in self.files.items()
        }
