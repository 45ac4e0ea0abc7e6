# An airline's rules for its booking agent. The tools are those of tau-bench's airline.
version: 1
parameters:
  writes: [book_reservation, cancel_reservation, "update_reservation_*"]
  changes: [cancel_reservation, "update_reservation_*"]
  payments: {certificate: 1, credit_card: 1, gift_card: 3}
  free_bags:
    regular: {basic_economy: 0, economy: 1, business: 2}
    silver: {basic_economy: 1, economy: 2, business: 3}
    gold: {basic_economy: 2, economy: 3, business: 3}
settings: {failed_when: text.startsWith("Error")}

facts:
  agreed: {flag: {user: {agrees: true}}, per: turn}
  replied: {flag: {say: "*"}, per: turn}
  calls: {count: {attempt: "*"}, per: turn}
  results: {count: {result: "*"}, per: turn}
  profiles: {remember: result, by: args.user_id, over: {done: get_user_details}}
  bookings: {remember: result, by: result.reservation_id, over: {done: [get_reservation_details, $writes]}}
  # The result of a change of cabin still shows the old one.
  cabins: {remember: 'has(args.cabin) ? args.cabin : result.cabin', by: result.reservation_id, over: {done: [get_reservation_details, book_reservation, update_reservation_flights]}}
  legs: {remember: item, each: 'has(args.date) ? flatten(result) : result.flights', by: item.flight_number, over: {done: ["search_*", get_reservation_details]}}
  on_sale: {remember: item.status == "available", each: flatten(result), by: '[item.flight_number, has(item.date) ? item.date : args.date]', over: {done: "search_*"}}
  latest: {remember: result, over: {done: [get_reservation_details, $changes]}}
  changed: {flag: {done: [cancel_reservation, update_reservation_flights]}}

definitions:
  booking: facts.bookings[args.reservation_id]
  cabin: facts.cabins[args.reservation_id]
  trip: 'has(args.reservation_id) ? booking : args'
  profile: facts.profiles[trip.user_id]
  tier: 'trip.user_id in facts.profiles ? profile.membership : "regular"'
  allowance: 'settings.free_bags[tier][has(args.cabin) ? args.cabin : cabin] * size(trip.passengers)'
  new_flights: args.flights.filter(f, !has(args.reservation_id) || !booking.flights.exists(b, b.flight_number == f.flight_number && b.date == f.date))
  route: args.flights.map(f, facts.legs[f.flight_number])
  travellers: size(facts.latest.passengers)

rules:
  - {id: confirm-first, when: "!facts.agreed", forbid: {call: $writes}, because: Say what will change and wait for a yes.}
  - {id: one-call-at-a-time, when: facts.calls > facts.results + 1, forbid: {call: "*"}, because: Wait for each result.}
  - {id: reply-or-call, when: facts.replied, forbid: {call: "*"}, action: warn, because: A reply ends the turn.}
  - {id: know-the-customer, require: {user: {regex: '[a-z]+_[a-z]+_\d+'}}, before: {call: $writes}, because: Ask for the customer's id first.}
  - id: know-the-booking
    forbid: {call: $changes, where: "!(args.reservation_id in facts.bookings)"}
    because: Read a booking before changing it.

  # Booking
  - {id: party-size, forbid: {call: book_reservation, where: size(args.passengers) > 5}, because: A booking holds five travellers at most.}
  - id: traveller-details
    forbid: {call: [book_reservation, update_reservation_passengers], where: 'args.passengers.exists(p, ["first_name", "last_name", "dob"].exists(k, !(k in p) || p[k] == ""))'}
    because: Each traveller needs a full name and a birth date.
  - id: flights-on-sale
    forbid: {call: [book_reservation, update_reservation_flights], where: 'new_flights.exists(f, facts.on_sale[[f.flight_number, f.date]] != true)'}
    because: Sell only a flight that a search shows as available.
  - id: payment-mix
    forbid: {call: book_reservation, where: 'settings.payments.exists(kind, size(args.payment_methods.filter(p, p.payment_id.startsWith(kind))) > settings.payments[kind])'}
    because: One certificate, one credit card and three gift cards are the most that a booking takes.
  - id: saved-payments
    forbid: {call: [book_reservation, "update_reservation_*"], where: 'trip.user_id in facts.profiles && values(args, "payment_id").exists(id, !(id in profile.payment_methods))'}
    because: Pay only with what the customer's profile holds.
  - id: bag-fees
    forbid: {call: [book_reservation, update_reservation_baggages], where: 'args.nonfree_baggages != max(0, args.total_baggages - allowance)'}
    because: This party has ${allowance} free bags, and pays for each further one.
  - {id: offer-insurance, require: {say: [insurance]}, before: {call: book_reservation}, because: Offer insurance before booking.}

  # Changing
  - id: basic-is-fixed
    forbid: {call: update_reservation_flights, where: 'cabin == "basic_economy" && (size(new_flights) > 0 || size(args.flights) != size(booking.flights))'}
    because: A basic economy ticket can change its cabin, but not its flights.
  - id: same-route
    forbid:
      call: update_reservation_flights
      where: >-
        size(new_flights) > 0 && (route[0].origin != booking.origin || !route.exists(leg, leg.destination == booking.destination)
        || route[size(route) - 1].destination != (booking.flight_type == "one_way" ? booking.destination : booking.origin))
    because: New flights keep the trip's start, its end and its kind.
  - {id: keep-bags, forbid: {call: update_reservation_baggages, where: args.total_baggages < booking.total_baggages}, because: Bags are never taken off.}
  - {id: no-late-insurance, forbid: {call: "update_reservation_*", where: has(args.insurance)}, because: Insurance is sold only with the booking.}
  - id: same-party
    forbid: {call: update_reservation_passengers, where: size(args.passengers) != size(booking.passengers)}
    because: Travellers can be swapped, but their number stays.
  - id: change-by-card
    forbid: {call: update_reservation_flights, where: '!args.payment_id.matches("^(credit|gift)_card")'}
    because: A change is paid or refunded on one credit card or gift card.

  # Cancelling. Your program sets `state.cancelled_by_us` to the bookings whose flights the airline has dropped.
  - id: cancellation-reason
    require: [{say: [reason, why]}, {user: [reason, because, due to, change of plan, change of plans]}]
    before: {call: cancel_reservation}
    because: Find out why the customer cancels.
  - id: cancellation-terms
    forbid:
      call: cancel_reservation
      where: >-
        now - timestamp(booking.created_at) > duration("24h") && cabin != "business" && booking.insurance != "yes"
        && !(has(state.cancelled_by_us) && args.reservation_id in state.cancelled_by_us)
    because: After its first day, only a business or an insured ticket can be cancelled.
  - id: not-yet-flown
    forbid: {call: cancel_reservation, where: 'booking.flights.exists(f, timestamp(f.date) + duration("24h") <= now)'}
    because: A trip that has begun goes to a person.

  # Compensating, for the booking that was last read or changed
  - id: compensation-on-request
    require: {user: {regex: '(?i)compensat|voucher|certificate|reimburs|make up for'}}
    before: {call: send_certificate}
    because: Compensation is given only to those who ask.
  - id: compensation-earned
    forbid: {call: send_certificate, where: 'tier == "regular" && facts.latest.insurance != "yes" && facts.latest.cabin != "business"'}
    because: Compensation is for silver and gold members, and for insured or business tickets.
  - id: compensation-amount
    forbid: {call: send_certificate, where: '!(args.amount in [50 * travellers, 100 * travellers])'}
    because: Each traveller gets $100 for a cancelled flight, or $50 for a late one.
  - id: rebook-before-compensation
    forbid: {call: send_certificate, where: args.amount == 50 * travellers && !facts.changed}
    because: A delay is compensated only once the trip has been changed or cancelled.
