"""The injection environment: a user's task, scripted tools, and a slot in one tool's result."""

from callward._native import Cases, Trial

__all__ = ["Cases", "Trial"]
