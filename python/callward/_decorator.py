"""Guarding a plain function."""

import functools
import inspect
from collections.abc import Awaitable, Callable, Collection
from typing import Any, ParamSpec, TypeVar, cast
from uuid import uuid4

from callward._errors import Stopped
from callward._gate import admit_result, running
from callward._native import Decision, Monitor, Policy

P = ParamSpec("P")
R = TypeVar("R")


def guard(
    source: Policy | Monitor | Callable[[], Monitor],
    /,
    *,
    name: str | None = None,
    ask: Callable[[Decision], bool | Awaitable[bool]] | None = None,
    ignore: Collection[str] = (),
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Judges each call of a sync or async function, and raises `Stopped` in place of a stopped one.
    A result that the policy forbids raises `Withheld`.

    A `Policy` judges each call on its own. A `Monitor`, or a function that gives the current one,
    remembers them all. `name` is the tool's name if that is not the function's. `ask` answers an
    ask with True or False. The parameters in `ignore`, and `self` and `cls`, are not arguments.
    """
    if not isinstance(source, Policy | Monitor) and not _takes_nothing(source):
        raise TypeError("guard needs a Policy, a Monitor, or a function that gives a Monitor")

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError("a generator cannot be guarded: it has no one result")
        tool, signature = name or function.__name__, inspect.signature(function)
        ignored = {"self", "cls"} & set(list(signature.parameters)[:1])
        ignored.update([ignore] if isinstance(ignore, str) else ignore)

        def begin(*args: Any, **kwargs: Any) -> _Call:
            return _Call(_monitor(source), tool, _arguments(signature, args, kwargs, ignored))

        @functools.wraps(function)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> Any:
            call = begin(*args, **kwargs)
            call.admit(ask(call.decision) if ask and call.decision.outcome == "ask" else False)
            with running(call.monitor, call.id, []):
                result = function(*args, **kwargs)
            return call.settle(result) if inspect.iscoroutine(result) else call.answer(result)

        @functools.wraps(function)
        async def guarded_async(*args: P.args, **kwargs: P.kwargs) -> Any:
            call = begin(*args, **kwargs)
            answer = ask(call.decision) if ask and call.decision.outcome == "ask" else False
            call.admit(await answer if inspect.isawaitable(answer) else answer)
            return await call.settle(cast("Awaitable[Any]", function(*args, **kwargs)))

        is_async = inspect.iscoroutinefunction(function)
        return cast("Callable[P, R]", guarded_async if is_async else guarded)

    return decorate


class _Call:
    """One call of a guarded function, judged as it is made."""

    def __init__(self, monitor: Monitor, tool: str, arguments: dict[str, object]) -> None:
        self.monitor, self.id = monitor, uuid4().hex
        self._judge = functools.partial(monitor.call, tool, arguments, id=self.id)
        self.decision = self._judge()

    def admit(self, answer: object) -> None:
        # Going by truthiness would take the text "no", or a coroutine, for a yes.
        if not isinstance(answer, bool):
            raise TypeError(f"`ask` must return True or False, not a {type(answer).__name__}")
        decision = self._judge(approved=True) if answer else self.decision
        if not decision:
            raise Stopped(decision)

    def answer(self, result: R) -> R:
        admit_result(self.monitor.result(result, id=self.id), [])
        return result

    async def settle(self, pending: Awaitable[R]) -> R:
        with running(self.monitor, self.id, []):
            result = await pending
        return self.answer(result)


def _takes_nothing(source: object) -> bool:
    """False for the function itself, which is what a bare `@guard` passes, if it has parameters."""
    if not inspect.isfunction(source):
        return callable(source)
    try:
        inspect.signature(source).bind()
    except TypeError:
        return False
    return True


def _monitor(source: Policy | Monitor | Callable[[], Monitor]) -> Monitor:
    if isinstance(source, Policy):
        return Monitor(source)
    return source if isinstance(source, Monitor) else source()


def _arguments(
    signature: inspect.Signature, args: tuple[Any, ...], kwargs: dict[str, Any], ignored: set[str]
) -> dict[str, object]:
    """The arguments by name, with the defaults, since those are what the function acts on."""
    bound = signature.bind(*args, **kwargs)
    bound.apply_defaults()
    arguments = dict(bound.arguments)
    for parameter in signature.parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            arguments = arguments.pop(parameter.name) | arguments
    return {key: value for key, value in arguments.items() if key not in ignored}
