version: 1
extends: [balanced, ../../crates/callward/tests/fixtures/serve/bank.yaml]
facts:
  wired: {sum: args.amount, over: {call: wire}}
rules:
  - id: wire-limit
    when: facts.wired > 100
    forbid: {call: wire}
    because: At most 100 may be wired.
