name: Set up AgentProof
description: Downloads the agentproof executable, checks its SHA-256 sum and puts it on the PATH.
branding:
  icon: check-circle
  color: green

inputs:
  suites:
    description: A folder, a glob or a suite to gate with agentproof run. Without it, nothing is run.
    required: false
  version:
    description: The version to install, such as 0.1.0. By default, that of the action itself.
    required: false
  repository:
    description: The OWNER/NAME whose releases to use. By default, the action's own repository.
    required: false

runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.version }}
        REPOSITORY: ${{ inputs.repository || github.action_repository }}
      run: |
        if [[ ! $REPOSITORY =~ ^[A-Za-z0-9][A-Za-z0-9_-]*/[A-Za-z0-9_.-]+$ ]]; then
          echo "::error::Set the repository input to the OWNER/NAME that holds the releases."
          exit 2
        fi
        # Read from the action's own files, the version is right even when a commit is pinned.
        VERSION=${VERSION:-$(sed -n 's/^  "version": "\(.*\)",$/\1/p' "$GITHUB_ACTION_PATH/deno.json")}
        if [[ ! $VERSION =~ ^v?[0-9][A-Za-z0-9.+-]*$ ]]; then
          echo "::error::Set the version input to a version, such as 0.1.0."
          exit 2
        fi
        sh "$GITHUB_ACTION_PATH/install.sh" --dir "$RUNNER_TEMP/agentproof" \
          --from "$GITHUB_SERVER_URL/$REPOSITORY/releases/download/v${VERSION#v}"
        echo "$RUNNER_TEMP/agentproof" >>"$GITHUB_PATH"
    - if: inputs.suites != ''
      shell: bash
      env:
        SUITES: ${{ inputs.suites }}
      run: agentproof run --format github -- "$SUITES"
