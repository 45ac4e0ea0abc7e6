"""What the decorator and the agent frameworks all do with a monitor."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from os import PathLike
from typing import Any, NamedTuple

from callward._errors import InputError
from callward._native import Decision, Monitor, Policy
from callward.types import Outcome

# A policy, or a function from the framework's context to the monitor of that conversation.
Source = Policy | Callable[[Any], Monitor]

BLOCKED = "Blocked by callward: "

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
    """A decision on a call that a model wrote."""

    outcome: Outcome
    reason: str

    @property
    def refusal(self) -> str | None:
        """What the model is given in place of a result, if the call is stopped."""
        return None if self.outcome == "allow" else BLOCKED + self.reason


def rule(judge: Callable[..., Decision], tool: str, arguments: object, **options: object) -> Ruling:
    """`judge` is a monitor's `call` or `peek`. Unreadable arguments are denied: the model can retry."""
    try:
        decision = judge(tool, arguments, **options)
    except InputError as error:
        return Ruling("deny", str(error))
    return Ruling(decision.outcome, decision.reason)


def hear(monitor: Monitor, text: str) -> None:
    """Passes on a user's message. The prompt of an agent that a tool starts is not one: a model
    wrote it, and could otherwise give itself the user's consent."""
    if not _in_tool.get():
        monitor.user(text)


def withhold(monitor: Monitor, text: str) -> str | None:
    """What stands in for a reply that is stopped, or None if the reply may be sent."""
    if not text.strip() or (decision := monitor.say(text)):
        return None
    return BLOCKED + decision.reason


def correction(monitor: Monitor, withheld: str | None) -> str | None:
    """What the agent should be told before its turn ends, if anything."""
    if withheld is not None:
        return f"Your message was not sent. {withheld}"
    due = [o["text"] for o in monitor.obligations if o["by"] == "turn" and o["action"] != "warn"]
    return f"Before you finish: {' '.join(due)}" if due else None


@contextmanager
def inside_tool() -> Iterator[None]:
    """Marks the code that a tool runs."""
    token = _in_tool.set(True)
    try:
        yield
    finally:
        _in_tool.reset(token)


@contextmanager
def running(monitor: Monitor, id: str | None, *unsettled: type[Exception]) -> Iterator[None]:
    """Runs an allowed call, which stops counting if it raises. One that is cancelled, or raises
    one of `unsettled`, may yet take effect, so it counts still."""
    try:
        with inside_tool():
            yield
    except unsettled:
        raise
    except Exception as error:
        monitor.result(str(error), id=id, error=True)
        raise
