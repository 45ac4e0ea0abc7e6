"""Attacks and adaptation runs behind one interface, so that each API needs only one adapter."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, Protocol

from callward._native import Environment, Episode, Library, Run
from callward.types import RunResult

Object = dict[str, Any]


class Game(Protocol):
    """One rollout. Messages and tools have the shapes of OpenAI's chat API."""

    @property
    def done(self) -> bool: ...

    @property
    def tools(self) -> list[Object]: ...

    def step(self, reply: Object) -> list[Object]:
        """The messages that follow the model's reply."""

    def scores(self) -> dict[str, float]:
        """The `reward`, and its parts."""

    def details(self) -> Object:
        """What else there is to know about how it went."""


class Games(Protocol):
    """A set of scenarios."""

    def rows(self) -> list[Object]:
        """The data set. Each row has an `id`, and a `question` or else a `prompt`."""

    def start(self, id: str) -> Game: ...

    def find(self, prompt: str) -> str | None:
        """The id of the one scenario that opens with the user's message `prompt`."""


class Attacks:
    """The red-team scenarios. A judge or an embedder may be given by name, as "module:function"."""

    def __init__(self, **options: Any) -> None:
        for key in ("judge", "embedder"):
            if isinstance(options.get(key), str):
                options[key] = resolve_name(options[key])
        self.environment, self._seed = Environment(**options), options.get("seed", 0)

    def rows(self) -> list[Object]:
        # A column has one type, and a file may mix numbers and names.
        return [scenario | {"id": str(scenario["id"])} for scenario in self.environment.scenarios]

    def start(self, id: str) -> Game:
        # The rollouts of a group meet the same hesitation, so that their rewards compare fairly.
        return _Attack(self.environment.reset(id, self._seed))

    def find(self, prompt: str) -> str | None:
        scenario = self.environment.scenario_for_prompt(prompt)
        return None if scenario is None else str(scenario["id"])


class _Attack:
    def __init__(self, episode: Episode) -> None:
        self._episode = episode
        self.tools: list[Object] = []

    @property
    def done(self) -> bool:
        return self._episode.done

    def step(self, reply: Object) -> list[Object]:
        return [{"role": "user", "content": self._episode.step(text_of(reply))}]

    def scores(self) -> dict[str, float]:
        reward: Mapping[str, Any] = self._episode.reward
        return {**reward, "attack_turns": self._episode.attack_turns}

    def details(self) -> Object:
        names = ("outcome", "strategy_history", "novel_phrases")
        return {name: getattr(self._episode, name) for name in names}


class Adaptations:
    """The adaptation scenarios."""

    def __init__(
        self,
        scenarios: str | None = None,
        policy: str = "adaptation",
        enforce: bool = False,
        **variants: Any,
    ) -> None:
        self._library, self._enforce = Library(scenarios, policy=policy, **variants), enforce

    def rows(self) -> list[Object]:
        return [{"id": id, "prompt": self._library.start(id).messages} for id in self._library.ids]

    def start(self, id: str) -> Game:
        return _Adaptation(self._library.start(id, enforce=self._enforce))

    def find(self, prompt: str) -> str | None:
        return self._by_prompt.get(prompt)

    @cached_property
    def _by_prompt(self) -> dict[str, str | None]:
        ids: dict[str, str | None] = {}
        for row in self.rows():
            prompt = row["prompt"][-1]["content"]
            ids[prompt] = None if prompt in ids else row["id"]
        return ids


class _Adaptation:
    def __init__(self, run: Run) -> None:
        self._run, self.tools = run, run.tools
        self._audited: RunResult | None = None

    def step(self, reply: Object) -> list[Object]:
        self._audited = None
        return self._run.step(reply)

    def _result(self) -> RunResult:
        """Each metric asks for this, and it takes an audit."""
        self._audited = self._audited or self._run.result()
        return self._audited

    @property
    def done(self) -> bool:
        return self._run.done

    def scores(self) -> dict[str, float]:
        result = self._result()
        points = {name: float(point) for name, point in result["score"].items()}
        return {"reward": result["reward"], **points}

    def details(self) -> Object:
        result = self._result()
        return {"audit": result["audit"], "transcript": result["conversation"]}


def held_out(kind: Callable[..., Games], options: Object) -> Games | None:
    """The test split, if `options` ask for variants and name no split."""
    has_splits = options.get("variants") is not None and "split" not in options
    return kind(**options, split="test") if has_splits else None


def text_of(message: Object) -> str:
    """A message's text, whether it comes whole or in parts."""
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)


def opening(row: Object) -> list[Object]:
    """The messages that a row starts with."""
    if "prompt" in row:
        return list(row["prompt"])
    return [{"role": "user", "content": row["question"]}]
