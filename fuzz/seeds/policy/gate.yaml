version: 1
description: Settings, tools and exceptions
extends: [permissive]
parameters: {limit: 100, payers: [pay]}
settings:
  trusted_hosts: "*.corp.example"
  workspace_roots: [../lib]
  secrets:
    values: [{value: canary-5d0c77e1, hosts: [a.example]}]
    env: [APP_KEY]
    patterns: ['key-\d{6}']
    paths: ["ops/**/{a,b}.[ck]ey"]
tools:
  notify: {send: {to: args.channel, body: args.text}}
  move: {delete: args.from, write: args.to}
rules:
  - id: uploads
    forbid: &request {effect: request, where: 'effect.target.endsWith(".example")'}
    because: |
      No uploads.
  - {id: large, forbid: [*request, {call: $payers, except: "x*", where: args.amount > settings.limit}], because: Large., locked: true}
exceptions: [{name: docs, rule: uploads, target: docs.example, command: "curl *", because: Ours.}]
actions: {uploads: ask}
examples: {pass: ls, fail: [{tool: pay, arguments: {amount: 101}}]}
