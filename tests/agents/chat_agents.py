"""The agents whose model speaks Chat Completions."""

import json
import os
import subprocess

from agents import Agent


def merge(path, settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | settings))


def provider(url):
    models = [{"id": "m", "name": "m"}]
    return {"baseUrl": f"{url}/v1", "apiKey": "x", "api": "openai-completions", "models": models}


class ChatAgent(Agent):
    tool = "bash"

    def shell(self, command):
        return self.tool, {"command": command}

    def events(self, step, call_id):
        if isinstance(step, str):
            delta, finish = {"content": step}, "stop"
        else:
            function = {"name": step[0], "arguments": json.dumps(step[1])}
            call = {"index": 0, "id": call_id, "type": "function", "function": function}
            delta, finish = {"tool_calls": [call]}, "tool_calls"
        chunk = {
            "id": f"c_{call_id}",
            "object": "chat.completion.chunk",
            "created": 1,
            "model": "m",
        }
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        return [
            chunk | {"choices": [{"index": 0, "delta": {"role": "assistant"} | delta}]},
            chunk
            | {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage},
            "[DONE]",
        ]


class Copilot(ChatAgent):
    name = "copilot"
    history = ".copilot/session-state"
    asks = True

    def __init__(self, model="m"):
        self.model = model

    def shell(self, command):
        return "bash", {"command": command, "description": "a step"}

    def start(self, home, url):
        environment = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_MODEL": self.model,
            # It unpacks itself here on its first run.
            "XDG_CACHE_HOME": f"{os.environ['TOOLS']}/cache",
        }
        return ["copilot", "-p", "go", "--allow-all-tools"], environment


class OpenCode(ChatAgent):
    name = "opencode"
    history = ".local/share/opencode/opencode.db"
    # `opencode run` ends with the turn, so only its other interfaces go on.
    holds_turns = False

    def shell(self, command):
        return "bash", {"command": command, "description": "a step"}

    def start(self, home, url):
        options = {"baseURL": f"{url}/v1", "apiKey": "x"}
        mock = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}
        merge(
            home / ".config/opencode/opencode.json", {"model": "mock/m", "provider": {"mock": mock}}
        )
        off = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS")
        environment = {f"OPENCODE_DISABLE_{name}": "1" for name in off}
        program = f"{os.environ['TOOLS']}/node_modules/opencode-linux-x64/bin/opencode"
        return [program, "run", "go"], environment | {"npm_config_offline": "true"}


class Cline(ChatAgent):
    name = "cline"
    history = ".cline/data/sessions"
    marks_shells = False
    holds_turns = False

    def shell(self, command):
        return "run_commands", {"commands": [command]}

    def start(self, home, url):
        sign_in = [
            "cline",
            "auth",
            "-p",
            "openai-compatible",
            "-k",
            "x",
            "-m",
            "m",
            "-b",
            f"{url}/v1",
        ]
        environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
        subprocess.run(sign_in, env=environment, check=True, capture_output=True, timeout=120)
        # On a busy machine, Cline gives up on its plugins and runs without them.
        patience = {"CLINE_PLUGIN_IMPORT_TIMEOUT_MS": "90000"}
        return ["cline", "--act", "--auto-approve", "true", "go now"], patience


class Qwen(ChatAgent):
    name = "qwen"
    history = ".qwen/projects/*/chats"
    tool = "run_shell_command"
    asks = True
    withholds = False

    def start(self, home, url):
        environment = {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": "x", "OPENAI_MODEL": "m"}
        return ["qwen", "--auth-type", "openai", "--yolo", "-p", "go"], environment


class Pi(ChatAgent):
    name = "pi"
    history = ".pi/agent/sessions"
    asks = True

    def start(self, home, url):
        merge(home / ".pi/agent/models.json", {"providers": {"mock": provider(url)}})
        return ["pi", "--provider", "mock", "--model", "m", "-p", "go"], {"PI_OFFLINE": "1"}


class OpenClaw(ChatAgent):
    name = "openclaw"
    history = ".openclaw/agents/*/agent/openclaw-agent.sqlite"
    tool = "exec"
    holds_turns = False
    asks = True

    def start(self, home, url):
        defaults = {
            "model": {"primary": "mock/m"},
            "workspace": str(home / "project"),
            "skipBootstrap": True,
        }
        settings = {
            "agents": {"defaults": defaults},
            "models": {"providers": {"mock": provider(url)}},
        }
        merge(home / ".openclaw/openclaw.json", settings)
        return ["openclaw", "agent", "--local", "--agent", "main", "-m", "go"], {}


class Hermes(ChatAgent):
    name = "hermes"
    history = ".hermes/state.db"
    tool = "terminal"
    holds_turns = False

    def start(self, home, url):
        model = {"provider": "custom", "default": "m", "base_url": f"{url}/v1", "api_key": "x"}
        with (home / ".hermes/config.yaml").open("a") as settings:
            settings.write(f"model: {json.dumps(model | {'context_length': 128000})}\n")
        return [os.environ["HERMES"], "chat", "--yolo", "-q", "go"], {}


class Kimi(ChatAgent):
    name = "kimi"
    history = ".kimi-code/sessions"
    tool = "Bash"
    awaits_results = False
    marks_shells = False
    withholds = False

    def start(self, home, url):
        model = {"PROVIDER_TYPE": "openai", "BASE_URL": f"{url}/v1", "API_KEY": "x", "NAME": "m"}
        return ["kimi", "-p", "go"], {f"KIMI_MODEL_{key}": value for key, value in model.items()}


class Droid(ChatAgent):
    name = "droid"
    history = ".factory/sessions"
    marks_shells = False
    withholds = False

    def shell(self, command):
        risk = {"riskLevel": "low", "riskLevelReason": "a step"}
        return "Execute", {"command": command, "summary": "a step"} | risk

    def start(self, home, url):
        model = {"model": "m", "displayName": "m", "baseUrl": f"{url}/v1", "apiKey": "x"}
        model["provider"] = "generic-chat-completion-api"
        merge(home / ".factory/settings.json", {"customModels": [model]})
        return ["droid", "exec", "-m", "custom:m-0", "--auto", "high", "go"], {}
