"""What the decorator and the agent frameworks all do with a monitor."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from os import PathLike
from typing import Any, NamedTuple

from callward._errors import InputError, Withheld
from callward._native import Decision, Monitor, Policy, blocked
from callward.types import Outcome

# A policy, or a function from the framework's context to the monitor of that conversation.
Source = Policy | Callable[[Any], Monitor]

_in_tool = ContextVar("callward_in_tool", default=False)


@dataclass(frozen=True)
class Conversations:
    """Where a framework's monitors come from."""

    source: Source
    cwd: str | PathLike[str] | None
    disk: bool

    def __post_init__(self) -> None:
        if not (isinstance(self.source, Policy) or callable(self.source)):
            raise TypeError(
                "give a Policy, or a function from the run's context to its Monitor: "
                "one Monitor for every run would mix up their conversations"
            )

    def open(self, context: object, saved: str | None) -> Monitor:
        """The application's monitor for `context`, or else the `saved` one, or else a new one."""
        if not isinstance(self.source, Policy):
            return self.source(context)
        if saved is None:
            return Monitor(self.source, cwd=self.cwd, disk=self.disk)
        return Monitor.restore(self.source, saved, cwd=self.cwd, disk=self.disk)


class Ruling(NamedTuple):
    """A decision on a call that a model wrote. `ask` is the id of the question, if it is one."""

    outcome: Outcome
    reason: str
    ask: str | None = None

    @property
    def refusal(self) -> str | None:
        """What the model is given in place of a result, if the call is stopped."""
        return None if self.outcome == "allow" else blocked(self.reason)


def rule(judge: Callable[..., Decision], tool: str, arguments: object, **options: object) -> Ruling:
    """`judge` is a monitor's `call` or `peek`. Unreadable arguments are denied: the model can retry."""
    try:
        decision = judge(tool, arguments, **options)
    except InputError as error:
        return Ruling("deny", str(error))
    return Ruling(decision.outcome, decision.reason, decision.ask)


def foresee(monitor: Monitor, tool: str, arguments: object) -> Ruling:
    """The decision on a call that is not made yet. A question joins the monitor's asks, once."""
    ruling = rule(monitor.peek, tool, arguments)
    is_new = ruling.ask is not None and all(ask["id"] != ruling.ask for ask in monitor.asks)
    return rule(monitor.call, tool, arguments) if is_new else ruling


def refuse(monitor: Monitor, tool: str, arguments: object) -> str | None:
    """If a call is denied, records the attempt and gives the refusal. Any other is left unrecorded."""
    if rule(monitor.peek, tool, arguments).outcome != "deny":
        return None
    return rule(monitor.call, tool, arguments).refusal


def hear(monitor: Monitor, texts: Iterable[str], reminders: list[str]) -> Decision | None:
    """Passes on the user's messages, and gives the decision on the first that is stopped.

    The prompt of an agent that a tool starts is not the user's: a model wrote it, and could
    otherwise give itself the user's consent.
    """
    for text in [] if _in_tool.get() else texts:
        if not (decision := monitor.user(text)):
            return decision
        reminders.extend(filter(None, [decision.reminder]))
    return None


def judge_reply(monitor: Monitor, text: str) -> Decision | None:
    """The decision on a reply that is stopped, or None if the reply may be sent."""
    if not text.strip() or (decision := monitor.say(text)):
        return None
    return decision


def correction(monitor: Monitor, stopped: Decision | None) -> str | None:
    """What the model, and never the user, should be told before the turn ends, if anything."""
    if stopped is None:
        return monitor.due
    return f"Your message was not sent. {blocked(stopped.reason)}"


def admit_result(decision: Decision, reminders: list[str]) -> None:
    """Raises `Withheld` if the result that was judged must not be shown."""
    if not decision:
        raise Withheld(decision) from None
    reminders.extend(filter(None, [decision.reminder]))


@contextmanager
def inside_tool() -> Iterator[None]:
    """Marks the code that a tool runs."""
    token = _in_tool.set(True)
    try:
        yield
    finally:
        _in_tool.reset(token)


@contextmanager
def running(
    monitor: Monitor, id: str | None, reminders: list[str], *unsettled: type[Exception]
) -> Iterator[None]:
    """Runs an allowed call, which stops counting if it raises. One that is cancelled, or raises
    one of `unsettled`, may yet take effect, so it counts still."""
    try:
        with inside_tool():
            yield
    except unsettled:
        raise
    except Exception as error:
        admit_result(monitor.result(str(error), id=id, error=True), reminders)
        raise
