#!/usr/bin/env bash
# Each fixture with a SAME_PLAN file is applied with Terraform 0.11, migrated, and must then plan no change.
set -euo pipefail
markers=(tests/fixtures/*/*/*/SAME_PLAN)
tests/oracle/same-plan "$@" "${markers[@]%/SAME_PLAN}"
