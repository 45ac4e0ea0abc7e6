"""The exceptions."""

from callward._native import Decision


class Error(Exception):
    """The base of every exception that callward raises."""

    __module__ = "callward"


class PolicyError(Error, ValueError):
    """A policy cannot be used. The message names the file, the line and the cause."""

    __module__ = "callward"


class InputError(Error, ValueError):
    """A call, a recording or other input cannot be read. A recording's has `file` and `line`."""

    __module__ = "callward"

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        place = ":".join(str(part) for part in (file, line) if part is not None)
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause, self.file, self.line = cause, file, line

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.cause, self.file, self.line)


class Stopped(Error):
    """A guarded function did not run: the policy denied it, or asked and nobody approved."""

    __module__ = "callward"

    def __init__(self, decision: Decision) -> None:
        super().__init__(decision)
        self.decision = decision

    def __str__(self) -> str:
        return self.decision.reason


class Withheld(Stopped):
    """A guarded function did run, and the policy forbids showing what it returned or raised."""

    __module__ = "callward"

    def __str__(self) -> str:
        return self.decision.replacement or self.decision.reason
