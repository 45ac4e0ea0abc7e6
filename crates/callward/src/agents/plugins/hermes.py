"""`callward install` wrote this file, and `callward uninstall` removes it."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

COMMAND = ["callward"]
TIMEOUT_SECONDS = 10


def judge(event: str, given: dict[str, Any], *extra: str) -> dict[str, Any]:
    """Puts one event to the hook. Hermes ignores an exception, so a failure is a denial here."""
    try:
        payload = {
            "hook_event_name": event,
            "session_id": given.get("session_id") or given.get("task_id"),
            "cwd": str(Path(os.environ.get("TERMINAL_CWD", ".")).expanduser().absolute()),
            "tool_name": given.get("tool_name"),
            "tool_input": given.get("args"),
            "extra": {key: given.get(key) for key in extra},
        }
        sent = json.dumps(payload, default=str).encode()
        hook = subprocess.run(COMMAND, input=sent, capture_output=True, timeout=TIMEOUT_SECONDS)
        if hook.returncode:
            raise RuntimeError(hook.stderr.decode(errors="replace"))
        return dict(json.loads(hook.stdout or "{}"))
    except Exception as cause:
        reason = f"callward failed, and the user can run `callward doctor`: {cause}"
        return {} if "--shadow" in COMMAND else {"decision": "block", "reason": reason}


def before_turn(**given: Any) -> str | None:
    answer = judge("pre_llm_call", given, "user_message")
    return answer.get("reason") or answer.get("context")


def before_call(**given: Any) -> dict[str, str] | None:
    answer = judge("pre_tool_call", given, "tool_call_id")
    return {"action": "block", "message": answer["reason"]} if "decision" in answer else None


def after_call(**given: Any) -> str | None:
    answer = judge("post_tool_call", given, "tool_call_id", "result")
    if "decision" in answer:
        return json.dumps({"error": answer["reason"]})
    return f"{given['result']}\n\n{answer['context']}" if answer.get("context") else None


def after_turn(**given: Any) -> None:
    judge("post_llm_call", given, "assistant_response")


def register(context: Any) -> None:
    context.register_hook("pre_llm_call", before_turn)
    context.register_hook("pre_tool_call", before_call)
    context.register_hook("transform_tool_result", after_call)
    context.register_hook("post_llm_call", after_turn)
