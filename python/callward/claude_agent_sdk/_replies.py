"""The agent's replies: judging each once, and keeping what is forbidden from the application."""

import copy
from collections import deque
from collections.abc import AsyncIterable, AsyncIterator, Iterator
from dataclasses import replace
from typing import Literal

from claude_agent_sdk import (
    AssistantMessage,
    Message,
    ResultMessage,
    StreamEvent,
    TextBlock,
    UserMessage,
)

from callward._gate import judge_reply
from callward._native import Decision, Monitor

_Reader = Literal["hook", "screen"]


class Replies:
    """A turn's last reply reaches both the hook and the screen, in either order. It counts once."""

    def __init__(self, monitor: Monitor) -> None:
        self.monitor = monitor
        self._seen_once: deque[tuple[_Reader, str, Decision | None]] = deque(maxlen=8)

    def begin_turn(self) -> None:
        self._seen_once.clear()

    def judge(self, text: str, reader: _Reader) -> Decision | None:
        """The decision on a reply that is stopped, or None if it may be shown."""
        for seen in reversed(self._seen_once):
            if seen[0] != reader and seen[1] == text.strip():
                self._seen_once.remove(seen)
                return seen[2]
        stopped = judge_reply(self.monitor, text)
        self._seen_once.append((reader, text.strip(), stopped))
        return stopped


async def screened(replies: Replies, messages: AsyncIterable[Message]) -> AsyncIterator[Message]:
    """`messages` without forbidden text."""
    monitor, last_text, last_shown = replies.monitor, "", ""
    # By the id of the call that started the speaker; the main agent has none.
    blocks: dict[str | None, _Block] = {}
    async for message in messages:
        match message:
            case StreamEvent(event={"delta": {"type": "text_delta", "text": str(text)}}):
                speaker = message.parent_tool_use_id
                if speaker not in blocks:
                    blocks[speaker] = _Block(monitor, message)
                for event in blocks[speaker].push(text):
                    yield event
            case AssistantMessage(content=content, parent_tool_use_id=speaker) if text := "".join(
                block.text for block in content if isinstance(block, TextBlock)
            ):
                # A subagent speaks to the agent, so what it says does not count as said.
                if speaker is None:
                    stopped = replies.judge(text, "screen")
                else:
                    stopped = judge_reply(copy.copy(monitor), text)
                fallback = None if stopped is None else monitor.fallback_reply
                for event in blocks.pop(speaker).end(text, fallback) if speaker in blocks else []:
                    yield event
                last_text, last_shown = text.strip(), fallback or text.strip()
                others = [block for block in content if not isinstance(block, TextBlock)]
                yield (
                    message
                    if fallback is None
                    else replace(message, content=[TextBlock(fallback), *others])
                )
            case ResultMessage(result=str(text)) if text.strip() == last_text:
                yield message if last_shown == last_text else replace(message, result=last_shown)
            # Claude Code puts its own words before the fallback for a blocked prompt.
            case ResultMessage(result=str(text)) if (
                text.endswith(monitor.fallback_reply)
                or judge_reply(copy.copy(monitor), text) is not None
            ):
                yield replace(message, result=monitor.fallback_reply)
            case StreamEvent(event={"type": "message_start"}, parent_tool_use_id=speaker):
                # A request that broke off is sent again.
                blocks.pop(speaker, None)
                yield message
            case UserMessage(content=[TextBlock(text=text)]) if _is_correction(text):
                pass
            case _:
                yield message


def _is_correction(text: str) -> bool:
    """Whether this sends a reply back to the model, and so may quote it."""
    return text.startswith("Stop hook feedback:") and "Blocked by callward" in text


class _Block:
    """A block of text that is being streamed."""

    def __init__(self, monitor: Monitor, first: StreamEvent) -> None:
        self._reply, self._first, self._shown = monitor.stream(), first, 0

    def push(self, text: str) -> Iterator[StreamEvent]:
        return self._show(self._reply.push(text))

    def end(self, whole: str, fallback: str | None) -> Iterator[StreamEvent]:
        if fallback is None:
            return self._show(whole[self._shown :])
        return self._show(f"\n\n{fallback}" if self._shown else fallback)

    def _show(self, text: str) -> Iterator[StreamEvent]:
        self._shown += len(text)
        if text:
            delta = {"type": "text_delta", "text": text}
            yield replace(self._first, event=self._first.event | {"delta": delta})
