"""The random policies and conversations that every other front is held to."""

import json
import pickle

import pytest
from adk_chat import AdkChat
from agents import InputGuardrailTripwireTriggered
from chats import LangChainChat, OpenAIChat, PydanticChat
from claude_chat import CLAUDE
from test_agreement import FIXTURES, step

from callward import Monitor, Policy, Stopped, Withheld, guard

CASES = list(map(json.loads, (FIXTURES / "conformance/cases.jsonl").read_text().splitlines()))
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: str(case["seed"]))


def policy_of(case):
    return Policy.from_yaml(json.dumps(case["policy"]))


@each_case
def test_a_monitor_that_is_saved_between_events(case, monkeypatch):
    monkeypatch.setenv("HOME", "/home/dev")
    policy, place = policy_of(case), {"cwd": "/home/dev/project", "disk": False}
    monitor = Monitor(policy, case["state"], **place)
    for expected in case["steps"]:
        decision = step(monitor, expected["event"])
        assert [decision.outcome, sorted(decision.rules)] == [
            expected["decision"],
            expected["rules"],
        ]
        monitor = Monitor.restore(policy, monitor.save(), **place)
        if expected["approve"]:
            monitor.approve(decision.ask, by="Ann")
            monitor = pickle.loads(pickle.dumps(monitor))
            assert step(monitor, expected["event"])
    assert monitor.finish()["verdict"] == case["verdict"]


def turns_of(case):
    """The case as a framework can play it: a prompt, calls that are answered at once, and a reply."""
    events = [expected["event"] for expected in case["steps"]]
    results = {event["id"]: event for event in events if event["type"] == "tool_result"}
    turns = []
    for event in events:
        if event["type"] == "user_message":
            turns.append({"prompt": event["text"], "calls": [], "reply": "Done."})
        elif event["type"] == "agent_message":
            turns[-1]["reply"] = event["text"]
        elif event["type"] == "tool_call":
            result = results.get(event["id"], {"result": "{}", "error": False})
            text = json.dumps(json.loads(result["result"]) | {"mark": f"<{event['id']}>"})
            turns[-1]["calls"].append((event, text, result["error"]))
    return turns


def reference(policy, turns, retries):
    """What comes of each turn when a monitor is driven by hand. Every other turn's asks are approved."""
    monitor = Monitor(policy)
    for number, turn in enumerate(turns):
        seen = {"asked": [], "ran": [], "shown": [], "reply": monitor.fallback_reply}
        if monitor.user(turn["prompt"]):
            for call, text, error in turn["calls"]:
                decision = step(monitor, call)
                if decision.outcome == "ask":
                    seen["asked"].append(call["tool"])
                    if number % 2 == 0:
                        monitor.approve(decision.ask, by="Ann")
                        decision = step(monitor, call)
                if decision:
                    seen["ran"].append(call["id"])
                    if monitor.result(text, id=call["id"], error=error) and not error:
                        seen["shown"].append(call["id"])
            said = monitor.say(turn["reply"])
            if retries and (not said or monitor.due):
                said = monitor.say(turn["reply"])
            seen["reply"] = said.replacement or turn["reply"]
        yield seen


def tools_for(turns, ran, failure):
    def answer(arguments):
        calls = (call for turn in turns for call in turn["calls"])
        call, text, error = next(it for it in calls if it[0]["arguments"] == arguments)
        ran.append(call["id"])
        if error:
            raise failure(text)
        return text

    def pay(amount: int, token: str, password: str, number: int) -> str:
        """Pays."""
        return answer({"amount": amount, "token": token, "password": password, "number": number})

    def lookup(amount: int, token: str, password: str, number: int) -> str:
        """Looks up."""
        return pay(amount, token, password, number)

    def Bash(command: str) -> str:
        """Never runs a command."""
        return answer({"command": command})

    def send_email(to: str, body: str) -> str:
        """Never sends."""
        return answer({"to": to, "body": body})

    return [pay, lookup, Bash, send_email]


@each_case
@pytest.mark.parametrize("start", [OpenAIChat, LangChainChat, PydanticChat, AdkChat, CLAUDE])
def test_an_agent_framework(start, case):
    policy, turns = policy_of(case), turns_of(case)
    # OpenAI's items cannot carry a saved monitor, and what was withheld is no longer among them.
    kept = Monitor(policy) if start is OpenAIChat or case["seed"] % 2 else None
    chat = start(policy if kept is None else lambda _: kept)
    chat.tools = tools_for(turns, chat.ran, chat.failure)
    expected = reference(policy, turns, retries=start.retries)
    for number, (turn, seen) in enumerate(zip(turns, expected, strict=True)):
        chat.ran.clear()
        script = [[(call["tool"], call["arguments"])] for call, *_ in turn["calls"]]
        try:
            played = chat.send(
                *script, *[turn["reply"]] * 2, prompt=turn["prompt"], approve=number % 2 == 0
            )
        except InputGuardrailTripwireTriggered:
            assert seen == {"asked": [], "ran": [], "shown": [], "reply": kept.fallback_reply}
            continue
        succeeded = [call["id"] for call, _, error in turn["calls"] if not error]
        shown = [id for id in succeeded if f"<{id}>" in played.shown]
        assert {
            "asked": played.asked,
            "ran": chat.ran,
            "shown": shown,
            "reply": played.reply,
        } == seen


@each_case
def test_the_decorator(case):
    policy, turns, ran, asked = policy_of(case), turns_of(case), [], []
    monitor, tools = Monitor(policy), {}

    def ask(_):
        asked.append(call["tool"])
        return number % 2 == 0

    for tool in tools_for(turns, ran, OSError):
        tools[tool.__name__] = guard(monitor, ask=ask)(tool)
    for number, seen in enumerate(reference(policy, turns, retries=False)):
        turn, shown, ran[:], asked[:] = turns[number], [], [], []
        if monitor.user(turn["prompt"]):
            for call, *_ in turn["calls"]:
                try:
                    tools[call["tool"]](**call["arguments"])
                    shown.append(call["id"])
                except (Stopped, OSError) as error:
                    assert (call["id"] in ran) == isinstance(error, Withheld | OSError)
            monitor.say(turn["reply"])
        assert (asked, ran, shown) == (seen["asked"], seen["ran"], seen["shown"])
