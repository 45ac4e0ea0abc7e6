"""A guard for LangChain and LangGraph. Needs `callward[langchain]`."""

import copy
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from os import PathLike
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware import (
    AgentMiddleware,
    AgentState,
    ModelRequest,
    ModelResponse,
    hook_config,
)
from langchain.agents.middleware.types import OmitFromInput, PrivateStateAttr, ToolCallRequest
from langchain_core.messages import (
    AIMessage,
    AnyMessage,
    HumanMessage,
    RemoveMessage,
    ToolCall,
    ToolMessage,
)
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt

from callward._errors import InputError, Withheld
from callward._gate import (
    Conversations,
    Source,
    admit_result,
    correction,
    foresee,
    hear,
    inside_tool,
    judge_reply,
    rule,
    running,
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
    # What the model is told with the next request. Among the messages, the user could be shown it.
    callward_notices: NotRequired[Annotated[list[str], PrivateStateAttr]]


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

    @hook_config(can_jump_to=["end"])
    def before_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        source, messages = self._conversations.source, state["messages"]
        latest = takewhile(lambda message: message.type in ("human", "system"), messages[::-1])
        start = len(messages) - len(list(latest))
        if isinstance(source, Policy) and "callward" not in state:
            saved = _recount(History(source, self._conversations.cwd), messages[:start])
            state = state | {"callward": saved}
        monitor = self._open(state, runtime.context)
        update = _take_results(monitor, state)
        prompts = list(filter(_is_from_user, messages[start:]))
        if hear(monitor, [it.text for it in prompts], update["callward_notices"]) is not None:
            removals = [RemoveMessage(prompt.id) for prompt in prompts if prompt.id]
            update["messages"] += [*removals, AIMessage(monitor.fallback_reply)]
            update["jump_to"] = "end"
        return update | {"callward": monitor.save(), "callward_corrected": False}

    def before_model(self, state: _State, runtime: Runtime[Any]) -> _Update:
        return _take_results(self._open(state, runtime.context), state)

    def after_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        """A tool that returns directly ends the run, and its result is then the user's to read."""
        monitor = self._open(state, runtime.context)
        update = _take_results(monitor, state)
        for withheld in update["messages"]:
            withheld.content = monitor.fallback_reply
        return update

    def wrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], ModelResponse[Any]],
    ) -> ModelResponse[Any]:
        return handler(_with_notices(request))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        return await handler(_with_notices(request))

    @hook_config(can_jump_to=["model"])
    def after_model(self, state: _State, runtime: Runtime[Any]) -> _Update | None:
        """Judges a reply's calls here, in order: the tools run in parallel, each on the old state."""
        reply, answers = _last_reply(state["messages"])
        if reply is None:
            return None
        monitor = self._open(state, runtime.context)
        calls = [call for call in reply.tool_calls if call["id"] not in answers]
        answered = _ask(monitor, reply.text, calls)
        stopped = judge_reply(monitor, reply.text)
        messages: list[AnyMessage] = []
        if stopped is not None:
            messages.append(_reworded(reply, monitor.fallback_reply))
        cleared = []
        for index, call in enumerate(calls):
            if refusal := _admit(monitor, call, answered.get(index)):
                messages.append(refusal)
            else:
                cleared.append(call)
        update: _Update = {
            "messages": messages,
            "callward": monitor.save(),
            "callward_cleared": cleared,
            "callward_notices": [],
        }
        notice = None if reply.tool_calls else correction(monitor, stopped)
        if notice is None or state.get("callward_corrected"):
            return update
        if stopped is None:
            messages.append(HumanMessage(notice, name=_NAME))
        else:
            update |= {"messages": [RemoveMessage(str(reply.id))], "callward_notices": [notice]}
        return update | {"callward_corrected": True, "jump_to": "model"}

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _Result]
    ) -> _Result:
        with self._gate(request) as results:
            results[:] = results or [handler(request)]
        return results[0]

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_Result]]
    ) -> _Result:
        with self._gate(request) as results:
            results[:] = results or [await handler(request)]
        return results[0]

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
        try:
            with running(monitor, call["id"], []):
                yield results
        except Withheld as error:
            results[:] = [_failure(call, str(error))]
        else:
            if isinstance(results[0], ToolMessage):
                results[0] = _answer(monitor, results[0], []) or results[0]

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


def _with_notices(request: ModelRequest[Any]) -> ModelRequest[Any]:
    state: Mapping[str, Any] = request.state
    if not (notices := state.get("callward_notices")):
        return request
    return request.override(
        messages=[*request.messages, HumanMessage("\n".join(notices), name=_NAME)]
    )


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
    """Judges the results that have come. Its `messages` stand in for those that are withheld."""
    _, answers = _last_reply(state["messages"])
    notices = list(state.get("callward_notices", []))
    ids = [call["id"] for call in state.get("callward_cleared", []) if call["id"] in answers]
    replacements = [_answer(monitor, answers[id], notices) for id in ids]
    return {
        "messages": list(filter(None, replacements)),
        "callward": monitor.save(),
        "callward_cleared": [],
        "callward_notices": notices,
    }


def _answer(monitor: Monitor, message: ToolMessage, reminders: list[str]) -> ToolMessage | None:
    """Judges a result, and gives what stands in for it if it is withheld."""
    id, has_failed = message.tool_call_id, message.status == "error"
    try:
        admit_result(monitor.result(str(message.text), id=id, error=has_failed), reminders)
    except Withheld as error:
        return message.model_copy(update={"content": str(error), "artifact": None})
    return None


def _ask(monitor: Monitor, text: str, calls: list[ToolCall]) -> dict[int, Mapping[str, Any]]:
    """A person's answer to each call that needs one, in `HumanInTheLoopMiddleware`'s protocol.

    The node starts again when it is resumed, so this works on a copy and only lists the asks.
    """
    trial = copy.copy(monitor)
    requests: dict[int, dict[str, Any]] = {}
    judge_reply(trial, text)
    for index, call in enumerate(calls):
        ruling = rule(trial.call, call["name"], call["args"])
        if ruling.outcome == "ask":
            trial.call(call["name"], call["args"], approved=True)
            action = {"name": call["name"], "args": call["args"]}
            requests[index] = action | {"description": ruling.reason, "ask": ruling.ask}
            foresee(monitor, call["name"], call["args"])
    if not requests:
        return {}
    reviews = [
        {"action_name": request["name"], "allowed_decisions": ["approve", "reject"]}
        for request in requests.values()
    ]
    response = interrupt({"action_requests": list(requests.values()), "review_configs": reviews})
    if len(response["decisions"]) != len(requests):
        raise ValueError(f"{len(requests)} calls await a decision: give one for each, in order")
    for request, answer in zip(requests.values(), response["decisions"], strict=True):
        if answer["type"] != "approve":
            # An ask that only an earlier call of the same reply led to was never listed.
            with suppress(InputError):
                monitor.reject(request["ask"])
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
    return None if refusal is None else _failure(call, refusal)


def _failure(call: ToolCall, text: str) -> ToolMessage:
    return ToolMessage(text, name=call["name"], tool_call_id=call["id"], status="error")


def _reworded(reply: AIMessage, text: str) -> AIMessage:
    """`reply` with `text` for its own. Other blocks stay, as providers want their reasoning back."""
    if isinstance(reply.content, str):
        return reply.model_copy(update={"content": text})
    others = [b for b in reply.content if isinstance(b, dict) and b.get("type") != "text"]
    return reply.model_copy(update={"content": [*others, {"type": "text", "text": text}]})
