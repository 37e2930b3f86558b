#!/usr/bin/env bash
# `cargo install --locked` works from a path, from a git URL and from the output of `cargo package`.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
version=$("$TFLIFT" --version)

# The three builds share their dependencies, in a folder where they cannot replace $TFLIFT.
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")/install
export CARGO_TARGET_DIR

# install_from NAME ARGUMENT...
install_from() {
  local root=$scratch/$1 answer
  cargo install --quiet --locked --debug --root "$root" "${@:2}"
  answer=$("$root/bin/tflift" --version)
  if [[ $answer != "$version" ]]; then
    echo "installed from $1, it says \"$answer\" instead of \"$version\"" >&2
    exit 1
  fi
  echo "installed from $1: $answer"
}

install_from path --path .
install_from git --git "file://$PWD" --rev "$(git rev-parse HEAD)" tflift

cargo package --quiet --locked --no-verify --allow-dirty
name=${version/ /-}
crate=$CARGO_TARGET_DIR/package/$name.crate
size=$(stat -c %s "$crate")
echo "$name.crate takes $((size / 1000)) kB"
if ((size > 10000000)); then
  echo "that is over the 10 MB that a published crate may take" >&2
  exit 1
fi
tar -xzf "$crate" -C "$scratch"
install_from package --path "$scratch/$name"
