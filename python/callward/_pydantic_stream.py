"""Holding back the text of a Pydantic AI model's stream.

The model is wrapped, and not the run's events: `stream_text` and `stream_output` go around those.
"""

import copy
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any, cast

from pydantic_ai.messages import (
    ModelResponse,
    ModelResponseStreamEvent,
    PartDeltaEvent,
    PartEndEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
)
from pydantic_ai.models import Model, StreamedResponse
from pydantic_ai.models.wrapper import WrapperModel

from callward._native import Monitor


class ScreenedModel(WrapperModel):
    """A model whose stream shows only what `monitor` would allow. It records nothing."""

    def __init__(self, wrapped: Model, monitor: Monitor) -> None:
        super().__init__(wrapped)
        self._monitor = monitor
        self.unscreened: StreamedResponse | None = None

    @asynccontextmanager
    async def request_stream(self, *args: Any, **options: Any) -> AsyncIterator[StreamedResponse]:
        async with self.wrapped.request_stream(*args, **options) as self.unscreened:
            yield cast(StreamedResponse, _Stream(self.unscreened, _Screen(self._monitor)))


class _Screen:
    """Turns a response's events into those that may be shown."""

    def __init__(self, monitor: Monitor) -> None:
        self._trial = copy.copy(monitor)
        self._reply = self._trial.stream()
        self._is_stopped = False
        self._shown: defaultdict[int, list[str]] = defaultdict(list)

    def events(self, event: ModelResponseStreamEvent) -> Iterator[ModelResponseStreamEvent]:
        match event:
            case PartStartEvent(index=index, part=TextPart() as part):
                self._shown[index].clear()
                yield replace(event, part=replace(part, content=self._push(index, part.content)))
            case PartDeltaEvent(index=index, delta=TextPartDelta() as delta):
                released = self._push(index, delta.content_delta)
                yield replace(event, delta=replace(delta, content_delta=released))
            case PartEndEvent(index=index, part=TextPart() as part):
                if event.next_part_kind != "text" and (rest := self._end(index)):
                    yield PartDeltaEvent(index=index, delta=TextPartDelta(rest))
                yield replace(event, part=self.part(index, part))
            case _:
                yield event

    def part(self, index: int, part: TextPart) -> TextPart:
        return replace(part, content="".join(self._shown[index]))

    def _push(self, index: int, text: str) -> str:
        self._shown[index].append("" if self._is_stopped else self._reply.push(text))
        return self._shown[index][-1]

    def _end(self, index: int) -> str:
        if self._is_stopped:
            return ""
        self._shown[index].append(self._reply.end())
        self._is_stopped, self._reply = not self._reply.decision, self._trial.stream()
        return self._shown[index][-1]


class _Stream:
    """A `StreamedResponse` in all but its text."""

    _inner: StreamedResponse
    _screen: _Screen
    _events: AsyncIterator[ModelResponseStreamEvent]

    def __init__(self, inner: StreamedResponse, screen: _Screen) -> None:
        vars(self).update(_inner=inner, _screen=screen, _events=self._screened())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._inner, name, value)

    def __aiter__(self) -> AsyncIterator[ModelResponseStreamEvent]:
        return self._events

    def get(self) -> ModelResponse:
        response = self._inner.get()
        parts = [
            self._screen.part(index, part) if isinstance(part, TextPart) else part
            for index, part in enumerate(response.parts)
        ]
        return replace(response, parts=parts)

    async def _screened(self) -> AsyncIterator[ModelResponseStreamEvent]:
        async for event in self._inner:
            for screened in self._screen.events(event):
                yield screened
