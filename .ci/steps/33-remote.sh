#!/usr/bin/env bash
# With `--vendor`, each case plans no change under 1.x after its remote modules are gone.
set -euo pipefail
tests/oracle/same-plan-remote tests/remote/*
