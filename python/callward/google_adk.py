"""A guard for Google's Agent Development Kit. Needs `callward[google-adk]`."""

import weakref
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.events import Event
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.plugins import BasePlugin
from google.adk.sessions import Session
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.genai.types import Content, Part

from callward._errors import InputError, Withheld
from callward._gate import Conversations, Source, admit_result, hear, judge_reply, rule
from callward._native import Monitor, Policy, Reply

__all__ = ["Guard"]

_NAME = "callward"
_Result = dict[str, Any]


@dataclass
class _Run:
    """One invocation of the runner."""

    monitor: Monitor
    # A tool started it, so a model wrote its prompt.
    is_nested: bool
    is_stopped: bool = False
    reminders: list[str] = field(default_factory=list)
    # The calls that were let through and await their results.
    running: set[str | None] = field(default_factory=set)
    # By the agent's name, as agents can speak in parallel.
    replies: dict[str, Reply] = field(default_factory=dict)


# The guards whose calls the running code is inside of. ADK gives each call a context of its own.
_callers: ContextVar[tuple[tuple["Guard", _Run], ...]] = ContextVar("callward_callers", default=())


class Guard(BasePlugin):
    """A plugin that holds every agent of an app to a policy. Put it first among the plugins.

    With a `Policy`, the conversation lives in the session's state. With a function from the
    `Session` to a `Monitor`, it is yours to keep.
    """

    def __init__(
        self, policy: Source, *, cwd: str | PathLike[str] | None = None, disk: bool = True
    ) -> None:
        super().__init__(_NAME)
        self._conversations = Conversations(policy, cwd, disk)
        self._runs: dict[tuple[int, str], _Run] = {}

    def _run(self, context: InvocationContext | CallbackContext) -> _Run:
        session: Session = context.session
        key = id(session), context.invocation_id
        if key not in self._runs:
            outer = next((run for guard, run in _callers.get() if guard is self), None)
            saved = session.state.get(_NAME)
            monitor = outer.monitor if outer else self._conversations.open(session, saved)
            self._runs[key] = _Run(monitor, is_nested=bool(_callers.get()))
            # A run that its caller abandons calls nothing at its end.
            weakref.finalize(session, self._runs.pop, key, None)
        return self._runs[key]

    async def on_user_message_callback(
        self, *, invocation_context: InvocationContext, user_message: Content
    ) -> Content | None:
        run = self._run(invocation_context)
        # The results of long-running tools come this way, and so do the answers to ADK's questions.
        for answer in filter(None, (part.function_response for part in user_message.parts or [])):
            if not (answer.name or "").startswith("adk_request_"):
                answer.response = _take(run, answer.id, answer.response) or answer.response
        text = "" if run.is_nested else _text(user_message)
        if (stopped := hear(run.monitor, filter(None, [text]), run.reminders)) is None:
            return None
        run.is_stopped = True
        return _reworded(user_message, stopped.replacement or "")

    async def before_run_callback(self, *, invocation_context: InvocationContext) -> Content | None:
        run = self._run(invocation_context)
        fallback = Content(role="model", parts=[Part(text=run.monitor.fallback_reply)])
        return fallback if run.is_stopped else None

    async def on_event_callback(
        self, *, invocation_context: InvocationContext, event: Event
    ) -> None:
        run = self._run(invocation_context)
        if isinstance(self._conversations.source, Policy) and not event.partial:
            event.actions.state_delta[_NAME] = run.monitor.save()

    async def before_model_callback(
        self, *, callback_context: CallbackContext, llm_request: LlmRequest
    ) -> None:
        """ADK cannot send a final reply back to the model, so it is told what is due ahead."""
        run = self._run(callback_context)
        if notices := list(filter(None, [*run.reminders, run.monitor.due])):
            llm_request.append_instructions(notices)
        run.reminders.clear()
        run.replies.pop(callback_context.agent_name, None)

    async def after_model_callback(
        self, *, callback_context: CallbackContext, llm_response: LlmResponse
    ) -> None:
        """It changes the response in place: to return one would skip every other callback."""
        run, speaker = self._run(callback_context), callback_context.agent_name
        if llm_response.content is None or not (text := _text(llm_response.content)):
            return
        if llm_response.partial:
            if speaker not in run.replies:
                run.replies[speaker] = run.monitor.stream()
            llm_response.content = _reworded(llm_response.content, run.replies[speaker].push(text))
            return
        run.replies.pop(speaker, None)
        if judge_reply(run.monitor, text) is not None:
            llm_response.content = _reworded(llm_response.content, run.monitor.fallback_reply)

    async def before_tool_callback(
        self, *, tool: BaseTool, tool_args: dict[str, Any], tool_context: ToolContext
    ) -> _Result | None:
        run, id = self._run(tool_context), tool_context.function_call_id
        answer = tool_context.tool_confirmation
        if answer is not None and not answer.confirmed:
            with suppress(InputError):
                run.monitor.reject(rule(run.monitor.peek, tool.name, tool_args).ask or "")
            return {"error": "The user rejected this call."}
        ruling = rule(run.monitor.call, tool.name, tool_args, id=id, approved=answer is not None)
        if ruling.outcome == "ask":
            tool_context.request_confirmation(hint=ruling.reason, payload={"ask": ruling.ask})
            tool_context.actions.skip_summarization = True
            return {"error": "This call waits for the user's approval."}
        if ruling.refusal is not None:
            return {"error": ruling.refusal}
        run.running.add(id)
        _callers.set((*_callers.get(), (self, run)))
        return None

    async def after_tool_callback(
        self,
        *,
        tool: BaseTool,
        tool_args: dict[str, Any],
        tool_context: ToolContext,
        result: object,
    ) -> _Result | None:
        run, id = self._run(tool_context), tool_context.function_call_id
        if not _leave(run, id) or (tool.is_long_running and not result):
            return None
        return _take(run, id, result)

    async def on_tool_error_callback(
        self,
        *,
        tool: BaseTool,
        tool_args: dict[str, Any],
        tool_context: ToolContext,
        error: BaseException,
    ) -> _Result | None:
        run, id = self._run(tool_context), tool_context.function_call_id
        # A call that is cancelled may yet take effect, so it counts still.
        if not _leave(run, id) or not isinstance(error, Exception):
            return None
        return _take(run, id, str(error), has_raised=True)


def _leave(run: _Run, id: str | None) -> bool:
    """Notes that a call is over, and says whether it had been let through."""
    if id not in run.running:
        return False
    run.running.remove(id)
    _callers.set(_callers.get()[:-1])
    return True


def _take(run: _Run, id: str | None, result: object, has_raised: bool = False) -> _Result | None:
    """Judges a result, and gives what stands in for it if it is withheld."""
    has_failed = has_raised
    if isinstance(result, dict):
        has_failed = any(map(result.get, ["error", "isError"])) or result.get("status") == "error"
    try:
        value, beside = _content_of(result)
        decision = run.monitor.result(value, id=id, error=has_failed, beside=beside)
        admit_result(decision, run.reminders)
    except Withheld as error:
        return {"error" if has_failed else "result": str(error)}
    return None


def _content_of(result: object) -> tuple[object, str | None]:
    """A result without MCP's wrapping around its text, so that a rule can read the JSON in it."""
    match result:
        case {"content": [{"type": "text", "text": str(text)}], **others}:
            rest = {key: value for key, value in others.items() if key != "isError" and value}
            return text, str(rest) if rest else None
    return result, None


def _is_said(part: Part) -> bool:
    return part.text is not None and not part.thought


def _text(content: Content) -> str:
    return "".join(part.text or "" for part in filter(_is_said, content.parts or []))


def _reworded(content: Content, text: str) -> Content:
    """`content` with `text` for its own. Each part stays, as the model wants its signatures back."""
    texts = iter([text])
    parts = [
        part.model_copy(update={"text": next(texts, "")}) if _is_said(part) else part
        for part in content.parts or []
    ]
    return content.model_copy(update={"parts": parts})
