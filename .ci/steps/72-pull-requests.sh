#!/usr/bin/env bash
# `tflift pr` on a real Gitea, and with the real gh and glab against a mock on loopback.
set -euo pipefail
oracle=$PWD/tests/oracle
cd tests/forge
export PYTHONDONTWRITEBYTECODE=1
"$oracle/forge" python3 -m unittest test_gitea.Gitea
"$oracle/offline" python3 -m unittest test_mocked.GitHub test_mocked.GitLab
