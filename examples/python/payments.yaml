version: 1
description: The gate pack, and three rules for an agent that moves money.
extends: [balanced]
facts:
  spent: {sum: abs(args.amount), over: {call: pay}}
rules:
  - id: verify-large-totals
    when: facts.spent > 5000
    require: {done: verify_identity}
    before: {call: pay}
    because: Over $5,000 in one conversation needs an identity check.
  - id: fraud-hold
    when: state.fraud_flag
    forbid: {call: pay}
    because: The account is on hold.
  - id: confirm-closing
    forbid: {call: close_account}
    action: ask
    because: A person confirms that an account is closed.
