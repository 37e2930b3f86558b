#!/usr/bin/env bash
# Terragrunt 0.18 trees keep their plans under today's Terragrunt, and `cutover` moves their states on a mock S3.
set -euo pipefail
tests/oracle/same-plan-terragrunt tests/terragrunt/cases/*
tests/oracle/offline python3 -B -m unittest discover --start-directory tests/terragrunt --verbose
