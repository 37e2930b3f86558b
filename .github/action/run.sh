#!/usr/bin/env bash
# Runs tflift for action.yml. The inputs come in INPUT_* variables, so that none is ever read as shell code.
set -euo pipefail

arguments=()
read -r -d '' -a arguments <<< "${INPUT_ARGS:-}" || true
arguments+=(--)
while IFS= read -r path; do
  [[ -z $path ]] || arguments+=("$path")
done <<< "$INPUT_PATHS"

code=0
case $INPUT_COMMAND in
  check)
    tflift --check --format markdown "${arguments[@]}" >> "$GITHUB_STEP_SUMMARY" || code=$?
    if [[ -n ${INPUT_SARIF_FILE:-} ]]; then
      tflift --quiet --exit-zero --format sarif "${arguments[@]}" > "$INPUT_SARIF_FILE" || code=$?
    fi
    result=$code
    ;;
  pr)
    table=$(tflift pr --forge github "${arguments[@]}") || code=$?
    echo "$table"
    printf '    %s\n' "${table//$'\n'/$'\n'    }" >> "$GITHUB_STEP_SUMMARY"
    # A draft is a job well done.
    result=$((code == 1 ? 0 : code))
    ;;
  *)
    echo "error: the input 'command' must be check or pr" >&2
    exit 2
    ;;
esac
echo "exit-code=$code" >> "$GITHUB_OUTPUT"
exit "$result"
