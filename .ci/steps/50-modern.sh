#!/usr/bin/env bash
# Code for 0.12 and later is repaired where it is broken, and left alone where it is not.
set -euo pipefail
tests/oracle/modern tests/modern/*
