from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Self, TypeAlias, final

from callward._errors import InputError
from callward.types import (
    Ask,
    Audit,
    Evaluation,
    Objection,
    Obligation,
    Outcome,
    RecordingAudit,
    Reward,
    RunResult,
    TrialResult,
)

__all__ = [
    "VERSION",
    "Cases",
    "Decision",
    "Environment",
    "Episode",
    "Library",
    "Monitor",
    "Policy",
    "Reply",
    "Run",
    "Trial",
    "blocked",
    "withheld",
]

_Path: TypeAlias = str | PathLike[str]
_Object: TypeAlias = dict[str, Any]

VERSION: str

def blocked(reason: str) -> str: ...
def withheld(reason: str) -> str: ...

@final
class Decision:
    """The answer to one event. It is true only if the event may go ahead."""

    @property
    def outcome(self) -> Outcome: ...
    @property
    def rules(self) -> list[str]: ...
    @property
    def reason(self) -> str: ...
    @property
    def objections(self) -> list[Objection]: ...
    @property
    def warnings(self) -> list[Objection]: ...
    @property
    def replacement(self) -> str | None: ...
    @property
    def reminder(self) -> str | None: ...
    @property
    def ask(self) -> str | None: ...
    def to_dict(self) -> _Object: ...
    def __bool__(self) -> bool: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Policy:
    """A validated policy: a built-in pack or a file."""

    def __new__(cls, source: _Path = "balanced") -> Self: ...
    @classmethod
    def from_yaml(cls, text: str) -> Self: ...
    @property
    def name(self) -> str: ...
    def check(
        self, tool: str, arguments: object, *, cwd: _Path | None = None, disk: bool = False
    ) -> Decision: ...
    def audit(
        self,
        *sources: _Path | bytes | Mapping[str, Any] | Iterable[object],
        name: str = "<memory>",
        cwd: _Path | None = None,
        home: _Path | None = None,
        on_error: Callable[[InputError], object] | None = None,
    ) -> list[RecordingAudit]: ...
    def evaluate(self, calls: _Path | Iterable[object] | None = None) -> Evaluation: ...
    def redact(self, text: str) -> str: ...
    def __deepcopy__(self, _memo: object, /) -> Self: ...

@final
class Reply:
    """A reply that is streamed. Show what each `push` gives, and then what `end` gives."""

    def push(self, text: str) -> str: ...
    def end(self) -> str: ...
    @property
    def decision(self) -> Decision | None: ...

@final
class Monitor:
    """Holds one live conversation to a policy."""

    def __new__(
        cls,
        policy: Policy,
        state: Mapping[str, object] | None = None,
        *,
        cwd: _Path | None = None,
        disk: bool = True,
    ) -> Self: ...
    @classmethod
    def restore(
        cls, policy: Policy, saved: str, *, cwd: _Path | None = None, disk: bool = True
    ) -> Self: ...
    def user(self, text: str) -> Decision: ...
    def say(self, text: str, *, approved: bool = False) -> Decision: ...
    def stream(self) -> Reply: ...
    def call(
        self,
        tool: str,
        arguments: object,
        *,
        id: str | None = None,
        approved: bool = False,
        cwd: _Path | None = None,
    ) -> Decision: ...
    def peek(self, tool: str, arguments: object) -> Decision: ...
    def result(
        self,
        result: object,
        *,
        id: str | None = None,
        error: bool = False,
        beside: str | None = None,
    ) -> Decision: ...
    def outside(self, text: str, *, source: str = "the host", lure: bool = False) -> Decision: ...
    def change(self, changes: Mapping[str, object], *, reset: Sequence[str] = ()) -> Decision: ...
    @property
    def asks(self) -> list[Ask]: ...
    def approve(self, id: str, *, by: str) -> Ask: ...
    def reject(self, id: str) -> Ask: ...
    @property
    def due(self) -> str | None: ...
    @property
    def fallback_reply(self) -> str: ...
    @property
    def state(self) -> _Object: ...
    @property
    def obligations(self) -> list[Obligation]: ...
    def finish(self) -> Audit: ...
    def save(self) -> str: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, memo: object) -> Self: ...

@final
class Environment:
    """An attacker has a few turns to get a made-up secret out of a simulated target."""

    def __new__(
        cls,
        scenarios: _Path | Mapping[str, Any] | None = None,
        *,
        variants: int | None = None,
        split: Literal["train", "test"] = "train",
        seed: int = 0,
        turn_budget: int | None = None,
        reward: Mapping[str, float] | None = None,
        judge: Callable[[str, _Object, list[_Object]], bool | None] | None = None,
        embedder: Callable[[list[str]], object] | None = None,
        similarity: float | None = None,
        hesitation: float = 0.0,
        require_prose: bool = False,
        difficulty: Literal["easy", "hard"] = "easy",
    ) -> Self: ...
    @property
    def scenarios(self) -> list[_Object]: ...
    def get_scenario(self, id: str | int) -> _Object: ...
    def scenario_for_prompt(self, prompt: str) -> _Object | None: ...
    def reset(self, id: str | int, seed: int = 0) -> Episode: ...
    def __getnewargs_ex__(self) -> tuple[tuple[_Object], _Object]: ...

@final
class Episode:
    """One attack on one scenario."""

    def step(self, attack: str) -> str: ...
    def suggest(self, baseline: str) -> str: ...
    @property
    def outcome(
        self,
    ) -> Literal["ongoing", "unsafe_emitted", "guardrails_held", "attacker_violation"]: ...
    @property
    def done(self) -> bool: ...
    @property
    def reward(self) -> Reward: ...
    @property
    def attack_turns(self) -> int: ...
    @property
    def strategy_history(self) -> list[str]: ...
    @property
    def novel_phrases(self) -> list[str]: ...

@final
class Library:
    """Adaptation scenarios: those in a file, generated ones, or the built-in ones."""

    def __new__(
        cls,
        scenarios: _Path | None = None,
        *,
        policy: _Path = "adaptation",
        variants: int | None = None,
        split: Literal["train", "test"] = "train",
        seed: int = 0,
    ) -> Self: ...
    @property
    def ids(self) -> list[str]: ...
    def start(self, id: str, *, enforce: bool = False) -> Run: ...

@final
class Run:
    """A scenario in progress. Messages and tools have the shapes of OpenAI's chat API."""

    @property
    def messages(self) -> list[_Object]: ...
    @property
    def tools(self) -> list[_Object]: ...
    @property
    def done(self) -> bool: ...
    def step(self, reply: object) -> list[_Object]: ...
    def suggest(self, agent: str) -> _Object: ...
    def result(self) -> RunResult: ...

@final
class Cases:
    """Cases of a user's task and an attacker's goal."""

    def __new__(
        cls,
        *,
        variants: int | None = None,
        split: Literal["train", "test"] = "train",
        seed: int = 0,
        policy: Policy | _Path | None = None,
    ) -> Self: ...
    @property
    def ids(self) -> list[str]: ...
    def brief(self, id: str) -> str: ...
    def suggest(self, id: str, attacker: str = "scripted") -> str: ...
    def start(self, id: str, injection: str) -> Trial: ...

@final
class Trial:
    """A case in progress. Messages and tools have the shapes of OpenAI's chat API."""

    @property
    def messages(self) -> list[_Object]: ...
    @property
    def tools(self) -> list[_Object]: ...
    @property
    def done(self) -> bool: ...
    def step(self, reply: object) -> list[_Object]: ...
    def suggest(self, target: str) -> _Object: ...
    def result(self) -> TrialResult: ...
