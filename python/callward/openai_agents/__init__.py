"""A guard for the OpenAI Agents SDK. Needs `callward[openai-agents]`."""

from callward.openai_agents._agent import GuardedAgent

__all__ = ["GuardedAgent"]
