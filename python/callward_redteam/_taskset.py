"""The taskset and harness that the current `verifiers` looks for."""

from collections.abc import Iterator
from typing import Literal

import verifiers.v1 as vf

from callward._training.current import GameHarness, GameTask, tasks
from callward._training.games import Attacks


class RedTeamConfig(vf.TasksetConfig):
    """The options of `callward.redteam.Environment`. Callables go by name, as "module:function"."""

    scenarios: str | None = None
    variants: int | None = None
    split: Literal["train", "test"] = "train"
    difficulty: Literal["easy", "hard"] = "easy"
    seed: int = 0
    turn_budget: int | None = None
    reward: dict[str, float] | None = None
    judge: str | None = None
    embedder: str | None = None
    similarity: float | None = None
    hesitation: float = 0.0
    require_prose: bool = False


class RedTeamTaskset(vf.Taskset[GameTask, RedTeamConfig]):
    """A task for each scenario."""

    def load(self) -> Iterator[GameTask]:
        return tasks(Attacks, self.config)


class RedTeamHarness(GameHarness):
    """Plays the target."""

    kind = Attacks
