"""Guards an OpenAI Agents SDK agent. The model is scripted, so this runs with no key."""

from pathlib import Path

from agents import Runner, function_tool, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call

from callward import Policy
from callward.openai_agents import GuardedAgent

set_tracing_disabled(True)


@function_tool
def pay(amount: float) -> str:
    """Sends money."""
    return f"Sent ${amount:,.0f}."


@function_tool
def close_account() -> str:
    """Closes the account."""
    return "Closed."


model = ScriptedModel(
    [
        [function_call("pay", {"amount": 3000}, call_id="1")],
        [function_call("pay", {"amount": 2500}, call_id="2")],
        [function_call("close_account", {}, call_id="3")],
        [assistant_message("Done, but for the second payment.")],
    ]
)

policy = Policy(Path(__file__).with_name("payments.yaml"))
agent: GuardedAgent[None] = GuardedAgent(
    name="Teller", model=model, tools=[pay, close_account], policy=policy
)

result = Runner.run_sync(agent, "Pay both bills and close my account.")
while result.interruptions:
    state = result.to_state()
    for request in result.interruptions:
        print(f"Approving {request.name}")
        state.approve(request)
    result = Runner.run_sync(agent, state)

for item in result.new_items:
    if item.type == "tool_call_output_item":
        print(item.output)
