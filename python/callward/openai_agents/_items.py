"""A run's input items. The SDK has no place among them to keep a saved monitor."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from callward._history import History

# An output does not say whether its call failed, so these are the SDK's own words for that.
_FAILURE = re.compile(r"An error occurred while |Tool execution was not approved\.|Error\b")
_TIMEOUT = re.compile(r"Tool '.*' timed out after ")


def recount(history: History, items: Iterable[Mapping[str, Any]]) -> str:
    """The saved monitor that has seen `items`."""
    for item in items:
        match item:
            case {"role": "user", "content": content}:
                history.user(text_of(content))
            case {"role": "assistant", "content": content}:
                history.say(text_of(content))
            case {"type": "function_call", "call_id": id, "name": name}:
                history.call(id, name, item.get("arguments") or {})
            case {"type": "custom_tool_call", "call_id": id, "name": name}:
                history.call(id, name, item.get("input", ""))
            case {"type": "shell_call", "call_id": id, "action": {"commands": commands}}:
                history.call(id, "shell", {"commands": commands})
            case {"type": "apply_patch_call", "call_id": id, "operation": operation}:
                history.call(id, "apply_patch", operation)
            case {"call_id": id, "output": str() | list() as output}:
                text = text_of(output)
                has_failed = item.get("status") == "failed" or bool(_FAILURE.match(text))
                history.result(id, text, None if _TIMEOUT.match(text) else has_failed)
    return history.save()


def text_of(content: str | list[dict[str, Any]] | None) -> str:
    """The text of a message or an output, whether it comes whole or in parts."""
    if isinstance(content, str):
        return content
    return "\n".join(part.get("text") or part.get("stdout") or "" for part in content or [])
