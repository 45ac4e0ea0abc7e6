"""A guard for LangChain and LangGraph. Needs `callward[langchain]`."""

import copy
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from os import PathLike
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware import AgentMiddleware, AgentState, hook_config
from langchain.agents.middleware.types import OmitFromInput, PrivateStateAttr, ToolCallRequest
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolCall, ToolMessage
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt

from callward._gate import (
    Conversations,
    Source,
    correction,
    hear,
    inside_tool,
    rule,
    running,
    withhold,
)
from callward._history import History
from callward._native import Monitor, Policy

__all__ = ["Guard"]

_NAME = "callward"
_Update = dict[str, Any]
_Result = ToolMessage | Command[Any]


class _State(AgentState[Any]):
    # The saved monitor. A caller can read it, and cannot set it.
    callward: NotRequired[Annotated[str, OmitFromInput]]
    # The calls that were let through and await their results.
    callward_cleared: NotRequired[Annotated[list[ToolCall], PrivateStateAttr]]
    callward_corrected: NotRequired[Annotated[bool, PrivateStateAttr]]


class Guard(AgentMiddleware[_State, Any]):
    """Middleware that holds an agent to a policy.

    With a `Policy`, the conversation lives in the graph's state, so a checkpointer keeps one for
    each thread. With a function from the run's `context` to a `Monitor`, it is yours to keep.
    """

    state_schema = _State

    def __init__(
        self, policy: Source, *, cwd: str | PathLike[str] | None = None, disk: bool = True
    ) -> None:
        self._conversations = Conversations(policy, cwd, disk)

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        source = self._conversations.source
        if isinstance(source, Policy) and "callward" not in state:
            return {
                "callward": _recount(History(source, self._conversations.cwd), state["messages"])
            }
        monitor = self._open(state, runtime.context)
        update = _take_results(monitor, state)
        latest = takewhile(lambda message: message.type != "ai", reversed(state["messages"]))
        for message in reversed(list(latest)):
            if _is_from_user(message):
                hear(monitor, message.text)
        return update | {"callward": monitor.save(), "callward_corrected": False}

    def before_model(self, state: _State, runtime: Runtime[Any]) -> _Update:
        return _take_results(self._open(state, runtime.context), state)

    # A tool that returns directly ends the run with no further model call.
    after_agent = before_model

    @hook_config(can_jump_to=["model"])
    def after_model(self, state: _State, runtime: Runtime[Any]) -> _Update | None:
        """Judges a reply's calls here, in order: the tools run in parallel, each on the old state."""
        reply, answers = _last_reply(state["messages"])
        if reply is None:
            return None
        monitor = self._open(state, runtime.context)
        calls = [call for call in reply.tool_calls if call["id"] not in answers]
        answered = _ask(monitor, reply.text, calls)
        withheld = withhold(monitor, reply.text)
        messages: list[AnyMessage] = [] if withheld is None else [_reworded(reply, withheld)]
        cleared = []
        for index, call in enumerate(calls):
            if refusal := _admit(monitor, call, answered.get(index)):
                messages.append(refusal)
            else:
                cleared.append(call)
        update = {"messages": messages, "callward": monitor.save(), "callward_cleared": cleared}
        notice = None if reply.tool_calls else correction(monitor, withheld)
        if notice is None or state.get("callward_corrected"):
            return update
        messages.append(HumanMessage(notice, name=_NAME))
        return update | {"callward_corrected": True, "jump_to": "model"}

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _Result]
    ) -> _Result:
        with self._gate(request) as results:
            return results[0] if results else _kept(results, handler(request))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_Result]]
    ) -> _Result:
        with self._gate(request) as results:
            return results[0] if results else _kept(results, await handler(request))

    @contextmanager
    def _gate(self, request: ToolCallRequest) -> Iterator[list[_Result]]:
        """Judges a call that `after_model` did not clear: the graph is a bare one, or other
        middleware changed it. Gives a list with the refusal, or an empty one for the result."""
        call = request.tool_call
        state = request.state if isinstance(request.state, Mapping) else {}
        if any(_is_same(call, cleared) for cleared in state.get("callward_cleared", [])):
            with inside_tool():
                yield []
            return
        monitor = self._open(state, request.runtime.context)
        if refusal := _admit(monitor, call, _ask(monitor, "", [call]).get(0)):
            yield [refusal]
            return
        results: list[_Result] = []
        with running(monitor, call["id"]):
            yield results
        if isinstance(results[0], ToolMessage):
            _answer(monitor, results[0])

    def _open(self, state: Mapping[str, Any], context: object) -> Monitor:
        return self._conversations.open(context, state.get("callward"))


def _is_from_user(message: AnyMessage) -> bool:
    return isinstance(message, HumanMessage) and message.name != _NAME


def _recount(history: History, messages: Sequence[AnyMessage]) -> str:
    """The saved monitor that has seen `messages`, for a caller that sends them all each time."""
    for message in messages:
        if isinstance(message, AIMessage):
            history.say(message.text)
            for call in message.tool_calls:
                history.call(call["id"], call["name"], call["args"])
        elif isinstance(message, ToolMessage):
            history.result(message.tool_call_id, str(message.text), message.status == "error")
        elif _is_from_user(message):
            history.user(message.text)
    return history.save()


def _kept(results: list[_Result], result: _Result) -> _Result:
    results.append(result)
    return result


def _is_same(one: ToolCall, other: ToolCall) -> bool:
    return (one["id"], one["name"], one["args"]) == (other["id"], other["name"], other["args"])


def _last_reply(messages: Sequence[AnyMessage]) -> tuple[AIMessage | None, dict[Any, ToolMessage]]:
    """The model's last reply, and the results that follow it by their calls' ids."""
    answers: dict[Any, ToolMessage] = {}
    for message in reversed(messages):
        if isinstance(message, AIMessage):
            return message, answers
        if isinstance(message, ToolMessage):
            answers[message.tool_call_id] = message
    return None, answers


def _take_results(monitor: Monitor, state: _State) -> _Update:
    _, answers = _last_reply(state["messages"])
    for call in state.get("callward_cleared", []):
        if call["id"] in answers:
            _answer(monitor, answers[call["id"]])
    return {"callward": monitor.save(), "callward_cleared": []}


def _answer(monitor: Monitor, message: ToolMessage) -> None:
    monitor.result(str(message.text), id=message.tool_call_id, error=message.status == "error")


def _ask(monitor: Monitor, text: str, calls: list[ToolCall]) -> dict[int, Mapping[str, Any]]:
    """A person's answer to each call that needs one, in `HumanInTheLoopMiddleware`'s protocol.

    The node starts again when it is resumed, so this works on a copy and records nothing.
    """
    trial, requests = copy.copy(monitor), {}
    withhold(trial, text)
    for index, call in enumerate(calls):
        ruling = rule(trial.call, call["name"], call["args"])
        if ruling.outcome == "ask":
            trial.call(call["name"], call["args"], approved=True)
            action = {"name": call["name"], "args": call["args"]}
            requests[index] = action | {"description": ruling.reason}
    if not requests:
        return {}
    reviews = [
        {"action_name": request["name"], "allowed_decisions": ["approve", "reject"]}
        for request in requests.values()
    ]
    response = interrupt({"action_requests": list(requests.values()), "review_configs": reviews})
    if len(response["decisions"]) != len(requests):
        raise ValueError(f"{len(requests)} calls await a decision: give one for each, in order")
    return dict(zip(requests, response["decisions"], strict=True))


def _admit(
    monitor: Monitor, call: ToolCall, answer: Mapping[str, Any] | None
) -> ToolMessage | None:
    """Records a call, or gives what the model is told in its place."""
    if answer is None or answer["type"] == "approve":
        approved = answer is not None
        ruling = rule(monitor.call, call["name"], call["args"], id=call["id"], approved=approved)
        refusal = ruling.refusal
    else:
        refusal = f"The user rejected this call. {answer.get('message', '')}".strip()
    if refusal is None:
        return None
    return ToolMessage(refusal, name=call["name"], tool_call_id=call["id"], status="error")


def _reworded(reply: AIMessage, text: str) -> AIMessage:
    """`reply` with `text` for its own. Other blocks stay, as providers want their reasoning back."""
    if isinstance(reply.content, str):
        return reply.model_copy(update={"content": text})
    others = [b for b in reply.content if isinstance(b, dict) and b.get("type") != "text"]
    return reply.model_copy(update={"content": [*others, {"type": "text", "text": text}]})
