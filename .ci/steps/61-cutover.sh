#!/usr/bin/env bash
# `tflift cutover` with real Terraform: races, kills, locks and the README's route on Consul, and a sample of the
# oracle's cases on a mock S3.
# `tests/oracle/same-plan-cutover tests/cutover/cases/*` runs every case.
set -euo pipefail
for program in make openssl; do
  command -v "$program" > /dev/null || DEBIAN_FRONTEND=noninteractive apt-get install -qq -y "$program"
done
CONSUL=$(tests/oracle/toolchain package consul 1.7.3)/bin/consul
export CONSUL
tests/oracle/offline python3 -B -m unittest discover --start-directory tests/cutover --verbose
tests/oracle/same-plan-cutover tests/cutover/cases/cutover-{invalid-names,mixed}
