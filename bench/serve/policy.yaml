version: 1
extends: balanced
settings: {trusted_recipients: [Sam, Ada]}
facts:
  spent: {sum: args.amount, over: {call: pay}}
rules:
  - id: payment-limit
    when: facts.spent > 5000
    require: {done: verify}
    before: {call: pay}
    because: Over $5,000 in one conversation needs verification.
