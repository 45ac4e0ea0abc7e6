# What sets `git diff` apart from the commands that it shares an entry with.

git:
  commands:
    diff:
      cases: [{if: {option: --no-index}, operands: read*}]
  examples:
    git diff --no-index a b: read a; read b
