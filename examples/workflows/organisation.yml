# Opens a pull request in each of an organisation's repositories, over several machines.
# Replace OWNER with the owner of the tflift repository that you use. The secret TFLIFT_TOKEN needs
# write access to the contents and the pull requests of those repositories.
name: tflift organisation

on:
  workflow_dispatch:

permissions: {}

jobs:
  list:
    runs-on: ubuntu-latest
    outputs:
      batches: ${{ steps.list.outputs.batches }}
    steps:
      # `--language` would match only the main language. Like `--no-archived`, it also ends the list at 1,000.
      # A matrix takes at most 256 jobs, so each job gets 25 repositories.
      - id: list
        shell: bash
        run: |
          wanted='.[] | select(.isArchived | not) | select(any(.languages[]?; .node.name == "HCL")) | .name'
          batches=$(gh repo list "$GITHUB_REPOSITORY_OWNER" --source --limit 100000 \
            --json name,isArchived,languages --jq "$wanted" | xargs -r -n 25 | jq -cRn '[inputs]')
          echo "batches=$batches" >> "$GITHUB_OUTPUT"
        env:
          GH_TOKEN: ${{ secrets.TFLIFT_TOKEN }}

  propose:
    needs: list
    if: needs.list.outputs.batches != '[]'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      # GitHub throttles a token that creates many pull requests at once.
      max-parallel: 2
      matrix:
        batch: ${{ fromJSON(needs.list.outputs.batches) }}
    steps:
      - id: clone
        run: |
          gh auth setup-git
          read -r -a names <<< "$BATCH"
          for name in "${names[@]}"; do
            gh repo clone "$GITHUB_REPOSITORY_OWNER/$name" "./$name" -- --depth 1 || echo "cannot clone $name"
          done
          printf '%s\n' 'paths<<END/' "${names[@]}" END/ >> "$GITHUB_OUTPUT"
        env:
          BATCH: ${{ matrix.batch }}
          GH_TOKEN: ${{ secrets.TFLIFT_TOKEN }}
      - uses: OWNER/tflift@v0.1.0
        with:
          command: pr
          paths: ${{ steps.clone.outputs.paths }}
          token: ${{ secrets.TFLIFT_TOKEN }}
