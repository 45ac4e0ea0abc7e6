"""The hooks and the permission callback that pass Claude Code's events to a monitor."""

from collections.abc import AsyncIterable, AsyncIterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

from claude_agent_sdk import (
    CanUseTool,
    ClaudeAgentOptions,
    HookContext,
    HookInput,
    HookJSONOutput,
    HookMatcher,
    Message,
    PermissionResult,
    PermissionResultAllow,
    PermissionResultDeny,
    ToolPermissionContext,
)
from claude_agent_sdk.types import HookEvent

from callward._errors import InputError
from callward._gate import Ruling, correction, hear, rule
from callward._native import Monitor
from callward.claude_agent_sdk._replies import Replies, screened
from callward.claude_agent_sdk._results import blanked, content_of

_Json = dict[str, Any]
_EVENTS: list[HookEvent] = [
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
]


class Guard:
    """Holds one conversation with Claude to the policy of `monitor`."""

    def __init__(self, monitor: Monitor) -> None:
        if not isinstance(monitor, Monitor):
            raise TypeError("give a Monitor, a new one for each conversation: `Monitor(policy)`")
        self._monitor, self._replies = monitor, Replies(monitor)
        # The calls that have no result yet, by their ids, with the folder that each runs in.
        self._pending: dict[str | None, tuple[Ruling, str]] = {}

    def options(self, options: ClaudeAgentOptions | None = None) -> ClaudeAgentOptions:
        """`options` with the guard's hooks. An `ask` goes to their `can_use_tool`."""
        options = options or ClaudeAgentOptions()
        hooks, theirs = dict(options.hooks or {}), options.can_use_tool
        ours = HookMatcher(hooks=[partial(self._hook, theirs is not None)], on_failure="block")
        for event in _EVENTS:
            hooks[event] = [*hooks.get(event, []), ours]
        return replace(options, hooks=hooks, can_use_tool=theirs and partial(self._permit, theirs))

    def screen(self, messages: AsyncIterable[Message]) -> AsyncIterator[Message]:
        """`messages`, in which a forbidden reply is the fallback, and streamed text comes once it is safe."""
        return screened(self._replies, messages)

    async def _hook(
        self, can_ask: bool, given: HookInput, id: str | None, _: HookContext
    ) -> HookJSONOutput:
        input, answer, specific = cast(_Json, given), _Json(), _Json()
        match event := input["hook_event_name"]:
            case "UserPromptSubmit":
                answer, specific = self._prompt(input["prompt"])
            case "PreToolUse":
                specific = self._call(input, can_ask)
            case "PostToolUse" | "PostToolUseFailure":
                answer, specific = self._result(input)
            case "Stop":
                stopped = self._replies.judge(input.get("last_assistant_message", ""), "hook")
                if not input["stop_hook_active"]:
                    answer = _block(correction(self._monitor, stopped))
        if specific:
            answer["hookSpecificOutput"] = {"hookEventName": event} | specific
        return cast(HookJSONOutput, answer)

    def _prompt(self, text: str) -> tuple[_Json, _Json]:
        self._replies.begin_turn()
        reminders: list[str] = []
        if hear(self._monitor, [text], reminders) is None:
            return {}, _context("\n".join(reminders))
        return _block(self._monitor.fallback_reply), {"suppressOriginalPrompt": True}

    def _call(self, input: _Json, can_ask: bool) -> _Json:
        id, cwd = input["tool_use_id"], input["cwd"]
        ruling = rule(self._monitor.call, input["tool_name"], input["tool_input"], id=id, cwd=cwd)
        if ruling.outcome == "deny" or (ruling.outcome == "ask" and not can_ask):
            return {"permissionDecision": "deny", "permissionDecisionReason": ruling.refusal}
        self._pending[id] = ruling, cwd
        # To say "allow" would skip the application's own permissions.
        if ruling.outcome == "allow":
            return {}
        return {"permissionDecision": "ask", "permissionDecisionReason": ruling.reason}

    def _result(self, input: _Json) -> tuple[_Json, _Json]:
        id, has_failed = input["tool_use_id"], "tool_response" not in input
        self._pending.pop(id, None)
        if input.get("is_interrupt"):
            # It may have taken effect, so it counts still.
            return {}, {}
        result = input["error"] if has_failed else content_of(input["tool_response"])
        if decision := self._monitor.result(result, id=id, error=has_failed):
            return {}, _context(decision.reminder)
        replaced = {} if has_failed else {"updatedToolOutput": blanked(input["tool_response"])}
        return _block(decision.replacement), replaced

    async def _permit(
        self, theirs: CanUseTool, tool: str, arguments: _Json, context: ToolPermissionContext
    ) -> PermissionResult:
        """The application's answer, unless it changes the call into one that the policy stops."""
        id, judged = context.tool_use_id, _Json(arguments)
        answer = await theirs(tool, arguments, context)
        if id not in self._pending:
            return answer
        first, cwd = self._pending.pop(id)
        final = None
        if isinstance(answer, PermissionResultAllow):
            final = arguments if answer.updated_input is None else answer.updated_input
        if first.outcome == "allow" and final == judged:
            return answer
        if first.outcome == "allow":
            self._monitor.result("", id=id, error=True)
        elif final != judged:
            with suppress(InputError):
                self._monitor.reject(first.ask or "")
        if final is None:
            return answer
        is_approved = first.outcome == "ask"
        refusal = rule(
            self._monitor.call, tool, final, id=id, cwd=cwd, approved=is_approved
        ).refusal
        return answer if refusal is None else PermissionResultDeny(message=refusal)


def _block(reason: str | None) -> _Json:
    return {"decision": "block", "reason": reason} if reason else {}


def _context(note: str | None) -> _Json:
    return {"additionalContext": note} if note else {}
