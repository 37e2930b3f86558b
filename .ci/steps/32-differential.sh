#!/usr/bin/env bash
# Random expressions, also across two roots, keep their 0.11 value once migrated to 1.x, unless tflift says otherwise.
set -euo pipefail
python3 -B tests/differential/run.py --seed 1 --expressions 1000
