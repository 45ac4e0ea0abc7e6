"""The taskset and harness that the current `verifiers` looks for."""

from collections.abc import Iterator
from typing import Literal

import verifiers.v1 as vf

from callward._training.current import GameHarness, GameTask, tasks
from callward._training.games import Adaptations


class AdaptationConfig(vf.TasksetConfig):
    """The options of `callward.scenario.Library`, and whether the policy stops what it forbids."""

    scenarios: str | None = None
    policy: str = "adaptation"
    enforce: bool = False
    variants: int | None = None
    split: Literal["train", "test"] = "train"
    seed: int = 0


class AdaptationTaskset(vf.Taskset[GameTask, AdaptationConfig]):
    """A task for each scenario."""

    def load(self) -> Iterator[GameTask]:
        return tasks(Adaptations, self.config)


class AdaptationHarness(GameHarness):
    """Plays the user, the host and the tools."""

    kind = Adaptations
