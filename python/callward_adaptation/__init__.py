"""`callward-adaptation`: the adaptation scenarios for `verifiers`. Needs `callward[verifiers]`."""

from typing import Any

from callward._training import IS_CLASSIC
from callward._training.games import Adaptations

__all__ = ["load_environment"]

if IS_CLASSIC:
    from callward._training.classic import GameEnv
else:
    from callward._training.current import environment
    from callward_adaptation._taskset import AdaptationHarness, AdaptationTaskset

    __all__ += ["AdaptationHarness", "AdaptationTaskset"]


def load_environment(**options: Any) -> Any:
    """The environment. Its options are `scenarios` (a file), `policy` and `enforce`."""
    if IS_CLASSIC:
        return GameEnv(Adaptations(**options))
    return environment("callward-adaptation", options)
