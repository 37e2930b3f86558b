#!/usr/bin/env bash
# package.sh BINARY ARCHIVE packs a release: the binary, its manual pages and completions, and the licence.
set -euo pipefail
binary=$1 archive=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

mkdir -p "$folder"/{bin,share/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d,doc/tflift}}
cp "$binary" "$folder/bin/"
cp LICENSE README.md "$folder/share/doc/tflift/"
"$binary" man --out-dir "$folder/share/man/man1"
"$binary" completions bash > "$folder/share/bash-completion/completions/tflift"
"$binary" completions zsh > "$folder/share/zsh/site-functions/_tflift"
"$binary" completions fish > "$folder/share/fish/vendor_completions.d/tflift.fish"
tar -czf - -C "$folder" bin share > "$archive"
