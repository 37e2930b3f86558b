#!/usr/bin/env bash
# --regions keeps what exists, and a second region then only adds to it.
set -euo pipefail
fixtures=tests/fixtures/providers/regions
# OpenTofu's form cannot hold a call that depends on its own outputs.
tests/oracle/same-plan --tofu "$fixtures"/{root-resources,calls-read-each-other,provider-reads-a-call}
for target in terraform opentofu; do
  tests/regions/second-region "$target" tests/cases/alias-regions "$fixtures/root-resources"
done
