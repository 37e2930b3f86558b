#!/usr/bin/env bash
# Each command that `scripts` reports does fail with today's programs, and what it says to write instead works.
set -euo pipefail
[[ ${TF_OFFLINE:-} ]] || exec tests/oracle/offline bash "$0"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/bin" "$scratch/tree/app"
ln -s "$(command -v terraform-1)" "$scratch/bin/terraform"
export PATH=$scratch/bin:$PATH TG_TF_PATH=terraform
cd "$scratch/tree"
git init -q
printf 'resource "terraform_data" "a" {}\n\noutput "a" {\n  value = "text"\n}\n' | tee main.tf > app/main.tf
touch terragrunt.hcl

# is_reported COMMAND
is_reported() {
  echo "$1" > run.sh
  git add run.sh
  [[ $("$TFLIFT" --from 0.12 --exit-zero --format json 2> /dev/null) == *'"name": "scripts"'* ]]
}

fail() {
  echo "error: $1" >&2
  exit 1
}

count=0
while IFS='|' read -r -u 3 old new; do
  terraform apply -auto-approve > /dev/null
  is_reported "$old" || fail "tflift does not report: $old"
  if bash -c "$old" &> /dev/null; then fail "this still works: $old"; fi
  if is_reported "$new"; then fail "tflift reports: $new"; fi
  bash -c "$new" &> "$scratch/log" || fail "$new fails: $(< "$scratch/log")"
  count=$((count + 1))
done 3<< 'COMMANDS'
terraform init -get-plugins=false|terraform init
terraform init -verify-plugins=false|terraform init
terraform validate -check-variables=false|terraform validate
terraform destroy -force|terraform destroy -auto-approve
terraform plan -module-depth=1|terraform plan
terraform show -module-depth=1|terraform show
terraform taint -module=root terraform_data.a|terraform taint terraform_data.a
terraform output -module=root a|terraform output a
terraform init app|terraform -chdir=app init
terraform plan app|terraform -chdir=app plan
terraform apply -auto-approve app|terraform -chdir=app apply -auto-approve
terraform refresh app|terraform -chdir=app refresh
terraform push|terraform plan
terraform 0.12checklist|true
terraform 0.12upgrade|true
test "$(terraform output a)" = text|test "$(terraform output -raw a)" = text
terragrunt plan-all|terragrunt run --all plan
terragrunt run-all validate|terragrunt run --all validate
terragrunt workspace list|terragrunt run -- workspace list
terragrunt plan --terragrunt-non-interactive|terragrunt plan --non-interactive
terragrunt plan --terragrunt-tfpath terraform|terragrunt plan --tf-path terraform
terragrunt run --all plan --terragrunt-exclude-dir app|terragrunt run --all plan --queue-exclude-dir app
terragrunt run --all plan --terragrunt-ignore-dependency-errors|terragrunt run --all plan --queue-ignore-errors
COMMANDS
echo "$count commands fail as reported, and their replacements work"
