"""What is particular to the Claude Agent SDK."""

import pytest
from claude_chat import ClaudeChat
from test_frameworks import CLOSE, pay, rules

from callward import Policy

pytestmark = pytest.mark.claude


def builtin(tool, **arguments):
    return [(f"builtin:{tool}", arguments)]


def test_claude_codes_own_tools_are_guarded_where_they_run(project):
    (project / "keys").mkdir()
    (project / "keys/list.txt").write_text("canary-in-keys")
    (project / "list.txt").write_text("ordinary words")
    policy = Policy.from_yaml("version: 1\nextends: balanced\nsettings: {secrets: {paths: keys/*}}")
    chat = ClaudeChat(policy, tools=["Bash"], allowed_tools=["Bash"])
    commands = ["cat list.txt", "cd keys", "cat list.txt"]
    turn = chat.send(*(builtin("Bash", command=command) for command in commands), "Done.")
    assert "ordinary words" in turn.shown and "canary-in-keys" not in turn.shown


def test_a_built_in_tools_result_is_withheld(project):
    (project / "memo.txt").write_text("An internal memo.")
    policy = rules("forbid: {result: '*', where: 'text.contains(\"internal\")'}")
    chat = ClaudeChat(policy, tools=["Bash", "Read"], allowed_tools=["Bash", "Read"])
    read = builtin("Read", file_path=str(project / "memo.txt"))
    turn = chat.send(read, builtin("Bash", command="cat memo.txt"), "Done.")
    assert "callward withheld its result" in turn.shown and "An internal memo" not in turn.shown


def test_an_ask_that_nobody_can_answer_is_a_denial(payments):
    chat = ClaudeChat(payments, can_use_tool=None)
    assert "Blocked by callward" in chat.send([CLOSE], "Sorry.").shown
    assert chat.ran == []


def test_a_call_that_the_application_rejects_or_rewrites_counts_as_it_ran(payments):
    chat = ClaudeChat(payments, allowed_tools=[])
    chat.send([pay(4000)], "Not paid.", approve=False)
    chat.edit = {"amount": 3000}
    chat.send([pay(1)], [pay(2)], "Done.", approve=True)
    assert chat.ran == ["pay 3000"]
    assert chat.monitor.peek(*pay(2000)) and not chat.monitor.peek(*pay(2001))


def test_the_last_reply_counts_once():
    policy = Policy.from_yaml(
        "version: 1\nfacts: {said: {count: {say: '*'}}}\n"
        "rules: [{id: a, because: No., when: facts.said > 2, forbid: {say: '*'}}]"
    )
    chat = ClaudeChat(policy)
    replies = [chat.send(text, text).reply for text in ["One.", "Two.", "Three."]]
    assert replies == ["One.", "Two.", chat.monitor.fallback_reply]
