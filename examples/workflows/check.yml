# Fails a pull request that holds Terraform 0.11 code, and shows the findings in code scanning.
# Replace OWNER with the owner of the tflift repository that you use.
name: tflift check

on:
  pull_request:

permissions:
  actions: read # upload-sarif needs this in a private repository
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/tflift@v0.1.0
        with:
          sarif-file: tflift.sarif
      - if: ${{ !cancelled() && hashFiles('tflift.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: tflift.sarif
