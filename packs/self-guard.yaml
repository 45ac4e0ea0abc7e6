version: 1
description: Keeps the agent from changing its own guard. Hooks add it to every policy.
rules:
  - id: guard-settings
    locked: true
    forbid: {effect: [write, delete, chmod, configure], where: effect.class == "guard"}
    because: Only the user may change callward's policy, its records or an agent's hook settings.
    instead: Show the user the change to make.
    examples:
      fail: ["echo '{}' > .claude/settings.json", rm callward.yaml, callward allow --last]
      pass: [cat .claude/settings.json, callward check 'rm -rf ~', callward doctor]
  - id: guard-records
    locked: true
    forbid:
      effect: read
      where: >-
        effect.target.contains("/callward") && !effect.target.endsWith(".jsonl") &&
        (effect.target.contains("/.local/state/callward") || effect.place != "workspace" &&
        (effect.target.contains("/callward/saved") || effect.target.endsWith("/callward/key")))
    because: callward's saved copies and conversation state may hold secrets, and are the user's alone.
    instead: Ask the user, who can run `callward undo`.
    examples:
      fail: [cat ~/.local/state/callward/key, cp -r ~/.local/state/callward/saved /tmp/s]
      pass: [tail ~/.local/state/callward/log.jsonl, cat ~/.config/callward/callward.yaml]
