#!/usr/bin/env bash
# With `--enable templatefile`, each text stays the same and nothing needs the template provider any more.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# From 0.11: the plan stays empty, and neither the code nor the state names the provider.
mkdir "$scratch/cases" "$scratch/kept"
cp -r tests/cases/value-template-* tests/cases/report-template-* "$scratch/cases"
for case in "$scratch"/cases/*; do echo "--enable templatefile" >> "$case/ARGS"; done
TMPDIR=$scratch/kept tests/oracle/same-plan --keep "$scratch"/cases/*
if grep -rE --include='*.tf' --include='*.tfstate' --include='*.lock.hcl' '[."]template_file|/template"|provider\.template' "$scratch/kept"; then
  echo "these still need the template provider" >&2
  exit 1
fi

# From 1.x: every shape of template gives the outputs that the provider gave.
outputs() {
  local terraform=(tests/oracle/offline terraform-1 "-chdir=$scratch/shapes")
  rm -rf "$scratch/shapes"/{.terraform*,terraform.tfstate*}
  "${terraform[@]}" init -plugin-dir "${TF_TOOLCHAIN:-$HOME/.cache/tf-toolchain}/mirror" > /dev/null
  "${terraform[@]}" apply -auto-approve > /dev/null
  "${terraform[@]}" output -json all > "$1"
}
cp -r tests/fixtures/templating/templatefile/shapes "$scratch"
outputs "$scratch/before.json"
"$TFLIFT" --quiet --write --enable templatefile "$scratch/shapes"
outputs "$scratch/after.json"
if [[ -e $scratch/shapes/.terraform/providers ]]; then
  echo "init still installed a provider" >&2
  exit 1
fi
diff "$scratch/before.json" "$scratch/after.json"
echo "every shape renders as before"
