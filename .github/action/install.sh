#!/usr/bin/env bash
# Puts tflift on PATH for the steps that follow: the release that the action's tag names, or else a
# build of the action's own source. A tflift that is on PATH already is kept.
set -euo pipefail
command -v tflift > /dev/null && exit
folder=$RUNNER_TEMP/tflift
mkdir -p "$folder/bin"

download() {
  local archive=tflift-$RUNNER_OS-$RUNNER_ARCH.tar.gz
  archive=$(tr '[:upper:]' '[:lower:]' <<< "$archive")
  [[ ${ACTION_REF:-} == v[0-9]* ]] &&
    gh release download "$ACTION_REF" --repo "$ACTION_REPOSITORY" --pattern "$archive" --output - |
    (cd "$folder" && tar -xzf -)
}

download || cargo install --locked --root "$folder" --path "$GITHUB_ACTION_PATH"
echo "$folder/bin" >> "$GITHUB_PATH"
