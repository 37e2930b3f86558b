#!/usr/bin/env bash
# Roots that read each other's states plan no change, both before and after 1.x refreshes those states.
set -euo pipefail
mapfile -t cases < <(find tests/fixtures -name ROOTS -printf '%h\n' | sort)
tests/oracle/same-plan-roots "${cases[@]}"
