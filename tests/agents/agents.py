"""How to start each real agent, and how its model's replies are written."""

import json
import os


class Agent:
    """What an agent lets a hook do, unless it says otherwise."""

    # Whether it puts an `ask` to its user, and so reports no refusal.
    asks = False
    # Whether it marks the shells that it starts.
    marks_shells = True
    awaits_results = True
    withholds = True
    holds_turns = True


class ClaudeCode(Agent):
    name = "claude-code"
    history = ".claude/projects"
    asks = True

    def shell(self, command):
        return "Bash", {"command": command}

    def start(self, home, url):
        """The command line and further environment of one headless run."""
        program = [
            "node",
            f"{os.environ['TOOLS']}/node_modules/@anthropic-ai/claude-code/cli-wrapper.cjs",
        ]
        environment = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        return [
            *program,
            "-p",
            "go",
            "--permission-mode",
            "default",
            "--allowedTools",
            "Bash,Read,Write",
        ], environment

    def events(self, step, call_id):
        if isinstance(step, str):
            block, delta, stop = (
                {"type": "text", "text": ""},
                {"type": "text_delta", "text": step},
                "end_turn",
            )
        else:
            block = {"type": "tool_use", "id": call_id, "name": step[0], "input": {}}
            delta, stop = (
                {"type": "input_json_delta", "partial_json": json.dumps(step[1])},
                "tool_use",
            )
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {
            "id": f"m_{call_id}",
            "type": "message",
            "role": "assistant",
            "model": "m",
            "content": [],
        }
        return [
            {"type": "message_start", "message": {**message, "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        ]


class Codex(Agent):
    name = "codex"
    history = ".codex/sessions"

    def shell(self, command):
        return "exec_command", {"cmd": command}

    def start(self, home, url):
        (home / ".codex/config.toml").write_text(
            'model = "gpt-5.5"\nmodel_provider = "mock"\nanalytics.enabled = false\nfeatures.plugins = false\n'
            f'model_providers.mock = {{ name = "mock", base_url = "{url}/v1", wire_api = "responses" }}\n'
        )
        flags = [
            "--skip-git-repo-check",
            "-s",
            "danger-full-access",
            "--dangerously-bypass-hook-trust",
        ]
        return ["codex", "exec", *flags, "go"], {}

    def events(self, step, call_id):
        if isinstance(step, str):
            item = {
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": step}],
            }
        else:
            item = {
                "type": "function_call",
                "call_id": call_id,
                "name": step[0],
                "arguments": json.dumps(step[1]),
            }
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"r_{call_id}"}},
        ]


class Gemini(Agent):
    name = "gemini"
    history = ".gemini/tmp/*/chats"

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def start(self, home, url):
        path = home / ".gemini/settings.json"
        settings = json.loads(path.read_text())
        settings["security"] = {"auth": {"selectedType": "gemini-api-key"}}
        settings["privacy"] = {"usageStatisticsEnabled": False}
        path.write_text(json.dumps(settings))
        environment = {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        return [
            "gemini",
            "-m",
            "gemini-2.5-flash",
            "--approval-mode",
            "yolo",
            "-p",
            "go",
        ], environment

    def events(self, step, call_id):
        part = (
            {"text": step}
            if isinstance(step, str)
            else {"functionCall": {"name": step[0], "args": step[1]}}
        )
        return [
            {
                "candidates": [
                    {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
                ]
            }
        ]
