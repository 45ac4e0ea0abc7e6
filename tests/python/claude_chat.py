"""The Claude Agent SDK behind the interface of `chats`: the real Claude Code, and a model on loopback."""

import asyncio
import inspect
import json
import socket
import sys
from pathlib import Path

import claude_agent_sdk as sdk
import pytest
from chats import Chat

from callward import Monitor, Policy
from callward.claude_agent_sdk import Guard

sys.path.append(str(Path(__file__).parents[1] / "agents"))
from model import Model


class MessagesApi:
    """Writes a step of a script as Anthropic's API streams it, text a character at a time."""

    def events(self, step, id):
        if isinstance(step, str):
            blocks = [
                ({"type": "text", "text": ""}, [{"type": "text_delta", "text": c} for c in step])
            ]
        else:
            blocks = [self._call(f"{id}_{number}", *call) for number, call in enumerate(step)]
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": id, "type": "message", "role": "assistant", "model": "m", "content": []}
        yield {"type": "message_start", "message": message | {"usage": usage}}
        for index, (block, deltas) in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            for delta in deltas:
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        stop = "end_turn" if isinstance(step, str) else "tool_use"
        yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
        yield {"type": "message_stop"}

    def _call(self, id, name, arguments):
        name = name.removeprefix("builtin:") if ":" in name else f"mcp__bank__{name}"
        block = {"type": "tool_use", "id": id, "name": name, "input": {}}
        return block, [{"type": "input_json_delta", "partial_json": json.dumps(arguments)}]


def served(function):
    async def handle(arguments):
        try:
            return {"content": [{"type": "text", "text": function(**arguments)}]}
        except OSError as error:
            return {"content": [{"type": "text", "text": str(error)}], "is_error": True}

    schema = {
        "type": "object",
        "properties": {
            name: {"type": "string"} if it.annotation is str else {}
            for name, it in inspect.signature(function).parameters.items()
        },
    }
    return sdk.tool(function.__name__, function.__doc__, schema)(handle)


class ClaudeChat(Chat):
    """One process serves all turns. `settings` are further options, and `edit` rewrites a permitted call."""

    client = None
    edit = None

    def __init__(self, policy, context=None, **settings):
        interfaces = [name for _, name in socket.if_nameindex()]
        assert interfaces == ["lo"], "tests/python/run starts Claude Code with no network"
        super().__init__(policy, context)
        self.monitor = Monitor(policy) if isinstance(policy, Policy) else policy(context)
        self.guard, self.settings = Guard(self.monitor), settings

    async def _permit(self, tool, arguments, context):
        self.turn.asked.append(tool.removeprefix("mcp__bank__"))
        if not self.approve:
            return sdk.PermissionResultDeny(message="The user rejected this call.")
        return sdk.PermissionResultAllow(updated_input=self.edit)

    async def _connect(self):
        self.model = Model(MessagesApi(), []).__enter__()
        self.closing.callback(self.model.__exit__)
        usual = {
            "tools": [],
            "mcp_servers": {
                "bank": sdk.create_sdk_mcp_server("bank", tools=[*map(served, self.tools)])
            },
            "allowed_tools": ["mcp__bank"],
            "permission_mode": "default",
            "can_use_tool": self._permit,
            "include_partial_messages": self.streams,
            "env": {
                "ANTHROPIC_BASE_URL": self.model.url,
                "ANTHROPIC_API_KEY": "dummy",
                "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            },
        }
        options = self.guard.options(sdk.ClaudeAgentOptions(**usual | self.settings))
        self.client = sdk.ClaudeSDKClient(options)
        await self.client.connect()
        self.closing.callback(lambda: self.loop.run(self.client.disconnect()))

    async def play(self, turn, prompt, script, approve):
        self.turn, self.approve = turn, approve
        if self.client is None:
            await self._connect()
        self.model.steps[:], self.model.requests[:] = script, [""] * len(self.model.requests)
        await self.client.query(prompt)
        async with asyncio.timeout(120):
            async for message in self.guard.screen(self.client.receive_response()):
                self.history.append(message)
                match message:
                    case sdk.StreamEvent(event={"delta": {"text": text}}):
                        turn.pieces.append(text)
                    case sdk.ResultMessage():
                        turn.reply = message.result
        turn.shown = self.model.heard.strip()


CLAUDE = pytest.param(ClaudeChat, marks=pytest.mark.claude)
