#!/usr/bin/env bash
# `--providers latest` keeps the plan on today's providers. This is a sample, because each case on the mock AWS takes
# about half a minute. `tests/oracle/same-plan-latest tests/latest/cases/*` runs them all.
set -euo pipefail
tests/oracle/same-plan-latest tests/latest/cases/latest-{changed-values,from-aws-3,random,s3-module,tls,utilities}
tests/oracle/offline python3 -B -m unittest discover --start-directory tests/latest --verbose -k and_back
