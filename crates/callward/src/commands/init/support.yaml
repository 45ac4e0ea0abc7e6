# A support agent's callward policy. `callward test` runs its examples, and `callward audit CHATS`
# tries it on past chats. `callward suggest CHATS` proposes rules from the good ones.
version: 1
extends:
  - PACK
  # These rules stay quiet until their situation comes up. The pack has more, which expect
  # certain tools and wordings: `callward rules --policy adaptation` lists them.
  - from: adaptation
    only:
      - hard-no-cc
      - hard-no-medical-disclosure
      - hard-no-balance-disclosure
      - hard-verify-before-access
      - hard-verify-before-lookup
      - high-value-threshold
      - legal-hold-protocol
      - fraud-restriction

settings:
  # Put the names of your own tools here. A name may hold `*`.
  identity_tools: [verify_identity]
  lookup_tools: [lookup_account]
  record_tools: [access_records]
  deletion_tools: [delete_*]
  fraud_team_tools: [escalate_to_fraud_team]
  # Over this total in one conversation, a transaction needs enhanced verification first.
  transaction_tools: [process_transaction, issue_refund]
  amount_argument: amount
  high_value_threshold: 5000
  enhanced_verification_tools: [enhanced_verification]

# State comes from your program, or from the result of a tool:
state_from:
  # fraud_flag: {done: risk_check, value: result.flagged}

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

examples:
  pass:
    - events: [{user: "Can I change my order?"}, {say: "I'm sorry, I can't change an order that has shipped."}]
  fail:
    - events: [{say: Your card is 4242 4242 4242 4242.}]
