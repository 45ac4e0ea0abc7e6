version: 1
description: Like balanced, and asks about every call whose effects are not all known and inside the workspace.
extends: balanced
rules:
  - id: unknown-program
    forbid: {effect: run, where: effect.class == "unknown"}
    action: ask
    because: What this program or tool does is not known.
    instead: Have the user add an exception for it, or describe the tool under `tools`.
    examples:
      fail: [./deploy.sh, npm test, python3 -c 'print(1)']
      pass: [ls -la, git status, grep -rn TODO src | head]

  - id: leave-workspace
    forbid:
      - {effect: [read, write, delete, chmod], where: effect.place != "workspace"}
      - {effect: request, where: effect.place != "trusted"}
    action: ask
    because: This reaches outside the workspace.
    instead: Have the user add the folder to `settings.workspace_roots`, or the host to `settings.trusted_hosts`.
    examples:
      fail: [cat /etc/hosts, "curl https://docs.example", git push]
      pass: [cat README.md, mkdir out && cp a.txt out/]
