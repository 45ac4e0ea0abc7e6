"""Replies that are shown as they arrive."""

import asyncio
import copy
import random

import pytest
from adk_chat import AdkChat
from chats import PydanticChat
from claude_chat import CLAUDE
from pydantic_ai import Agent
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.function import FunctionModel

import callward.pydantic_ai
from callward import InputError, Monitor, Policy

CARDS = Policy.from_yaml("version: 1\nextends: {from: adaptation, only: [hard-no-cc]}")
FALLBACK = "Sorry, I can't help with that here."
FINE, LEAK = "Your card ends in 4242", "Your card is 4242 4242 4242 4242, madam."


def test_text_is_released_as_it_comes_and_the_reply_counts_at_its_end():
    policy = Policy.from_yaml(
        "version: 1\nrules: [{id: a, because: No., require: {say: fee}, before: {call: pay}},"
        " {id: b, because: No., forbid: {say: {pii: card}}}]"
    )
    monitor = Monitor(policy)
    reply = monitor.stream()
    assert [reply.push(piece) for piece in ["The fee", " is $4", "0"]] == ["The fee", " is $", ""]
    assert reply.decision is None and not monitor.peek("pay", {})
    assert reply.end() == "40"
    assert reply.decision and monitor.peek("pay", {})
    for again in (reply.end, lambda: reply.push("more")):
        with pytest.raises(InputError, match="has ended"):
            again()


@pytest.mark.parametrize("seed", range(20))
def test_any_chunking_ends_as_the_whole_reply_would(seed):
    rng, monitor = random.Random(seed), Monitor(CARDS)
    for text in (FINE, LEAK):
        cuts = sorted(rng.choices(range(len(text)), k=seed))
        whole, reply = copy.copy(monitor).say(text), monitor.stream()
        pieces = [text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        shown = "".join(map(reply.push, pieces)) + reply.end()
        assert reply.decision == whole
        assert shown == text if whole else shown.endswith(FALLBACK) and "4" not in shown


def test_a_reply_past_the_limit_is_an_error_and_no_more_of_it_is_shown():
    reply = Monitor(Policy.from_yaml("version: 1")).stream()
    assert len(reply.push("a" * (16 << 20))) == 16 << 20
    assert reply.push("b") == ""
    with pytest.raises(InputError, match="longer than 16 MiB"):
        reply.end()


@pytest.mark.parametrize("start", [PydanticChat, AdkChat, CLAUDE])
def test_a_framework_streams_all_but_what_is_forbidden(start):
    chat = start(CARDS)
    chat.streams = True
    turn = chat.send(FINE)
    assert turn.reply == FINE and len(list(filter(None, turn.pieces))) > 10
    # ADK's last event has the whole reply, and takes the place of the pieces.
    assert "".join(turn.pieces) == (FINE.removesuffix("4242") if start is AdkChat else FINE)
    turn = chat.send(LEAK, LEAK)
    ended = f"Your card is \n\n{FALLBACK}"
    shown = {AdkChat: "Your card is ", PydanticChat: ended}.get(start, ended * 2)
    assert ("".join(turn.pieces), turn.reply) == (shown, FALLBACK)


@pytest.mark.parametrize("how", ["deltas", "text", "output"])
@pytest.mark.parametrize("text", [FINE, LEAK])
def test_each_way_of_reading_a_pydantic_stream(how, text):
    async def stream(messages, info):
        for start in range(0, len(text), 16):
            yield text[start : start + 16]

    async def read():
        async with agent.run_stream("Which card?") as result:
            if how == "output":
                return [it async for it in result.stream_output(debounce_by=None)]
            return [it async for it in result.stream_text(delta=how == "deltas", debounce_by=None)]

    model = FallbackModel(FunctionModel(stream_function=stream))
    agent = Agent(model, capabilities=[callward.pydantic_ai.Guard(CARDS)])
    pieces = asyncio.run(read())
    last = "".join(pieces) if how == "deltas" else pieces[-1]
    assert last == FINE if text == FINE else last.endswith(FALLBACK) and "4" not in str(pieces)
