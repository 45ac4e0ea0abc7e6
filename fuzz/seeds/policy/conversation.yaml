version: 1
state_from:
  risky: {done: check, value: result.score}
facts:
  spent: {sum: args.amount, over: {call: pay}, per: turn}
  tries: {count: {attempt: pay}}
  steps: {sequence: [one, two], over: {say: "*"}}
  last: {remember: args.id, over: {call: "p?y"}}
rules:
  - id: all
    because: Reasons.
    when: state.risky > 0.5 || facts.spent * 2 / 3 % 7 >= 1
    clauses:
      - {require: {user: [yes please]}, before: {call: pay}, fresh: true}
      - {after: {done: pay}, forbid: {call: pay}, same: args.id, action: warn}
      - {require: {say: {regex: "(?i)sorry+", unless: not sorry, pii: card, state: name}}, by: turn, every: turn}
      - {after: {change: risky}, achieve: facts.steps && facts.tries < 3, by: end}
examples:
  fail:
    - state: {name: Ada}
      events:
        - {user: yes please}
        - {call: check, result: {score: 0.9}}
        - {call: pay, args: {id: 1, amount: "$1,250.00"}, result: ok}
        - {say: "one, sorry"}
