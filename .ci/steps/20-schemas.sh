#!/usr/bin/env bash
# The schema index is what its script makes of the real programs, for the providers that the toolchain holds.
set -euo pipefail
scripts/index-schemas legacy --check archive aws azurerm external google http kubernetes local null random template tls
scripts/index-schemas current --check terraform
