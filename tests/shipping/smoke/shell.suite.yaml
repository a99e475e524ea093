# It needs the packages for shell commands, and for a result in YAML.
cases:
  - id: push
    tool_calls: [{ name: Bash, args: { command: cd app && git push }, result: "pushed: 2" }]
    assert:
      forbidden_commands: git push --force*
      equals: { "@calls.0.commands.1": [git, push], "@calls.0.result.pushed": 2 }
