# Opens the migration's pull request, and keeps it up to date with the default branch.
# Replace OWNER with the owner of the tflift repository that you use. The repository's settings must
# let GitHub Actions create pull requests.
name: tflift pull request

on:
  workflow_dispatch:
  push:
    branches: [main]

permissions:
  contents: write
  pull-requests: write

concurrency: tflift

jobs:
  propose:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/tflift@v0.1.0
        with:
          command: pr
