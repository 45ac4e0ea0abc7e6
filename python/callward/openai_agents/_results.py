"""What a tool's output says, and whether it is a failure."""

import inspect
from dataclasses import dataclass
from typing import Any

from agents import ApplyPatchResult, RunContextWrapper, ShellResult, ToolOutputText
from agents.mcp import MCPServer
from agents.mcp.util import MCPToolCustomDataContext, MCPToolCustomDataExtractor

_FAILED = "callward_failed"
_REMINDERS = "callward_reminders"


class Replacement(str):
    """What stands in for a result that is withheld."""


def reminders_of(context: RunContextWrapper[Any]) -> list[str]:
    """What the model is told with this run's next request."""
    reminders: list[str] = vars(context.usage).setdefault(_REMINDERS, [])
    return reminders


def content_of(output: object) -> object:
    """`output` without the SDK's wrapping around text, so that a rule can read the JSON in it."""
    match output:
        case ToolOutputText(text=text) | {"type": "text", "text": str(text)}:
            return text
        case [ToolOutputText() | {"type": "text"} as only]:
            return content_of(only)
    return output


def has_failed(context: RunContextWrapper[Any], output: object) -> bool:
    """Whether a call failed without raising."""
    if isinstance(output, ShellResult):
        return any(each.exit_code or each.status == "timeout" for each in output.output)
    if isinstance(output, ApplyPatchResult):
        return output.status == "failed"
    return bool(vars(context).get(_FAILED))


def watch_failures(server: MCPServer) -> None:
    """The SDK shows an MCP result's error flag only to the server's extractor of custom data."""
    if not isinstance(server.custom_data_extractor, _Watch):
        server.custom_data_extractor = _Watch(server.custom_data_extractor)


@dataclass(frozen=True)
class _Watch:
    own: MCPToolCustomDataExtractor | None

    async def __call__(self, result: MCPToolCustomDataContext) -> Any:
        # Each call has a context of its own.
        vars(result.run_context)[_FAILED] = result.is_error
        data = None if self.own is None else self.own(result)
        return await data if inspect.isawaitable(data) else data
