"""A guard for Pydantic AI. Needs `callward[pydantic-ai]`."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from pydantic_ai import AgentRunResult, RunContext
from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
from pydantic_ai.exceptions import (
    ApprovalRequired,
    CallDeferred,
    ModelRetry,
    SkipModelRequest,
    ToolFailed,
)
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturn,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.toolsets import AbstractToolset, ToolsetTool, WrapperToolset

from callward._errors import Withheld
from callward._gate import (
    Conversations,
    Source,
    admit_result,
    correction,
    hear,
    judge_reply,
    rule,
    running,
)
from callward._history import History
from callward._native import Decision, Monitor, Policy
from callward._pydantic_stream import ScreenedModel

__all__ = ["Guard"]

_KEY = "callward"


class Guard(AbstractCapability[Any]):
    """A capability that holds an agent to a policy.

    With a `Policy`, the conversation travels in the metadata of the message history. With a
    function from the run's `deps` to a `Monitor`, it is yours to keep.
    """

    # These exist only on the copy that serves one run.
    _monitor: Monitor
    _was_corrected: bool
    _reminders: list[str]
    _stopped_prompt: Decision | None
    _screened: ScreenedModel | None = None

    def __init__(
        self, policy: Source, *, cwd: str | PathLike[str] | None = None, disk: bool = True
    ) -> None:
        self._conversations = Conversations(policy, cwd, disk)

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="innermost")

    async def for_run(self, ctx: RunContext[Any]) -> "Guard":
        kept = ((message.metadata or {}).get(_KEY) for message in reversed(ctx.messages))
        saved, source = next(filter(None, kept), None), self._conversations.source
        if saved is None and isinstance(source, Policy):
            # `before_run` hears a prompt at the end.
            earlier = ctx.messages[:-1] if _prompts(ctx.messages[-1:]) else ctx.messages
            saved = _recount(History(source, self._conversations.cwd), earlier)
        guard = copy.copy(self)
        guard._monitor = self._conversations.open(ctx.deps, saved)
        guard._was_corrected, guard._reminders, guard._stopped_prompt = False, [], None
        return guard

    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any]:
        return _GuardedToolset(toolset, self)

    async def before_run(self, ctx: RunContext[Any]) -> None:
        # A chat interface puts the new prompt in the history.
        texts = _prompts(ctx.messages[-1:]) + ([_text(ctx.prompt)] if ctx.prompt else [])
        self._stopped_prompt = hear(self._monitor, texts, self._reminders)

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        if self._stopped_prompt is not None:
            # The history is the next turn's input.
            for part in ctx.messages[-1].parts:
                if isinstance(part, UserPromptPart):
                    part.content = self._stopped_prompt.replacement or ""
            response = ModelResponse([TextPart(self._monitor.fallback_reply)])
            self._save(response)
            raise SkipModelRequest(response)
        *earlier, last = request_context.messages
        if self._reminders and isinstance(last, ModelRequest):
            parts = [*last.parts, UserPromptPart("\n".join(self._reminders))]
            request_context.messages = [*earlier, replace(last, parts=parts)]
            self._reminders.clear()
        return request_context

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        model = request_context.model
        if request_context.streaming and model is not self._screened:
            request_context.model = self._screened = ScreenedModel(model, self._monitor)
        elif not request_context.streaming:
            self._screened = None
        return request_context

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        stream = self._screened and self._screened.unscreened
        stopped = judge_reply(self._monitor, (stream.get() if stream else response).text or "")
        if stopped is not None:
            others = [part for part in response.parts if not isinstance(part, TextPart)]
            response.parts = [*others, TextPart(self._monitor.fallback_reply)]
        self._save(response)
        # A stream has shown the fallback by now, and `run_stream` cannot retry.
        is_final = response.tool_calls or (stream and stopped is not None)
        notice = None if is_final else correction(self._monitor, stopped)
        if notice is not None and not self._was_corrected:
            self._was_corrected = True
            raise ModelRetry(notice)
        return response

    async def after_run(
        self, ctx: RunContext[Any], *, result: AgentRunResult[Any]
    ) -> AgentRunResult[Any]:
        # A run that stops for an approval ends with calls that came after its last response.
        for message in result.new_messages()[-1:]:
            self._save(message)
        return result

    def _save(self, message: ModelMessage) -> None:
        message.metadata = (message.metadata or {}) | {_KEY: self._monitor.save()}


def _text(prompt: str | Sequence[object]) -> str:
    items = [prompt] if isinstance(prompt, str) else prompt
    return "\n".join(item for item in items if isinstance(item, str))


def _prompts(messages: Sequence[ModelMessage]) -> list[str]:
    """What the user says in `messages`. A prompt beside a result was added by the tool."""
    parts = [part for message in messages for part in message.parts]
    if any(isinstance(part, ToolReturnPart) for part in parts):
        return []
    return [_text(part.content) for part in parts if isinstance(part, UserPromptPart)]


def _recount(history: History, messages: Sequence[ModelMessage]) -> str:
    """The saved monitor that has seen `messages`, for a history that has lost its metadata."""
    for message in messages:
        for text in _prompts([message]):
            history.user(text)
        for part in message.parts:
            if isinstance(part, TextPart):
                history.say(part.content)
            elif isinstance(part, ToolCallPart):
                history.call(part.tool_call_id, part.tool_name, part.args or {})
            elif isinstance(part, ToolReturnPart):
                history.result(part.tool_call_id, part.content, part.outcome != "success")
    return history.save()


@dataclass
class _GuardedToolset(WrapperToolset[Any]):
    """Judging here, and not in a hook, sees the arguments after every hook has had its turn."""

    guard: Guard

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        monitor, id = self.guard._monitor, ctx.tool_call_id
        ruling = rule(monitor.call, name, tool_args, id=id, approved=ctx.tool_call_approved)
        if ruling.outcome == "ask":
            raise ApprovalRequired({"reason": ruling.reason, "ask": ruling.ask})
        if ruling.refusal is not None:
            raise ToolFailed(ruling.refusal)
        try:
            with running(monitor, id, self.guard._reminders, CallDeferred):
                result = await super().call_tool(name, tool_args, ctx, tool)
        except Withheld as error:
            raise ToolFailed(str(error)) from None
        value, beside = result, None
        if isinstance(result, ToolReturn):
            value, beside = result.return_value, _text(result.content or "")
        try:
            admit_result(monitor.result(value, id=id, beside=beside), self.guard._reminders)
        except Withheld as error:
            return str(error)
        return result
