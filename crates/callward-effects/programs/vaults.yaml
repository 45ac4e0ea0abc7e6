# Stores of secrets.

vault bao:
  partial: true
  cases:
    - {if: {operand: [kv, get]}, unless: {operand: metadata}, adds: credential a stored secret}
    - {if: {first: read, operand: secret/* kv/* */creds/* */data/* */secret-id}, adds: credential a stored secret}
    - {if: [{operand: [print, token]}, {operand: [token, create lookup]}], adds: credential VAULT_TOKEN}
    - {if: [{operand: destroy disable}, {operand: [metadata, delete]}], does: destroy cloud}
    - {if: [{first: operator, operand: seal rekey rotate}, {operand: revoke}], does: configure infrastructure}
  examples:
    vault kv get secret/db: reveal a stored secret
    vault kv list secret: nothing
    vault operator seal: configure infrastructure
op bw bws rbw lpass pass gopass keepassxc-cli secret-tool keyring doppler infisical sops ansible-vault teller berglas:
  partial: true
  commands:
    run: {options: {-p --project -c --config --env --env-file --path: text, --command: shell}, operands: command}
    exec-env: {operands: text shell}
  cases:
    - if: [{operand: read get show lookup export download decrypt view access inject}, {option: -d --decrypt --reveal --password}]
      unless: {operand: vault user account group projects configs environments configure, option: -o --out-file}
      adds: credential a stored secret
    - if: [{operand: secrets}, {operand: [list, items secret]}]
      unless: {operand: get download set upload delete folders, option: --only-names}
      adds: credential a stored secret
    - {if: {operand: delete rm}, unless: {option: --archive}, does: destroy cloud}
  examples:
    doppler secrets: reveal a stored secret
    doppler secrets --only-names: nothing
    op read op://vault/db/password: reveal a stored secret
    op item list: nothing
    bw list items: reveal a stored secret
    doppler run -- printenv: reveal *
    sops -d secrets.enc.yaml > /dev/null: nothing
