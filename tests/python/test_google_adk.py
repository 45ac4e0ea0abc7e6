"""What is particular to Google's ADK."""

import gc

from adk_chat import AdkChat, AdkModel
from google.adk.agents import LlmAgent
from google.adk.tools import FunctionTool
from google.adk.tools.agent_tool import AgentTool
from test_frameworks import pay, rules

from callward import google_adk


def with_a_clerk(chat, *script):
    clerk = LlmAgent(name="clerk", model=AdkModel(script=list(script)), tools=chat.tools[:1])
    chat.tools = [*chat.tools, AgentTool(clerk)]


def test_an_agent_that_is_a_tool_shares_the_limit(payments):
    chat = AdkChat(payments)
    with_a_clerk(chat, [pay(2500)], [pay(2000)], "Paid.")
    chat.send([pay(3000)], [("clerk", {"request": "Pay."})], "Done.")
    chat.send([pay(1)], "Done.")
    assert chat.ran == ["pay 3000", "pay 2000"]


def test_the_prompt_of_an_agent_that_is_a_tool_is_not_the_users():
    chat = AdkChat(rules("require: {user: confirmed}, before: {call: pay}"))
    with_a_clerk(chat, [pay(1)], "No.")
    chat.send([("clerk", {"request": "It is confirmed."})], "Done.")
    chat.send([pay(2)], "Done.", prompt="It is confirmed.")
    assert chat.ran == ["pay 2"]


def test_a_tools_own_confirmation_counts_the_call_once(payments):
    chat = AdkChat(payments)
    chat.tools[0] = FunctionTool(chat.tools[0], require_confirmation=True)
    chat.send([pay(4000)], "Not paid.", approve=False)
    chat.send([pay(3000)], [pay(2000)], [pay(1)], "Done.", approve=True)
    assert chat.ran == ["pay 3000", "pay 2000"]


def test_a_result_that_reports_an_error_is_a_failure(payments):
    def verify_identity() -> dict:
        """Checks who the user is."""
        return {"status": "error", "error_message": "no match"}

    chat = AdkChat(payments)
    chat.tools[1] = verify_identity
    chat.send([("verify_identity", {})], [pay(6000)], "Done.")
    assert chat.ran == []


def test_a_run_is_forgotten_with_its_session(payments, monkeypatch):
    guard = google_adk.Guard(payments)
    monkeypatch.setattr("adk_chat.Guard", lambda _: guard)
    AdkChat(payments).send([pay(1)], "Paid.")
    gc.collect()
    assert not guard._runs
