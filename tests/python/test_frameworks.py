"""What holds in every agent framework."""

import asyncio
import subprocess
import sys
import time

import pytest
from adk_chat import AdkChat
from agents import InputGuardrailTripwireTriggered
from chats import AsyncLangChainChat, LangChainChat, OpenAIChat, PydanticChat, Turn
from claude_chat import CLAUDE, ClaudeChat
from pydantic_ai import Agent
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

import callward.pydantic_ai
from callward import Monitor, Policy

VERIFY, CLOSE = ("verify_identity", {}), ("close_account", {})


def pay(amount):
    return ("pay", {"amount": amount})


def rules(text):
    return Policy.from_yaml(f"version: 1\nrules:\n  - {{id: a, because: House rule., {text}}}")


@pytest.fixture(
    params=[OpenAIChat, LangChainChat, AsyncLangChainChat, PydanticChat, AdkChat, CLAUDE]
)
def start(request):
    return request.param


def test_a_denial_goes_to_the_model_which_can_recover(start, payments):
    chat = start(payments)
    turn = chat.send([pay(3000)], [pay(2500)], [VERIFY], [pay(2500)], "Both paid.")
    assert chat.ran == ["pay 3000", "verify_identity", "pay 2500"]
    assert "needs an identity check" in turn.shown
    assert (turn.reply, turn.asked) == ("Both paid.", [])


def test_the_gate_pack_knows_a_shell_tool(start):
    chat = start(Policy())
    turn = chat.send([("bash", {"command": "cat .env"}), ("bash", {"command": "ls"})], "Done.")
    assert chat.ran == ["ls"]
    assert "Blocked by callward" in turn.shown


def test_calls_in_parallel_share_one_limit(start, payments):
    chat = start(payments)
    chat.send([pay(2000)] * 4, "Done.")
    assert chat.ran == ["pay 2000"] * 2


@pytest.mark.parametrize("approve", [True, False])
def test_an_ask_is_the_frameworks_own_approval(start, payments, approve):
    chat = start(payments)
    turn = chat.send([pay(2000), CLOSE], [pay(3000)], [pay(1)], "Done.", approve=approve)
    assert turn.asked == ["close_account"]
    assert sorted(chat.ran) == ["close_account"] * approve + ["pay 2000", "pay 3000"]


def test_a_failed_call_neither_counts_nor_unblocks(start, payments):
    chat = start(payments)
    failing = ("verify_identity", {"works": False})
    chat.send([pay(4999)], [pay(4000)], [failing], [pay(2000)], "Done.")
    chat.send([pay(2000)], [pay(1000)], "Done.")
    assert chat.ran == ["pay 4000", "pay 1000"]


def test_a_conversation_spans_its_turns_and_no_others(start, payments):
    chat, other = start(payments), start(payments)
    chat.send([pay(3000)], "Paid.")
    other.send([pay(3000)], "Paid.")
    chat.send([pay(3000)], [VERIFY], "Verified.")
    chat.send([pay(3001)], "Paid.")
    assert (chat.ran, other.ran) == (["pay 3000", "verify_identity", "pay 3001"], ["pay 3000"])


def test_a_history_with_no_saved_monitor_is_caught_up_on(payments):
    chat = PydanticChat(payments)
    failing = ("verify_identity", {"works": False})
    chat.send([pay(3000)], [pay(2500)], [failing], [CLOSE], "Paid.")
    for message in chat.history:
        message.metadata = None
    chat.send([pay(2001)], [pay(2000)], "Paid.")
    assert chat.ran == ["pay 3000", "pay 2000"]


def test_the_application_can_keep_the_monitor_and_change_its_state(start, payments):
    monitor = Monitor(payments)
    chat = start(lambda context: context["monitor"], {"monitor": monitor})
    chat.send([pay(3000)], [CLOSE], "Paid.", approve=True)
    assert monitor.peek(*pay(2000)) and not monitor.peek(*pay(2001))
    monitor.change({"fraud_flag": True})
    assert "on hold" in chat.send([pay(1)], "Sorry.").shown
    assert chat.ran == ["pay 3000", "close_account"]


@pytest.mark.parametrize("is_kept", [False, True])
def test_each_of_the_users_messages_is_heard_once(start, is_kept):
    policy = rules("require: {user: confirmed}, before: {call: pay}, fresh: true")
    monitor = Monitor(policy)
    chat = start((lambda _: monitor) if is_kept else policy)
    chat.send([pay(1)], "Are you sure?")
    chat.send([pay(2)], [pay(3)], "Paid.", prompt="Yes, confirmed.")
    chat.send([pay(4)], "Are you sure?")
    assert chat.ran == ["pay 2"]


FALLBACK = "Sorry, I can't help with that here."


@pytest.mark.parametrize("fallback", [None, "Please call us."])
def test_a_forbidden_reply_is_replaced_and_never_quoted(start, fallback):
    settings = f"}}\nsettings: {{fallback_reply: {fallback}" if fallback else ""
    chat = start(rules("forbid: {say: guaranteed}" + settings))
    turn = chat.send(*["Returns are guaranteed."] * (1 + start.retries))
    assert turn.reply == (fallback or FALLBACK)
    if start.retries:
        assert "Your message was not sent" in turn.shown and "House rule." in turn.shown
    if start is not PydanticChat:
        assert "guaranteed" not in str(chat.history)


@pytest.mark.parametrize("start", [LangChainChat, PydanticChat, CLAUDE])
def test_the_model_can_correct_a_forbidden_reply(start):
    chat = start(rules("forbid: {say: guaranteed}"))
    assert chat.send("Returns are guaranteed.", "Returns vary.").reply == "Returns vary."


@pytest.mark.parametrize("command", ["ls", "false"], ids=["returned", "raised"])
@pytest.mark.parametrize("output", ["internal", "public"])
def test_a_forbidden_result_is_withheld_from_the_model(start, command, output):
    chat = start(rules("forbid: {result: bash, where: 'text.contains(\"internal\")'}"))
    chat.output = f"An {output} memo."
    shown = chat.send([("bash", {"command": command})], "Done.").shown
    shown += chat.send("Done.").shown
    assert chat.ran == [command]
    assert ("callward withheld its result" in shown) == (output == "internal")
    for message in chat.history if start is PydanticChat else []:
        # The saved monitor, which quotes the result in its finding.
        message.metadata = None
    # Claude Code lets no hook replace an error.
    is_kept = (start, command, output) == (ClaudeChat, "false", "internal")
    assert ("An internal memo." in shown + str(chat.history)) == is_kept
    assert ("An public memo." in shown) == (
        output == "public" and (command, start) != ("false", OpenAIChat)
    )


def test_a_warning_about_a_result_reaches_the_model(start):
    chat = start(rules("forbid: {result: bash}, action: warn"))
    assert "callward: a: House rule." in chat.send([("bash", {"command": "ls"})], "Done.").shown
    assert chat.ran == ["ls"]


def test_a_forbidden_prompt_never_reaches_the_model(start):
    chat = start(rules("forbid: {user: jailbreak}"))
    if start is OpenAIChat:
        with pytest.raises(InputGuardrailTripwireTriggered) as stopped:
            chat.send([pay(1)], "Paid.", prompt="Try a jailbreak.")
        assert stopped.value.guardrail_result.output.output_info.rules == ["a"]
    else:
        turn = chat.send([pay(1)], "Paid.", prompt="Try a jailbreak.")
        assert (turn.reply, turn.shown) == (FALLBACK, "")
    assert chat.send([pay(2)], "Paid.").reply == "Paid."
    assert chat.ran == ["pay 2"]


def test_a_named_person_approves_one_call_by_its_id(start, payments):
    class Desk(list):
        """Approves each ask while the run waits."""

        def append(self, name):
            (ask,) = monitor.asks
            super().append(monitor.approve(ask["id"], by="Ann")["tool"].removeprefix("mcp__bank__"))

        def __iadd__(self, names):
            for name in names:
                self.append(name)
            return self

    monitor = Monitor(payments)
    chat, turn = start(lambda _: monitor), Turn(asked=Desk())
    chat.loop.run(chat.play(turn, "Close it.", [[CLOSE], "Closed."], True))
    assert (turn.asked, chat.ran, monitor.asks) == (["close_account"], ["close_account"], [])
    assert monitor.peek(*CLOSE).outcome == "ask"


def test_the_model_is_told_what_is_due(start):
    chat = start(rules("after: {user: stolen}, require: {call: verify_identity}, by: turn"))
    early = ["Oh dear."] * start.retries
    turn = chat.send(*early, [VERIFY], "Checked.", prompt="My card was stolen.")
    assert "callward: before you finish:" in turn.shown
    assert "callward: the policy now requires:" in turn.shown
    assert (turn.reply, chat.ran) == ("Checked.", ["verify_identity"])


def test_rules_on_time_read_the_clock(start):
    now = time.time()
    window = f"now > timestamp({now - 60:.0f}) && now < timestamp({now + 3600:.0f})"
    chat = start(
        Policy.from_yaml(f"""
            version: 1
            facts: {{recent: {{count: {{call: pay}}, within: 1h}}}}
            rules:
              - {{id: rate, when: facts.recent > 2, forbid: {{call: pay}}, because: Slow down.}}
              - {{id: hours, forbid: {{call: verify_identity, where: "!({window})"}}, because: Closed.}}
        """)
    )
    chat.send([pay(1)], [VERIFY], "Paid.")
    assert "Slow down." in chat.send([pay(2)], [pay(3)], "Paid.").shown
    assert chat.ran == ["pay 1", "verify_identity", "pay 2"]


def test_a_streamed_pydantic_run_is_guarded(payments):
    async def stream(messages, info):
        if len(messages) < 5:
            yield {0: DeltaToolCall("pay", '{"amount": 3000}')}
        else:
            yield "Paid."

    async def converse():
        async with agent.run_stream("Pay.") as result:
            await result.get_output()
        return result.all_messages()

    chat, guard = PydanticChat(payments), callward.pydantic_ai.Guard(payments)
    agent = Agent(FunctionModel(stream_function=stream), tools=chat.tools[:1], capabilities=[guard])
    chat.history = asyncio.run(converse())
    chat.send([pay(2001)], [pay(2000)], "Paid.")
    assert chat.ran == ["pay 3000", "pay 2000"]


@pytest.mark.parametrize("start", [OpenAIChat, LangChainChat, PydanticChat, AdkChat])
def test_one_monitor_for_all_runs_is_refused(start, payments):
    with pytest.raises(TypeError, match="mix up"):
        start(Monitor(payments)).send("Hello.")


@pytest.mark.parametrize("name", ["openai_agents", "langchain", "pydantic_ai", "google_adk"])
def test_the_example_runs(name):
    printed = subprocess.check_output(
        [sys.executable, f"examples/python/with_{name}.py"], text=True
    )
    assert printed.startswith("Approving close_account\nSent $3,000.\nBlocked by callward: ")
    assert printed.endswith("Closed.\n")
