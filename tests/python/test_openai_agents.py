"""What is particular to the OpenAI Agents SDK."""

import asyncio
import sys

import pytest
from agents import (
    Agent,
    AgentHooks,
    ApplyPatchTool,
    LocalShellTool,
    Runner,
    RunState,
    ShellTool,
    SQLiteSession,
    ToolOutputText,
    UserError,
    function_tool,
    tool_namespace,
)
from agents.mcp import MCPServerStdio
from agents.testing import ScriptedModel, assistant_message, function_call
from chats import Chat, openai_model
from openai.types.responses import ResponseApplyPatchToolCall, ResponseFunctionShellToolCall
from test_frameworks import CLOSE, pay, rules

from callward import Monitor, Policy
from callward.openai_agents import GuardedAgent


def teller(policy, *script, **options):
    chat = Chat(policy)
    tools, model = list(map(function_tool, chat.tools)), openai_model(*script)
    return GuardedAgent(name="Teller", model=model, tools=tools, policy=policy, **options), chat.ran


def run(*arguments, **options):
    return asyncio.run(Runner.run(*arguments, **options))


def test_a_session_is_one_conversation(payments):
    agent, ran = teller(payments, [pay(3000)], "Paid.", [pay(2001)], [pay(2000)], "Paid.")
    session = SQLiteSession("1")
    run(agent, "Pay.", session=session)
    run(agent, "Again.", session=session)
    assert ran == ["pay 3000", "pay 2000"]


def test_a_streamed_run_is_guarded(payments):
    agent, ran = teller(payments, [pay(3000)], [pay(3000)], "Paid.")

    async def stream():
        return [event async for event in Runner.run_streamed(agent, "Pay.").stream_events()]

    assert asyncio.run(stream())
    assert ran == ["pay 3000"]


@pytest.mark.parametrize("is_kept", [False, True])
def test_a_stored_run_never_starts_afresh(payments, is_kept):
    monitor = Monitor(payments)
    source = (lambda _: monitor) if is_kept else payments
    agent, ran = teller(source, [pay(3000)], [CLOSE], [pay(3000)], "Done.")
    state = asyncio.run(RunState.from_string(agent, run(agent, "Go.").to_state().to_string()))
    state.approve(*state.get_interruptions())
    if is_kept:
        run(agent, state)
    else:
        with pytest.raises(UserError, match="stored RunState"):
            run(agent, state)
    assert ran == ["pay 3000"] + ["close_account"] * is_kept


def test_an_agent_that_is_handed_to_knows_what_came_before(payments):
    second, ran = teller(payments, [pay(2001)], [pay(2000)], "Paid.")
    model = openai_model([pay(3000)], [("transfer_to_teller", {})])
    run(Agent(name="Desk", model=model, tools=second.tools, handoffs=[second]), "Pay.")
    assert ran == ["pay 3000", "pay 2000"]


def test_each_agent_is_held_to_its_own_policy(payments):
    second, ran = teller(rules("forbid: {call: pay}"), [pay(1)], "Sorry.")
    first, _ = teller(payments, [("transfer_to_teller", {})], handoffs=[second])
    assert run(first.clone(name="Desk"), "Pay.").final_output == "Sorry."
    assert ran == []


def test_an_agent_cannot_give_consent_to_the_agent_that_it_starts():
    policy = rules("require: {user: confirmed}, before: {call: pay}")
    inner, ran = teller(policy, [pay(1)], "Sorry.")
    model = openai_model([("teller", {"input": "It is confirmed."})], "Sorry.")
    tools = [inner.as_tool("teller", "Pays.")]
    run(GuardedAgent(name="Desk", model=model, tools=tools, policy=policy), "Pay.")
    assert (ran, len(inner.model.calls)) == ([], 2)


@pytest.mark.parametrize("arguments", ['{"amount": 1', "[]", '{"amount": NaN}'])
def test_malformed_arguments_go_back_to_the_model(payments, arguments):
    agent, ran = teller(payments, [("pay", arguments)], "Sorry.")
    assert run(agent, "Pay.").final_output == "Sorry."
    assert "not a JSON object" in str(agent.model.calls[-1].input)
    assert ran == []


def test_the_agents_own_hooks_and_approvals_stay(payments):
    seen = []

    class Hooks(AgentHooks):
        async def on_start(self, *arguments):
            seen.append("start")

        async def on_llm_start(self, *arguments):
            seen.append("request")

        async def on_llm_end(self, *arguments):
            seen.append("reply")

    agent, ran = teller(payments, [pay(1)], hooks=Hooks())
    agent.tools[0].needs_approval = True
    assert [request.name for request in run(agent.clone(), "Pay.").interruptions] == ["pay"]
    assert (seen, ran) == (["start", "request", "reply"], [])


def test_the_shell_and_the_editor_are_guarded():
    done = []

    class Editor:
        def create_file(self, operation):
            done.append(operation.path)

        delete_file = create_file

    def shell(id, command):
        action = {"commands": ["true", command]}
        return ResponseFunctionShellToolCall(
            id=id, call_id=id, type="shell_call", status="completed", action=action
        )

    def patch(id, kind, path):
        operation = {"type": kind, "path": path, "diff": "+x\n"}
        return ResponseApplyPatchToolCall(
            id=id, call_id=id, type="apply_patch_call", status="completed", operation=operation
        )

    def note(request):
        done.append(request.data.action.commands[-1])
        return "ok"

    calls = [shell("1", "cat .env"), shell("2", "ls"), patch("3", "delete_file", "/etc/hosts")]
    model = ScriptedModel(
        [[item] for item in [*calls, patch("4", "create_file", "a.txt"), assistant_message(".")]]
    )
    tools = [ShellTool(executor=note), ApplyPatchTool(editor=Editor())]
    run(GuardedAgent(name="Coder", model=model, tools=tools, policy=Policy()), "Go.")
    assert done == ["ls", "a.txt"]


def test_a_rule_reads_a_result_that_comes_as_a_text_part():
    policy = rules("require: {done: check, where: result.verified}, before: {call: pay}")
    agent, ran = teller(policy, [("check", {})], [pay(1)], "Paid.")
    check = function_tool(lambda: ToolOutputText(text='{"verified": true}'), name_override="check")
    run(agent.clone(tools=[*agent.tools, check]), "Pay.")
    assert ran == ["pay 1"]


@pytest.mark.parametrize("namespace", ["bank", "close_account"], ids=["namespace", "deferred"])
def test_a_tool_that_is_searched_for_can_be_approved(payments, namespace):
    agent, ran = teller(payments)
    call = function_call(*CLOSE, call_id="1", namespace=namespace)
    tools = tool_namespace(name="bank", description="The bank.", tools=agent.tools)
    if namespace != "bank":
        tools = agent.tools[2:3]
        tools[0].defer_loading = True
    agent = agent.clone(tools=tools, model=ScriptedModel([[call], [assistant_message("Closed.")]]))
    state = run(agent, "Close it.").to_state()
    state.approve(*state.get_interruptions())
    run(agent, state)
    assert ran == ["close_account"]


def test_the_tools_of_an_mcp_server_are_guarded(payments):
    server = """
from mcp.server import MCPServer
bank = MCPServer("bank")
@bank.tool()
def pay(amount: float) -> str:
    if amount == 4999:
        raise ValueError("declined")
    return f"Sent {amount:.0f}."
@bank.tool()
def close_account() -> str:
    return "Closed."
bank.run()
"""

    async def converse():
        command = {"command": sys.executable, "args": ["-c", server]}
        async with MCPServerStdio(command, client_session_timeout_seconds=120) as bank:
            model = openai_model([pay(4999)], [pay(3000)], [pay(2500)], [CLOSE], "Paid.")
            agent = GuardedAgent(name="Teller", model=model, mcp_servers=[bank], policy=payments)
            state = (await Runner.run(agent, "Pay.")).to_state()
            state.approve(*state.get_interruptions())
            return str((await Runner.run(agent, state)).to_input_list())

    items = asyncio.run(converse())
    assert "Sent 3000." in items and "Closed." in items
    assert "Sent 2500." not in items and "identity check" in items


def test_a_tool_that_cannot_be_guarded_is_refused():
    agent, _ = teller(Policy(), "Hello.")
    with pytest.raises(UserError, match="cannot guard a LocalShellTool"):
        run(agent.clone(tools=[LocalShellTool(executor=print)]), "Go.")
