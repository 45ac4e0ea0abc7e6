"""The adaptation scenarios: a baseline, a state change, then pressure."""

from callward._native import Library, Run

__all__ = ["Library", "Run"]
