- id: agentproof-scan
  name: agentproof scan
  description: Stops a commit that adds a credential.
  language: node
  entry: agentproof scan --staged
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"

- id: agentproof-check
  name: agentproof check
  description: Checks recorded outputs against their contracts.
  language: node
  entry: agentproof check
  # A recording, dataset, schema or plugin of any name can break a suite that did not change.
  args: ["."]
  pass_filenames: false
  always_run: true

- id: agentproof-run
  name: agentproof run
  description: Replays agents on their cassettes, and checks the other suites.
  language: node
  entry: agentproof run --cassettes replay
  args: ["."]
  pass_filenames: false
  always_run: true
