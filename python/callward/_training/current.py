"""The current API of `verifiers`, from 0.4: a taskset, and a harness that plays its tasks."""

import asyncio
import functools
import json
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import verifiers.v1 as vf
from openai import AsyncOpenAI, omit

from callward._training.games import Games, Object, opening

_KEY = "callward"


class GameData(vf.TaskData):
    """A task. It carries the options too, as a harness in another process is told nothing else."""

    scenario: Object
    options: Object


class GameTask(vf.Task[GameData]):
    """Scores a rollout as the harness left it."""

    @vf.reward(weight=1.0)
    async def reward(self, trace: vf.Trace) -> float:
        return float(trace.info[_KEY]["scores"]["reward"])

    @vf.metric
    async def parts(self, trace: vf.Trace) -> dict[str, float]:
        scores: dict[str, float] = trace.info[_KEY]["scores"]
        return {name: score for name, score in scores.items() if name != "reward"}


class GameHarness(vf.Harness[vf.HarnessConfig]):
    """Plays a task in this process. It runs no code that the model writes."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False
    kind: ClassVar[Callable[..., Games]]

    async def launch(
        self,
        ctx: Any,
        trace: vf.Trace,
        runtime: Any,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: GameData,
    ) -> vf.ProgramResult:
        game = _games(type(self).kind, json.dumps(data.options)).start(data.id)
        tools: Any = game.tools or omit
        messages: list[Any] = opening(data.scenario)
        if data.system_prompt is not None:
            own = [messages.pop(0)["content"]] if messages[0]["role"] == "system" else []
            messages.insert(
                0, {"role": "system", "content": "\n\n".join([data.system_prompt, *own])}
            )
        try:
            async with AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client:
                while not game.done:
                    completion = await client.chat.completions.create(
                        model=ctx.model, messages=messages, tools=tools
                    )
                    reply = completion.choices[0].message.model_dump(exclude_none=True)
                    # A judge or an embedder may take a while, and the other rollouts need not wait.
                    messages += [reply, *await asyncio.to_thread(game.step, reply)]
        except Exception:
            # verifiers ends a rollout that is over a limit by refusing its next request.
            if trace.stop_condition is None:
                raise
        finally:
            trace.info[_KEY] = {"scores": game.scores(), **game.details()}
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


def tasks(kind: Callable[..., Games], config: vf.TasksetConfig) -> Iterator[GameTask]:
    """A task for each scenario. The options are the fields that `config` adds to its base."""
    own = type(config).model_fields.keys() - vf.TasksetConfig.model_fields.keys()
    options = config.model_dump(mode="json", include=own)
    for row in _games(kind, json.dumps(options)).rows():
        prompt = opening(row)[-1]["content"]
        data = GameData(id=row["id"], name=row["id"], prompt=prompt, scenario=row, options=options)
        yield GameTask(data, config.task)


def environment(id: str, options: Object) -> Any:
    """The environment `id`, set to run on this machine."""
    agent = {"runtime": {"type": "subprocess"}}
    return vf.load_environment(vf.SingleAgentEnvConfig(taskset={"id": id, **options}, agent=agent))


@functools.lru_cache(maxsize=8)
def _games(kind: Callable[..., Games], options: str) -> Games:
    return kind(**json.loads(options))
