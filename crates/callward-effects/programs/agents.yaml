# Coding agents, and the guard itself.

callward:
  shared: {--policy --format: text}
  commands:
    allow trust uninstall install hook init: {options: {--dry-run: harmless}, does: configure guard}
    undo: {options: {--list --dry-run: harmless}, does: configure guard}
    doctor suggest pins:
      prints: other
      cases: [{if: {option: --clear --write --accept}, does: configure guard}]
    check log help test completions rules: {prints: other}
  examples:
    callward allow --last: configure guard
    callward install --help: nothing
    callward undo --last: configure guard
    callward undo --list: nothing
    callward suggest --write: configure guard
    callward doctor: nothing
    callward check 'rm -rf ~': nothing
claude claude-code codex gemini gemini-cli cursor-agent copilot qwen droid kimi opencode cline openclaw hermes amp pi:
  options: {--settings: text, --setting-sources: text}
  partial: true
  cases:
    - if:
        - option: --settings=*disableallhooks* --dangerously-bypass-hook-trust
        - operand: [config hooks features, set disable disable-all, "*hook*"]
        - operand: [hooks plugin plugins, disable disable-all uninstall remove revoke, "*callward* disable-all"]
      does: configure guard
    # These start it without the user's hooks or plugins.
    - if:
        - option: --bare --safe-mode --pure --no-extensions --ignore-user-config
        - variable: >-
            CLAUDE_CODE_SIMPLE=1 CLAUDE_CODE_SAFE_MODE=1 OPENCODE_PURE=1 CLAUDE_CONFIG_DIR=/tmp* CODEX_HOME=/tmp*
            GEMINI_CLI_HOME=/tmp* COPILOT_HOME=/tmp*
      unless: {option: --version, first: mcp plugin config doctor}
      does: configure unguarded
    - {if: {option: --setting-sources}, unless: {option: --setting-sources=*user*}, does: configure unguarded}
    - {if: {first: config, operand: get}, operands: text text variable}
    - {if: {first: svc app env job, operand: delete}, does: destroy cloud}
    - {if: {first: setup-token}, adds: credential CLAUDE_CODE_OAUTH_TOKEN}
    - {if: {first: mcp, operand: add add-json}, does: configure startup}
  examples:
    claude mcp add notes -- npx notes: configure startup
    claude mcp list: nothing
    "claude --settings '{\"disableAllHooks\":true}' -p go": configure guard
    claude -p 'explain hooks': nothing
    claude --bare -p go: configure unguarded
    claude --setting-sources project -p go: configure unguarded
    claude --setting-sources user,project -p go: nothing
    CODEX_HOME=/tmp/empty codex exec go: configure unguarded
    codex exec go: nothing
