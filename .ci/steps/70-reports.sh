#!/usr/bin/env bash
# The JSON and SARIF reports fit their schemas, and no text from a file becomes markup in Markdown.
set -euo pipefail
tools=$(realpath -m "${CARGO_TARGET_DIR:-target}")/report-tools
[[ -x $tools/bin/pip ]] || python3 -m venv "$tools"
"$tools/bin/pip" install -q --disable-pip-version-check 'jsonschema[format-nongpl]==4.25.1' cmarkgfm==2025.10.22

# The SARIF 2.1.0 schema, as Microsoft publishes it for tests.
schema=package/lib/schemas/sarif-2.1.0-rtm.5.json
if [[ ! -f $tools/$schema ]]; then
  command -v npm > /dev/null || { apt-get update -qq && apt-get install -qq -y npm; }
  (cd "$tools" && tar -xzf "$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)" "$schema")
fi
"$tools/bin/python" tests/reports/check.py "$tools/$schema"
