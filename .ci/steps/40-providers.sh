#!/usr/bin/env bash
# Hoisted, inherited and renamed providers keep their plan in shapes beyond tests/cases.
set -euo pipefail
cd tests/fixtures
../oracle/same-plan provider-hoisting/* provider-aliases/odd-names-cross-calls inherited-aliases/* provider-overrides/* \
  proxy-providers/passed-by-one-call-only required-providers/{ignored-by-0-11,override-and-json}
