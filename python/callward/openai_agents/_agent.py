"""The agent: it passes messages to the monitor, and hands out guarded tools."""

from dataclasses import dataclass, field
from itertools import takewhile
from os import PathLike
from typing import Any

from agents import (
    Agent,
    AgentHooks,
    GuardrailFunctionOutput,
    InputGuardrail,
    ItemHelpers,
    ModelResponse,
    RunContextWrapper,
    Tool,
    ToolApprovalItem,
    TResponseInputItem,
    UserError,
)
from agents.run_context import TContext
from openai.types.responses import (
    ResponseFunctionToolCall,
    ResponseOutputMessage,
    ResponseOutputText,
)

from callward._gate import Conversations, Source, hear, judge_reply
from callward._history import History
from callward._native import Monitor, Policy, blocked
from callward.openai_agents._items import recount, text_of
from callward.openai_agents._results import reminders_of, watch_failures
from callward.openai_agents._tools import Gate, parse_arguments

_NAME = "callward"


@dataclass
class GuardedAgent(Agent[TContext]):
    """An `Agent` that is held to `policy`.

    With a `Policy`, each run reads the conversation so far from its input. With a function from
    the run's `context` to a `Monitor`, the conversation is yours to keep.
    """

    policy: Source = field(kw_only=True)
    cwd: str | PathLike[str] | None = field(default=None, kw_only=True)
    disk: bool = field(default=True, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()  # type: ignore[no-untyped-call]
        self._conversations = Conversations(self.policy, self.cwd, self.disk)
        # `clone` passes in the original's own hooks and guardrail, which must not be doubled.
        self.hooks = _Hooks(self.hooks.inner if isinstance(self.hooks, _Hooks) else self.hooks)
        self.input_guardrails = [
            InputGuardrail(self._hear, _NAME, run_in_parallel=False),
            *(guardrail for guardrail in self.input_guardrails if guardrail.name != _NAME),
        ]

    async def get_all_tools(self, run_context: RunContextWrapper[TContext]) -> list[Tool]:
        for server in self.mcp_servers:
            watch_failures(server)
        tools = await super().get_all_tools(run_context)
        return [Gate(tool.name, self._monitor).guard(tool) for tool in tools]

    async def get_system_prompt(self, run_context: RunContextWrapper[TContext]) -> str | None:
        """The SDK cannot send a final reply back to the model, so it is told what is due ahead."""
        prompt, monitor = await super().get_system_prompt(run_context), self._find(run_context)
        notices = [*reminders_of(run_context), None if monitor is None else monitor.due]
        return "\n\n".join(filter(None, [prompt, *notices])) if any(notices) else prompt

    def _find(self, context: RunContextWrapper[Any]) -> Monitor | None:
        if isinstance(self.policy, Policy):
            return _kept(context).get(self.policy)
        return self.policy(context.context)

    def _monitor(self, context: RunContextWrapper[Any]) -> Monitor:
        if (monitor := self._find(context)) is None:
            raise UserError(
                "a stored RunState does not hold callward's conversation: keep a Monitor in the "
                "run's context, and give `policy` a function that returns it"
            )
        return monitor

    def _catch_up(self, context: RunContextWrapper[Any], items: list[Any]) -> None:
        """Gives a run that has no monitor yet one that has seen `items`."""
        if isinstance(self.policy, Policy) and self.policy not in _kept(context):
            saved = recount(History(self.policy, self.cwd), items)
            _kept(context)[self.policy] = self._conversations.open(None, saved)

    def _hear(
        self, context: RunContextWrapper[Any], _: Agent[Any], input: str | list[TResponseInputItem]
    ) -> GuardrailFunctionOutput:
        items: list[Any] = ItemHelpers.input_to_new_input_list(input)
        roles = {"user", "system", "developer"}
        start = len(items) - len(list(takewhile(lambda it: it.get("role") in roles, items[::-1])))
        self._catch_up(context, items[:start])
        texts = [text_of(item["content"]) for item in items[start:] if item["role"] == "user"]
        stopped = hear(self._monitor(context), texts, reminders_of(context))
        return GuardrailFunctionOutput(output_info=stopped, tripwire_triggered=stopped is not None)


def _kept(context: RunContextWrapper[Any]) -> dict[Policy, Monitor]:
    """The usage is the one object that a run owns, shares with its tools and copies to resume."""
    kept: dict[Policy, Monitor] = vars(context.usage).setdefault(_NAME, {})
    return kept


class _Hooks(AgentHooks[Any]):
    """Judges each reply, and passes every hook on to the agent's own."""

    def __init__(self, inner: AgentHooks[Any] | None) -> None:
        self.inner = inner
        for name in dir(AgentHooks) if inner else []:
            if name.startswith("on_") and not name.startswith("on_llm_"):
                setattr(self, name, getattr(inner, name))

    async def on_llm_start(
        self,
        context: RunContextWrapper[Any],
        agent: Agent[Any],
        system_prompt: str | None,
        input_items: list[TResponseInputItem],
    ) -> None:
        # Only a run's first agent has its input guardrails run.
        if isinstance(agent, GuardedAgent):
            agent._catch_up(context, input_items)
        if self.inner is not None:
            await self.inner.on_llm_start(context, agent, system_prompt, input_items)

    async def on_llm_end(
        self, context: RunContextWrapper[Any], agent: Agent[Any], response: ModelResponse
    ) -> None:
        reminders_of(context).clear()
        for item in response.output:
            if isinstance(item, ResponseFunctionToolCall):
                _refuse_if_malformed(context, agent, item)
            elif isinstance(item, ResponseOutputMessage) and isinstance(agent, GuardedAgent):
                monitor = agent._monitor(context)
                if judge_reply(monitor, text_of(item.model_dump()["content"])) is not None:
                    fallback = monitor.fallback_reply
                    text = ResponseOutputText(type="output_text", text=fallback, annotations=[])
                    item.content = [text]
        if self.inner is not None:
            await self.inner.on_llm_end(context, agent, response)


def _refuse_if_malformed(
    context: RunContextWrapper[Any], agent: Agent[Any], call: ResponseFunctionToolCall
) -> None:
    """The SDK would stop the run to have a person approve arguments that it cannot parse."""
    if not call.arguments.strip():
        call.arguments = "{}"
    elif parse_arguments(call.arguments) is None:
        reason = blocked("the arguments are not a JSON object")
        context.reject_tool(ToolApprovalItem(agent, call), rejection_message=reason)
