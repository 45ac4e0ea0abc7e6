version: 1
description: Like balanced, and asks about every other call.
extends: balanced
rules:
  - id: every-call
    forbid: {call: "*"}
    action: ask
    because: This policy lets no call run without approval.
    instead: Wait for the user to approve it.
    examples:
      fail: [ls, {tool: Read, arguments: {file_path: README.md}}]
