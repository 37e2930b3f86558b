#!/usr/bin/env bash
# The action and the workflows, the release archive with its manual pages, and the hooks under the real pre-commit.
set -euo pipefail
project=$PWD
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
tools=$target/integration-tools
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

[[ -x $tools/python/bin/pip ]] || python3 -m venv "$tools/python"
"$tools/python/bin/pip" install -q --disable-pip-version-check pre-commit==4.7.0 check-jsonschema==0.40.0
[[ -x $tools/actionlint/bin/actionlint ]] ||
  MAMBA_ROOT_PREFIX=$tools/mamba micromamba create -q -y --no-deps -p "$tools/actionlint" -c conda-forge actionlint=1.7.12
command -v groff > /dev/null || { apt-get update -qq && apt-get install -qq -y groff-base; }
PATH=$PATH:$tools/python/bin:$tools/actionlint/bin

fail() {
  echo "error: $*" >&2
  exit 1
}

# exits CODE COMMAND...
exits() {
  local code=0
  "${@:2}" > "$scratch/log" 2>&1 || code=$?
  ((code == $1)) || fail "${*:2} exited with $code, not $1: $(cat "$scratch/log")"
}

# legacy_repository FOLDER
legacy_repository() {
  git init -q "$1"
  mkdir "$1/my infra"
  printf 'variable "a" {\n  type = "string"\n}\n' > "$1/my infra/main.tf"
  git -C "$1" add -A
}

echo "workflows"
check-jsonschema --quiet --builtin-schema vendor.github-actions action.yml
actionlint .github/workflows/*.yml examples/workflows/*.yml
# As a local action, its inputs are checked against each example too.
git init -q "$scratch/lint"
mkdir -p "$scratch/lint/.github/workflows"
cp action.yml "$scratch/lint"
for example in examples/workflows/*.yml; do
  sed 's|OWNER/tflift@.*|./|' "$example" > "$scratch/lint/.github/workflows/${example##*/}"
done
(cd "$scratch/lint" && actionlint)

echo "release archive"
.github/package.sh "$TFLIFT" "$scratch/release.tar.gz"
mkdir "$scratch/release"
tar -xzf "$scratch/release.tar.gz" -C "$scratch/release"
bash -n "$scratch/release/share/bash-completion/completions/tflift"
for page in tflift tflift-pr tflift-state tflift-verify; do
  groff -man -Tutf8 -ww -P-cbou "$scratch/release/share/man/man1/$page.1" > "$scratch/$page.txt" 2> "$scratch/log"
  [[ ! -s $scratch/log ]] || fail "$page.1: $(cat "$scratch/log")"
done
grep -q -- --allow-dirty "$scratch/tflift.txt"

echo "terminal"
legacy_repository "$scratch/terminal/one"
legacy_repository "$scratch/terminal/two"
(cd "$scratch/terminal" && env -u NO_COLOR -u CLICOLOR TERM=xterm script -qec "stty rows 24 cols 60; '$TFLIFT' one two" /dev/null) \
  < /dev/null > "$scratch/screen"
grep -q " 0/2 " "$scratch/screen" || fail "no progress bar: $(cat -v "$scratch/screen")"
grep -q $'\e\\[32m+' "$scratch/screen" || fail "no colour: $(cat -v "$scratch/screen")"

echo "action"
legacy_repository "$scratch/action"
cd "$scratch/action"
check=(env "PATH=$scratch/release/bin:$PATH" "GITHUB_OUTPUT=$scratch/output" "GITHUB_STEP_SUMMARY=$scratch/summary"
  INPUT_COMMAND=check "INPUT_PATHS=my infra" INPUT_SARIF_FILE=tflift.sarif "$project/.github/action/run.sh")
exits 1 "${check[@]}"
grep -q '"version": "2.1.0"' tflift.sarif
grep -q '^## Transforms' "$scratch/summary"
"$TFLIFT" --quiet --write --allow-dirty
exits 0 "${check[@]}"
exits 2 env INPUT_ARGS="--from 0.10" "${check[@]}"
[[ $(cat "$scratch/output") == $'exit-code=1\nexit-code=0\nexit-code=2' ]] || fail "$(cat "$scratch/output")"

echo "pre-commit"
rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' "$project/Cargo.toml")
(($(grep -cF "language_version: $rust." "$project/.pre-commit-hooks.yaml") == 2)) || fail "the hooks must use Rust $rust"
# It builds the last commit itself, as a release. That needs no speed here, so it gets none.
export PRE_COMMIT_HOME=$scratch/pre-commit CARGO_TARGET_DIR=$target/pre-commit
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off CARGO_PROFILE_RELEASE_CODEGEN_UNITS=16
legacy_repository "$scratch/hooks"
cd "$scratch/hooks"
cat > .pre-commit-config.yaml << CONFIG
repos:
  - repo: $project
    rev: "$(git -C "$project" rev-parse HEAD)"
    hooks: [{ id: tflift, language_version: system }, { id: tflift-write, language_version: system }]
CONFIG
git add -A
exits 1 pre-commit run tflift
grep -q "Would change my infra/main.tf" "$scratch/log" || fail "$(cat "$scratch/log")"
exits 1 pre-commit run tflift-write
grep -q "type = string" "my infra/main.tf" || fail "$(cat "$scratch/log")"
git add -A
exits 0 pre-commit run
(($(grep -c Passed "$scratch/log") == 2)) || fail "$(cat "$scratch/log")"
