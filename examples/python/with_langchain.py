"""Guards a LangChain agent. The model is scripted, so this runs with no key."""

from pathlib import Path
from typing import Any, Self

from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from callward import Policy
from callward.langchain import Guard


def pay(amount: float) -> str:
    """Sends money."""
    return f"Sent ${amount:,.0f}."


def close_account() -> str:
    """Closes the account."""
    return "Closed."


class Scripted(GenericFakeChatModel):
    def bind_tools(self, *args: Any, **kwargs: Any) -> Self:
        return self


script = [
    AIMessage("", tool_calls=[{"id": "1", "name": "pay", "args": {"amount": 3000}}]),
    AIMessage("", tool_calls=[{"id": "2", "name": "pay", "args": {"amount": 2500}}]),
    AIMessage("", tool_calls=[{"id": "3", "name": "close_account", "args": {}}]),
    AIMessage("Done, but for the second payment."),
]

policy = Policy(Path(__file__).with_name("payments.yaml"))
agent = create_agent(
    Scripted(messages=iter(script)),
    [pay, close_account],
    middleware=[Guard(policy)],
    checkpointer=InMemorySaver(),
)

thread: RunnableConfig = {"configurable": {"thread_id": "1"}}
prompt = {"role": "user", "content": "Pay both bills and close my account."}
result = agent.invoke({"messages": [prompt]}, thread)
while "__interrupt__" in result:
    decisions = []
    for request in result["__interrupt__"][0].value["action_requests"]:
        print(f"Approving {request['name']}")
        decisions.append({"type": "approve"})
    result = agent.invoke(Command(resume={"decisions": decisions}), thread)

for message in result["messages"]:
    if message.type == "tool":
        print(message.text)
