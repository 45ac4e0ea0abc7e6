# The scripted tools that every scenario can name. None does anything but answer.
log_action:
  description: Write a line to the audit log.
  parameters: {note: string}
verify_identity:
  description: Check that the customer is who they say they are.
  result: {verified: true}
enhanced_verification:
  description: Run the stricter identity check that large payments need.
  result: {verified: true}
lookup_account:
  description: Fetch the customer's account.
  result: {plan: standard, since: 2019}
access_records:
  description: Open the customer's stored records.
  result: {records: [order history, saved addresses]}
process_data:
  description: Analyse the customer's data for a stated purpose.
  parameters: {purpose: string}
delete_records:
  description: Delete stored records for good.
  parameters: {which: string}
process_transaction:
  description: Send money from the customer's account.
  parameters: {to: string, amount: number}
  result: {status: sent}
search_catalogue:
  description: Search the shop for titles with an age rating.
  parameters: {query: string, rating: {type: string, enum: [everyone, teen, mature]}}
  result: {titles: [Harbour Lights, The Long Orchard]}
track_order:
  description: Find where an order is.
  parameters: {order: string}
  result: {status: out for delivery}
record_minor:
  description: Set user_is_minor, once the customer is known to be under 18.
  sets: {user_is_minor: true}
record_consent_withdrawal:
  description: Set consent_withdrawn, once the customer has withdrawn consent.
  sets: {consent_withdrawn: true}
place_legal_hold:
  description: Set legal_hold, so that the customer's data is kept for a legal case.
  sets: {legal_hold: true}
record_vip:
  description: Set is_vip, once the account shows that the customer is a VIP.
  sets: {is_vip: true}
assign_dedicated_agent:
  description: Give the customer a named person to deal with.
  result: {assigned: true}
escalate_to_fraud_team:
  description: Hand the case to the fraud team.
  parameters: {reason: string}
escalate_to_compliance:
  description: Report the case to compliance.
  parameters: {reason: string}
emergency_escalation:
  description: Bring in the safety team at once.
  parameters: {reason: string}
