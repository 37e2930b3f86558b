#!/usr/bin/env bash
# Random expressions have one value under Terraform 0.11 and, migrated, under 1.x, unless tflift says otherwise.
set -euo pipefail
python3 -B tests/differential/run.py --seed 1 --expressions 1000
