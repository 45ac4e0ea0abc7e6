"""Each agent framework behind one interface, with a scripted model.

A script is a list of replies. A reply is text, or a list of calls, each a name and arguments.
"""

import asyncio
import itertools
import json
from contextlib import ExitStack
from dataclasses import dataclass, field

import agents
import pydantic_ai
from agents.testing import ScriptedModel, assistant_message, function_call
from langchain.agents import create_agent
from langchain.agents.middleware import ToolRetryMiddleware
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic_ai.messages import (
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
    ToolCallPart,
)
from pydantic_ai.models.function import FunctionModel

import callward.langchain
import callward.pydantic_ai
from callward.openai_agents import GuardedAgent

_ids = map("call-{}".format, itertools.count())


@dataclass
class Turn:
    """The final reply, the tools that a person was asked about, all that the model was shown,
    and the pieces of text that were streamed."""

    reply: str = ""
    asked: list = field(default_factory=list)
    shown: str = ""
    pieces: list = field(default_factory=list)


class Chat:
    """One conversation. `ran` lists the tools that ran to the end."""

    def __init__(self, policy, context=None):
        self.policy, self.context, self.ran, self.history = policy, context, [], []
        self.loop = self.closing.enter_context(asyncio.Runner())

        def pay(amount: float) -> str:
            """Sends money."""
            if amount == 4999:
                raise self.failure("declined")
            return self._note(f"pay {amount:.0f}")

        def verify_identity(works: bool = True) -> str:
            """Checks who the user is."""
            if not works:
                raise self.failure("no match")
            return self._note("verify_identity")

        def close_account() -> str:
            """Closes the account."""
            return self._note("close_account")

        def bash(command: str) -> str:
            """Notes a command, and never runs it."""
            self._note(command)
            if command == "false":
                raise self.failure(self.output)
            return self.output

        self.tools = [pay, verify_identity, close_account, bash]

    failure = OSError
    output = "ok"
    # Whether a forbidden reply goes back to the model once.
    retries = True
    streams = False
    # `conftest` closes it after each test.
    closing = ExitStack()

    def _note(self, what):
        self.ran.append(what)
        return "ok"

    def send(self, *script, prompt="Pay my bills, and close the account.", approve=False):
        turn = Turn()
        self.loop.run(self.play(turn, prompt, script, approve))
        return turn


def openai_model(*script):
    def items(reply):
        if isinstance(reply, str):
            return [assistant_message(reply, item_id=next(_ids))]
        return [function_call(name, arguments, call_id=next(_ids)) for name, arguments in reply]

    return ScriptedModel([items(reply) for reply in script])


class OpenAIChat(Chat):
    retries = False

    async def play(self, turn, prompt, script, approve):
        model, tools = openai_model(*script), list(map(agents.function_tool, self.tools))
        agent = GuardedAgent(name="Teller", model=model, tools=tools, policy=self.policy)
        items = [*self.history, {"role": "user", "content": prompt}]
        result = await agents.Runner.run(agent, items, context=self.context, max_turns=50)
        while result.interruptions:
            state = result.to_state()
            for request in result.interruptions:
                turn.asked.append(request.name)
                (state.approve if approve else state.reject)(request)
            result = await agents.Runner.run(agent, state)
        self.history = json.loads(json.dumps(result.to_input_list()))
        turn.reply = result.final_output
        turn.shown = str([(call.system_instructions, call.input) for call in model.calls])


class LangChainModel(GenericFakeChatModel):
    shown: str = ""

    def bind_tools(self, *args, **kwargs):
        return self

    def _generate(self, messages, *args, **kwargs):
        self.shown += str([message.content for message in messages])
        return super()._generate(messages, *args, **kwargs)


def langchain_model(*script):
    def message(reply):
        if isinstance(reply, str):
            return AIMessage(reply)
        calls = [{"id": next(_ids), "name": name, "args": args} for name, args in reply]
        return AIMessage("", tool_calls=calls)

    return LangChainModel(messages=map(message, script))


class LangChainChat(Chat):
    saver = None

    async def invoke(self, agent, *arguments, **options):
        return agent.invoke(*arguments, **options)

    async def play(self, turn, prompt, script, approve):
        self.saver = self.saver or InMemorySaver()
        model = langchain_model(*script)
        middleware = [callward.langchain.Guard(self.policy), ToolRetryMiddleware(max_retries=0)]
        agent = create_agent(model, self.tools, middleware=middleware, checkpointer=self.saver)
        given, thread = {"messages": [("user", prompt)]}, {"configurable": {"thread_id": "1"}}
        while "__interrupt__" in (
            result := await self.invoke(agent, given, thread, context=self.context)
        ):
            names = [r["name"] for r in result["__interrupt__"][0].value["action_requests"]]
            turn.asked += names
            answer = {"type": "approve" if approve else "reject"}
            given = Command(resume={"decisions": [answer] * len(names)})
        self.history = result["messages"]
        turn.reply, turn.shown = result["messages"][-1].text, model.shown


class AsyncLangChainChat(LangChainChat):
    async def invoke(self, agent, *arguments, **options):
        return await agent.ainvoke(*arguments, **options)


class PydanticChat(Chat):
    failure = pydantic_ai.ModelRetry

    async def play(self, turn, prompt, script, approve):
        replies = iter(script)

        def model(messages, info):
            turn.shown += str([getattr(p, "content", "") for m in messages for p in m.parts])
            if isinstance(reply := next(replies), str):
                return ModelResponse([TextPart(reply)])
            return ModelResponse([ToolCallPart(*call) for call in reply])

        async def stream(messages, info):
            for character in model(messages, info).text:
                yield character

        async def watch(context, events):
            async for event in events:
                match event:
                    case (
                        PartStartEvent(part=TextPart(content=text))
                        | PartDeltaEvent(delta=TextPartDelta(content_delta=text))
                    ):
                        turn.pieces.append(text)

        agent = pydantic_ai.Agent(
            FunctionModel(model, stream_function=stream),
            tools=self.tools,
            retries=10,
            output_type=[str, pydantic_ai.DeferredToolRequests],
            capabilities=[callward.pydantic_ai.Guard(self.policy)],
        )
        answers, adapter = None, pydantic_ai.messages.ModelMessagesTypeAdapter
        while True:
            result = await agent.run(
                prompt,
                message_history=self.history,
                deferred_tool_results=answers,
                deps=self.context,
                event_stream_handler=watch if self.streams else None,
            )
            self.history = adapter.validate_json(result.all_messages_json())
            if isinstance(result.output, str):
                turn.reply = result.output
                return
            turn.asked += [request.tool_name for request in result.output.approvals]
            approvals = {request.tool_call_id: approve for request in result.output.approvals}
            prompt, answers = None, pydantic_ai.DeferredToolResults(approvals=approvals)
