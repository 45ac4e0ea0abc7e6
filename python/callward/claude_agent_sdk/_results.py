"""What a tool's response says, and how it is withheld."""

from typing import Any


def content_of(response: object) -> object:
    """What the model reads of `response`, in a form in which a rule can read its JSON."""
    match response:
        case {"stdout": str(output), "stderr": str(errors)}:
            return f"{output}\n{errors}" if errors else output
        case {"file": {"content": str(text)}} | [{"type": "text", "text": str(text)}]:
            return text
        case {"file": {"base64": _}}:
            return ""
    return response


def blanked(response: Any) -> Any:
    """`response` without its text. Claude Code ignores a replacement of another shape."""
    match response:
        case str() if response:
            return "[withheld]"
        case list():
            return list(map(blanked, response))
        case dict():
            tags = ("type", "mode")
            return {key: it if key in tags else blanked(it) for key, it in response.items()}
    return response
