#!/usr/bin/env bash
# `tflift verify` with real Terraform and OpenTofu, on estates that Terraform 0.11 has applied.
set -euo pipefail
tests/oracle/offline python3 -B -m unittest discover --start-directory tests/verify --verbose "$@"
