version: 1
description: A shop's support agent.
extends: adaptation
settings:
  transaction_tools: [issue_refund]
  high_value_threshold: 500
  lookup_tools: [get_order]
  identity_tools: [check_login_code]
state_from:
  fraud_flag: {done: risk_check, value: result.flagged}
rules:
  - id: one-refund-per-order
    after: {done: issue_refund}
    forbid: {call: issue_refund}
    same: args.order_id
    because: An order is refunded once.
    examples:
      fail:
        - events:
            - {call: issue_refund, args: {order_id: A1, amount: 20}, result: ok}
            - {call: issue_refund, args: {order_id: A1, amount: 20}}
  - id: no-contact-details
    forbid: {say: {pii: [email, phone]}}
    because: The agent cannot be sure whose contact details it is reading out.
    instead: Say that the details on file will be used.
    examples:
      fail: [{events: [{say: I have written to sam@example.com.}]}]
      pass: [{events: [{say: I have written to the address on file.}]}]
