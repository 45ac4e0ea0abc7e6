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
  #   require: {command: npm test, where: effect.checked}
  #   before: {command: git push, unless_passed: npm test}
  #   because: Only tested work is pushed.
  #   examples:
  #     fail: [git push, git add -A && git commit -m x && git push, npm test | tail && git push]
  #     pass: [npm test && git push]

exceptions:
  # - {name: fixture-keys, rule: read-secret, path: "tests/fixtures/**"}

examples:
  pass: []                  # commands that must never be stopped
  fail: []                  # commands that must always be stopped
