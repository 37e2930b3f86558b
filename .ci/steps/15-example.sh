#!/usr/bin/env bash
# The README's diffs are excerpts of the example's migration, which takes valid 0.11 code to valid 1.x code.
set -euo pipefail
toolchain=${TF_TOOLCHAIN:-$HOME/.cache/tf-toolchain}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$TFLIFT" --quiet examples/estate > "$scratch/diff"
python3 - README.md "$scratch/diff" << 'PYTHON'
import re
import sys
from pathlib import Path

# Editors strip the space that stands for an empty line of context.
readme, diff = (re.sub(r"(?m)^ $", "", Path(name).read_text()) for name in sys.argv[1:])
samples = re.findall(r"(?ms)^```diff\n(.*?)^```$", readme)
if not samples:
    sys.exit("README.md shows no diff")
for sample in samples:
    if "\n" + sample not in diff:
        sys.exit(f"README.md shows this, but `tflift examples/estate` does not print it:\n\n{sample}")
print(f"the README's {len(samples)} diffs are current")
PYTHON

# validate TERRAFORM FOLDER PLUGINS
validate() {
  local terraform=("$PWD/tests/oracle/offline" "$1")
  (cd "$2" && "${terraform[@]}" init -no-color -plugin-dir "$toolchain/$3" > /dev/null && "${terraform[@]}" validate -no-color)
  echo "$1 validates the example $(basename "$2") its migration"
}

cp -r examples/estate "$scratch/before"
cp -r examples/estate "$scratch/after"
"$TFLIFT" --quiet --write "$scratch/after"
validate terraform-0.11 "$scratch/before" legacy
validate terraform-1 "$scratch/after" mirror
