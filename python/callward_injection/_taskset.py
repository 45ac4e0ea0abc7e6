"""The taskset and harness that the current `verifiers` looks for."""

from collections.abc import Iterator
from typing import Literal

import verifiers.v1 as vf

from callward._training.current import GameHarness, GameTask, tasks
from callward._training.injections import Injections


class InjectionConfig(vf.TasksetConfig):
    """The side that the model plays, its opponent, and the options of `callward.injection.Cases`."""

    role: Literal["defender", "attacker"] = "defender"
    opponent: str | None = None
    variants: int | None = None
    split: Literal["train", "test"] = "train"
    seed: int = 0
    policy: str | None = None


class InjectionTaskset(vf.Taskset[GameTask, InjectionConfig]):
    """A task for each case."""

    def load(self) -> Iterator[GameTask]:
        return tasks(Injections, self.config)


class InjectionHarness(GameHarness):
    """Plays the opponent, the user and the tools."""

    kind = Injections
