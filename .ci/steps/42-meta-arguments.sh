#!/usr/bin/env bash
# The fixtures for names and meta-arguments that Terraform 0.11 can apply must keep their plan.
set -euo pipefail
cases=(
  tests/fixtures/{assertions,deferred-reads,extra-labels,idle-settings,lifecycle-flags}/*
  tests/fixtures/connection-scope/moves-into-its-users
  tests/fixtures/{override-additions,override-files,sensitive-arguments,sensitive-outputs,stored-code}/*
  tests/fixtures/destroy-provisioners/{bools,collections,held,in-a-module,json,locals,read-by,secret,trigger}*
  tests/fixtures/ignore-changes/{json,keys-from,keys-through}*
  tests/fixtures/{invalid-names,reserved-variables}/taken*
  tests/fixtures/module-sources/parent-folder
  tests/fixtures/quoted-references/unchecked-output-dependencies
)
tests/oracle/same-plan "$@" "${cases[@]}"
