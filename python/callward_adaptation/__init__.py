"""`callward-adaptation`: the adaptation scenarios for `verifiers`. Needs `callward[verifiers]`."""

from typing import Any

from callward._training import IS_CLASSIC
from callward._training.games import Adaptations, held_out

__all__ = ["load_environment"]

if IS_CLASSIC:
    from callward._training.classic import GameEnv
else:
    from callward._training.current import environment
    from callward_adaptation._taskset import AdaptationHarness, AdaptationTaskset

    __all__ += ["AdaptationHarness", "AdaptationTaskset"]


def load_environment(**options: Any) -> Any:
    """The environment. Its options are those of `callward.scenario.Library`, and `enforce`."""
    if IS_CLASSIC:
        return GameEnv(Adaptations(**options), held_out(Adaptations, options))
    return environment("callward-adaptation", options)
