#!/usr/bin/env bash
# Applied with Terraform 0.11 and migrated, each case plans no change under 1.x, or is flagged as it must be.
set -euo pipefail
tests/oracle/same-plan tests/cases/*
tests/oracle/same-plan --tofu tests/cases/alias-*
