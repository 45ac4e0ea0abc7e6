# A callward policy. `callward test` runs its examples; `callward check 'COMMAND'` tries a call.
version: 1
extends: [PACK]

settings:
  # Where messages and local files may go without asking.
  trusted_recipients: []    # ["*@corp.example"]
  trusted_hosts: []         # ["*.corp.example"]
  # Folders outside the project that the agent may change.
  workspace_roots: []       # [../shared-lib]
  # Your own secrets, besides those that callward knows by kind.
  secrets:
    env: []                 # [DEPLOY_KEY]
    paths: []               # ["ops/keys/**"]

rules:
  # A rule to copy. It stays off until you remove the # signs.
  # - id: test-before-push
  #   require: {done: Bash, where: 'args.command.contains("npm test")'}
  #   before: {call: Bash, where: 'args.command.startsWith("git push")'}
  #   because: Only tested work is pushed.
  #   examples:
  #     fail: [git push]

exceptions:
  # - {name: fixture-keys, rule: read-secret, path: "tests/fixtures/**"}

examples:
  pass: []                  # commands that must never be stopped
  fail: []                  # commands that must always be stopped
