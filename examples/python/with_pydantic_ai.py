"""Guards a Pydantic AI agent. The model is scripted, so this runs with no key."""

from pathlib import Path

from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel

from callward import Policy
from callward.pydantic_ai import Guard


def pay(amount: float) -> str:
    """Sends money."""
    return f"Sent ${amount:,.0f}."


def close_account() -> str:
    """Closes the account."""
    return "Closed."


script: list[ToolCallPart | TextPart] = [
    ToolCallPart("pay", {"amount": 3000}),
    ToolCallPart("pay", {"amount": 2500}),
    ToolCallPart("close_account", {}),
    TextPart("Done, but for the second payment."),
]

policy = Policy(Path(__file__).with_name("payments.yaml"))
agent = Agent(
    FunctionModel(lambda messages, info: ModelResponse([script.pop(0)])),
    tools=[pay, close_account],
    output_type=[str, DeferredToolRequests],
    capabilities=[Guard(policy)],
)

result = agent.run_sync("Pay both bills and close my account.")
while isinstance(result.output, DeferredToolRequests):
    answers = DeferredToolResults()
    for request in result.output.approvals:
        print(f"Approving {request.tool_name}")
        answers.approvals[request.tool_call_id] = True
    result = agent.run_sync(message_history=result.all_messages(), deferred_tool_results=answers)

for message in result.all_messages():
    for part in message.parts:
        if isinstance(part, ToolReturnPart):
            print(part.content)
