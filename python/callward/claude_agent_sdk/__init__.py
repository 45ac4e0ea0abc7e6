"""A guard for the Claude Agent SDK. Needs `callward[claude-agent-sdk]`."""

from callward.claude_agent_sdk._guard import Guard

__all__ = ["Guard"]
