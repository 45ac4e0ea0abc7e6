"""Catching up on a conversation that arrives as a list of messages, with no saved monitor."""

from os import PathLike

from callward._gate import hear, refuse, rule
from callward._native import Monitor, Policy, blocked, withheld


class History:
    """Takes what has already happened, in order. Any ask in it has been answered."""

    def __init__(self, policy: Policy, cwd: str | PathLike[str] | None) -> None:
        # The disk has changed since, and must not stop a call that did run.
        self._monitor = Monitor(policy, cwd=cwd, disk=False)
        self._calls: dict[str | None, tuple[str, object]] = {}

    def user(self, text: str) -> None:
        hear(self._monitor, [text], [])

    def say(self, text: str) -> None:
        was_stopped = text == self._monitor.fallback_reply or text.startswith(blocked(""))
        if text.strip() and not was_stopped:
            self._monitor.say(text, approved=True)

    def call(self, id: str | None, tool: str, arguments: object) -> None:
        """Only its result shows whether a call ran, so it waits for that."""
        self._calls[id] = tool, arguments

    def result(self, id: str | None, result: object, error: bool | None) -> None:
        """`error` is None if that is unknown: the call then counts, and meets no obligation."""
        call, text = self._calls.pop(id, None), result if isinstance(result, str) else ""
        if call is None:
            return
        if text.startswith(blocked("")):
            refuse(self._monitor, *call)
            return
        ruling = rule(self._monitor.call, *call, id=id, approved=True)
        if ruling.outcome == "allow" and error is not None and not text.startswith(withheld("")):
            self._monitor.result(result, id=id, error=error)

    def save(self) -> str:
        return self._monitor.save()
