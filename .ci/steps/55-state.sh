#!/usr/bin/env bash
# The runbook in docs/state.md works as it is written, against a mock S3 backend and against a local state,
# and real Terraform accepts the repair of the harder shapes.
set -euo pipefail
tests/state/runbook
tests/oracle/same-plan tests/state/cases/*
