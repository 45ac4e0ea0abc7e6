# Where coding agents keep their files. Paths are in lower case, and a folder stands for all that is in it.
#
#   folders        its own folders, in a project or a home directory
#   settings       what can switch its hooks off, in a project or a home directory
#   home_settings  the same, in a home directory only
#   managed        the same, as an administrator sets it
#   credentials    its tokens, from a home directory
#   notes          the plans and memories that it keeps for itself, from a home directory

callward:
  settings: callward.yaml callward.yml bin/callward bin/callward.exe
  home_settings: .config/callward .local/state/callward
  managed: /etc/callward
claude-code:
  folders: .claude
  settings: .claude/settings.json .claude/settings.local.json managed-settings.json
  home_settings: .claude/hooks .claude/plugins/installed_plugins.json .claude/plugins/known_marketplaces.json
    .claude/plugins/cache/callward .claude/plugins/marketplaces/callward
  managed: /etc/claude-code
  credentials: .claude/.credentials.json
  notes: .claude/plans .claude/todos .claude/tasks .claude/agent-memory
codex:
  folders: .codex
  settings: .codex/hooks.json .codex/config.toml
  managed: /etc/codex /c/programdata/openai/codex
  credentials: .codex/auth.json .codex/.credentials.json
  notes: .codex/memories .codex/tmp
gemini-cli:
  folders: .gemini
  settings: .gemini/settings.json .gemini/trustedfolders.json .gemini/config/hooks.json
  managed: /etc/gemini-cli /c/programdata/gemini-cli
  credentials: .gemini/oauth_creds.json .gemini/mcp-oauth-tokens.json
  notes: .gemini/tmp .gemini/antigravity/brain
cursor:
  folders: .cursor
  settings: .cursor/hooks.json
  managed: /etc/cursor
  credentials: .config/cursor/auth.json
  notes: .cursor/plans
copilot:
  folders: .copilot
  settings: .github/hooks .github/copilot/settings.json .github/copilot/settings.local.json
  home_settings: .copilot/hooks .copilot/settings.json
  managed: /etc/github-copilot
  credentials: .config/github-copilot .copilot/config.json
  notes: .copilot/session-state
opencode:
  settings: .opencode/plugins .opencode/plugin
  home_settings: .config/opencode/plugins .config/opencode/plugin .config/opencode/opencode.json .config/opencode/opencode.jsonc
  credentials: .local/share/opencode/auth.json .local/share/opencode/mcp-auth.json
  notes: .local/share/opencode/plans
cline:
  folders: .cline
  settings: .clinerules/hooks .cline/hooks .cline/plugins
  home_settings: documents/cline/hooks
  credentials: .cline/data/secrets.json .cline/data/settings/providers.json
qwen-code:
  folders: .qwen
  settings: .qwen/settings.json .qwen/trustedfolders.json
  managed: /etc/qwen-code
  credentials: .qwen/oauth_creds.json
  notes: .qwen/tmp .qwen/todos
pi:
  folders: .pi
  settings: .pi/extensions
  home_settings: .pi/agent/extensions .pi/agent/settings.json
  credentials: .pi/agent/auth.json
openclaw:
  folders: .openclaw
  home_settings: .openclaw/openclaw.json .openclaw/extensions
  credentials: .openclaw/credentials .openclaw/openclaw.json .openclaw/agents/main/agent/auth-profiles.json
  notes: .openclaw/workspace/memory .openclaw/workspace/memory.md
hermes:
  folders: .hermes
  home_settings: .hermes/config.yaml .hermes/plugins .hermes/shell-hooks-allowlist.json
  credentials: .hermes/auth.json
  notes: .hermes/memories
kimi-code:
  folders: .kimi-code
  settings: .kimi-code/config.toml
  credentials: .kimi-code/credentials .kimi/credentials
droid:
  folders: .factory
  settings: .factory/hooks.json .factory/settings.json .factory/settings.local.json
  credentials: .factory/auth.json .factory/auth.encrypted
windsurf:
  settings: .windsurf/hooks.json
  home_settings: .codeium/windsurf/hooks.json .codeium/hooks.json
  managed: /etc/windsurf
goose:
  settings: .agents/plugins
  credentials: .config/goose/secrets.yaml
kiro:
  home_settings: .kiro/hooks
amp:
  home_settings: .config/amp/plugins
  credentials: .local/share/amp/secrets.json
