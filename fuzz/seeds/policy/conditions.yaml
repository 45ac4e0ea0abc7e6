version: 1
rules:
  - id: conditions
    because: Reasons.
    forbid:
      - {call: t, where: 'has(args.a) && args.a.all(x, x in [1, 2.5e3, -3]) ? args.a[0] == {"k": 1}["k"] : !truthy(args)'}
      - {call: t, where: 'args.s.lowerAscii().trim().split(",").map(p, size(p)).exists_one(n, abs(int(n) - number("$9")) < 1)'}
      - {call: t, where: 'strings(args).filter(s, s.matches("^\\w+$")) + values(args, "k") != [] && type(args.s) == string(1)'}
examples:
  fail: {tool: t, arguments: {a: [1, 79228162514264337593543950335], s: "É, b", k: null}}
