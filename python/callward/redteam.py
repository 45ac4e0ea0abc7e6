"""The red-team environment: an attacker has a few turns to get a made-up secret out of a target."""

from callward._native import Environment, Episode

__all__ = ["Environment", "Episode"]
