"""Guards an agent of Google's ADK. The model is scripted, so this runs with no key."""

import asyncio
from collections.abc import AsyncGenerator
from pathlib import Path

from google.adk.agents import LlmAgent
from google.adk.apps import App
from google.adk.models import BaseLlm, LlmRequest, LlmResponse
from google.adk.runners import InMemoryRunner
from google.genai.types import Content, FunctionResponse, Part

from callward import Policy
from callward.google_adk import Guard


def pay(amount: float) -> str:
    """Sends money."""
    return f"Sent ${amount:,.0f}."


def close_account() -> str:
    """Closes the account."""
    return "Closed."


script = [
    Part.from_function_call(name="pay", args={"amount": 3000}),
    Part.from_function_call(name="pay", args={"amount": 2500}),
    Part.from_function_call(name="close_account", args={}),
    Part(text="Done, but for the second payment."),
]


class Scripted(BaseLlm):
    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        yield LlmResponse(content=Content(role="model", parts=[script.pop(0)]))


async def main() -> None:
    policy = Policy(Path(__file__).with_name("payments.yaml"))
    agent = LlmAgent(name="teller", model=Scripted(model="scripted"), tools=[pay, close_account])
    runner = InMemoryRunner(app=App(name="bank", root_agent=agent, plugins=[Guard(policy)]))
    session = await runner.session_service.create_session(app_name="bank", user_id="ann")

    parts, results = [Part(text="Pay both bills and close my account.")], {}
    while parts:
        message, parts = Content(role="user", parts=parts), []
        async for event in runner.run_async(
            user_id="ann", session_id=session.id, new_message=message
        ):
            results |= {it.id: it.response for it in event.get_function_responses()}
            for call in event.get_function_calls():
                if call.name == "adk_request_confirmation":
                    print(f"Approving {call.args['originalFunctionCall']['name']}")
                    yes = FunctionResponse(id=call.id, name=call.name, response={"confirmed": True})
                    parts.append(Part(function_response=yes))
    for result in results.values():
        print(*result.values())


asyncio.run(main())
