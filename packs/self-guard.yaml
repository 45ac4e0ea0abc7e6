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
