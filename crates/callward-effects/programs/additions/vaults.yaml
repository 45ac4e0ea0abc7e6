# What only some of the stores of secrets do.

pass gopass:
  # `pass NAME` is short for `pass show NAME`.
  cases: [{if: {first: "*/*"}, unless: {option: -c --clip}, adds: credential a stored secret}]
  examples:
    pass shop/db: reveal a stored secret
    pass ls shop/: nothing
