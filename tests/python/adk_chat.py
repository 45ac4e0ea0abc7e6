"""Google's ADK behind the interface of `chats`."""

from chats import Chat
from google.adk.agents import LlmAgent
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.apps import App
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.genai.types import Content, FunctionResponse, Part

from callward import Policy
from callward.google_adk import Guard


class AdkModel(BaseLlm):
    model: str = "scripted"
    script: list
    shown: str = ""

    async def generate_content_async(self, request, stream=False):
        parts = [part for content in request.contents for part in content.parts]
        said = [part.text or part.function_response for part in parts]
        self.shown += str([request.config.system_instruction, said])
        if isinstance(reply := self.script.pop(0), str):
            for piece in reply if stream else "":
                content = Content(role="model", parts=[Part(text=piece)])
                yield LlmResponse(content=content, partial=True)
            parts = [Part(text=reply)]
        else:
            parts = [Part.from_function_call(name=name, args=args) for name, args in reply]
        yield LlmResponse(content=Content(role="model", parts=parts))


class AdkChat(Chat):
    retries = False
    sessions = None

    async def play(self, turn, prompt, script, approve):
        self.sessions = self.sessions or InMemorySessionService()
        model, source = AdkModel(script=list(script)), self.policy
        agent = LlmAgent(
            name="teller",
            model=model,
            tools=self.tools,
            on_tool_error_callback=lambda error, **_: {"error": str(error)},
        )
        if callable(source) and not isinstance(source, Policy):
            source = lambda session: self.policy(self.context)  # noqa: E731
        app = App(name="bank", root_agent=agent, plugins=[Guard(source)])
        runner = Runner(app=app, session_service=self.sessions, auto_create_session=True)
        mode = StreamingMode.SSE if self.streams else StreamingMode.NONE
        place, parts = {"user_id": "ann", "session_id": "1"}, [Part(text=prompt)]
        while parts:
            message, parts = Content(role="user", parts=parts), []
            config = RunConfig(streaming_mode=mode)
            async for event in runner.run_async(new_message=message, run_config=config, **place):
                for call in event.get_function_calls():
                    if call.name == "adk_request_confirmation":
                        turn.asked.append(call.args["originalFunctionCall"]["name"])
                        answer = {
                            "id": call.id,
                            "name": call.name,
                            "response": {"confirmed": approve},
                        }
                        parts.append(Part(function_response=FunctionResponse(**answer)))
                text = event.content and event.content.parts[0].text
                if event.partial:
                    turn.pieces.append(text)
                elif text:
                    turn.reply = text
        session = await self.sessions.get_session(app_name="bank", **place)
        self.history, turn.shown = [event.content for event in session.events], model.shown
