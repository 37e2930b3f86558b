name: tflift
description: Checks for Terraform 0.11 code, or opens a pull request that moves it to Terraform 1.x or OpenTofu
branding:
  icon: arrow-up-circle
  color: purple

inputs:
  command:
    description: "`check` fails if anything would change or needs a person. `pr` opens or updates the pull request"
    default: check
  paths:
    description: The folders to migrate, one on each line
    default: .
  args:
    description: More options for tflift, split at white space, such as `--target opentofu`
    default: ""
  sarif-file:
    description: With `check`, also write the findings to this file, for code scanning
    default: ""
  token:
    description: The token that `gh` uses to download tflift and to open the pull request
    default: ${{ github.token }}

outputs:
  exit-code:
    description: 0 when done, 1 when a person must act or `check` found changes, 2 on an error
    value: ${{ steps.run.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Install tflift
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/install.sh"'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        GH_TOKEN: ${{ inputs.token }}
    - name: Run tflift
      id: run
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/run.sh"'
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
