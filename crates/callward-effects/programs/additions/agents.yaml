# What only one of the agents does.

codex:
  options: {-c --config: text, --disable: text}
  cases: [{if: {option: -c=*hooks*=* --disable=*hooks*}, does: configure guard}]
  examples:
    codex -c features.hooks=false exec go: configure guard
    codex --disable hooks: configure guard
    claude -c 'explain hooks': nothing
