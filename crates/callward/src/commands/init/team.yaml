# A team's callward policy. `callward test` runs its examples; `callward rules` lists what is in force.
version: 1
extends: [PACK, team]

settings:
  # A push to one of these needs a person's approval. A name may hold `*`.
  protected_branches: [main, master]
  # So does a change with one of these words in its context, profile, workspace or folder.
  production: [prod, production]
  # Name your test commands, and a commit needs a passing run since the last edit.
  test_commands: []         # [npm test, cargo test]
  # Files that only a tool writes. `$generated_paths` keeps the built-in lockfiles.
  generated_paths: [$generated_paths]
  # Further ways in which you publish.
  publish_commands: [$publish_commands]
  # Where local files may go without asking.
  trusted_hosts: []         # ["*.corp.example"]

# Each of the team's rules asks. Make one stricter, or switch it off:
actions:
  # protected-branch: deny
  # new-dependency: off

rules:
  # A rule to copy. It stays off until you remove the # signs.
  # - id: no-commits-on-main
  #   forbid: {command: git commit, branch: $protected_branches}
  #   because: Work starts on a branch of its own.

exceptions:
  # - {name: type-packages, rule: new-dependency, where: 'effect.packages.all(p, p.startsWith("@types/"))'}

examples:
  pass: [git push origin my-topic, npm ci, kubectl --context staging apply -f k8s]
  fail: [git push origin main, git commit --no-verify, kubectl --context prod apply -f k8s]
