"""Checks real reports: JSON and SARIF against their schemas, and Markdown as GitHub's parser reads it.

usage: check.py SARIF_SCHEMA, from the repository's root, with TFLIFT set
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import cmarkgfm  # type: ignore
import jsonschema  # type: ignore

PAYLOAD = "PWN"
HOSTILE = [
    "@PWN #1PWN <b>PWN</b> <!--PWN",
    "[PWN](http://PWN.example) ![PWN](PWN) www.PWN.example PWN@example.com :PWN:",
    "**PWN** _PWN_ ~~PWN~~ $PWN$ &PWN; `a``@PWN` \\`@PWN ```@PWN",
    '"@PWN *PWN* `@PWN" "<PWN>"@PWN "a _b":PWN: "~> PWN""@PWN',
    "a|@PWN\\|@PWN \x1b[31mPWN \u202ePWN",
]


def tflift(folder: Path, *args: str) -> str:
    done = subprocess.run([os.environ["TFLIFT"], "--quiet", *args], cwd=folder, capture_output=True, text=True)
    assert done.returncode in (0, 1, 2) and done.stdout, done.stderr
    return done.stdout


def plant(folder: Path) -> list[str]:
    """Modules whose names and comments try to be markup, a broken one, and a path that is missing."""
    names = [text.replace("/", "") for text in HOSTILE]
    for name, text in zip(names, HOSTILE, strict=True):
        (folder / name).mkdir()
        code = f'# TFLIFT-TODO(set-order): {text}\nvariable "a" {{\n  type = "string"\n}}\n'
        (folder / name / "main.tf").write_bytes(code.encode() + b"# caf\xe9\n")
    (folder / "broken").mkdir()
    (folder / "broken/main.tf").write_text('variable "a" {\n  default = "never closed\n')
    return [*names, "broken", "missing"]


def check_schemas(folder: Path, paths: list[str], sarif_schema: Path) -> None:
    report = json.loads(tflift(folder, "--format", "json", *paths))
    log = json.loads(tflift(folder, "--format", "sarif", *paths))
    assert report["changes"] and report["findings"] and log["runs"][0]["results"], "nothing to validate"
    for value, path in (report, Path("docs/report.schema.json")), (log, sarif_schema):
        jsonschema.validate(value, json.loads(path.read_text()), format_checker=jsonschema.FormatChecker())

    # What code scanning asks for beyond the schema.
    rules = log["runs"][0]["tool"]["driver"]["rules"]
    assert all(rule[field]["text"] for rule in rules for field in ("shortDescription", "fullDescription", "help"))
    for result in log["runs"][0]["results"]:
        assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
        assert result["locations"][0]["physicalLocation"]["region"]["startLine"] >= 1
    print(f"{len(report['changes'])} changes and {len(report['findings'])} findings fit both schemas")


def check_markdown(folder: Path, paths: list[str]) -> None:
    html = cmarkgfm.github_flavored_markdown_to_html(tflift(folder, "--format", "markdown", *paths))
    assert html.count('type="checkbox"') >= len(paths) and PAYLOAD in html, html
    outside_code = re.sub(r"(?s)<code>.*?</code>", "", html)
    assert PAYLOAD not in outside_code and "<a " not in html and "raw HTML" not in html, outside_code
    print("text from the files stays inside code spans")


def main() -> None:
    assert "uri-reference" in jsonschema.FormatChecker().checkers
    sarif_schema = Path(sys.argv[1])
    check_schemas(Path("tests/cases"), ["."], sarif_schema)
    with tempfile.TemporaryDirectory() as name:
        paths = plant(Path(name))
        check_schemas(Path(name), paths, sarif_schema)
        check_markdown(Path(name), paths)


if __name__ == "__main__":
    main()
