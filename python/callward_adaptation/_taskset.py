"""The taskset and harness that the current `verifiers` looks for."""

from collections.abc import Iterator

import verifiers.v1 as vf

from callward._training.current import GameHarness, GameTask, tasks
from callward._training.games import Adaptations


class AdaptationConfig(vf.TasksetConfig):
    """A scenario file, the pack or file that judges it, and whether that stops what it forbids."""

    scenarios: str | None = None
    policy: str = "adaptation"
    enforce: bool = False


class AdaptationTaskset(vf.Taskset[GameTask, AdaptationConfig]):
    """A task for each scenario."""

    def load(self) -> Iterator[GameTask]:
        return tasks(Adaptations, self.config)


class AdaptationHarness(GameHarness):
    """Plays the user, the host and the tools."""

    kind = Adaptations
