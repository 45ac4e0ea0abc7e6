"""`callward-injection`: the injection environment for `verifiers`. Needs `callward[verifiers]`."""

from typing import Any

from callward._training import IS_CLASSIC
from callward._training.injections import Injections

__all__ = ["load_environment"]

if IS_CLASSIC:
    from callward._training.classic import GameEnv
else:
    from callward._training.current import environment
    from callward_injection._taskset import InjectionHarness, InjectionTaskset

    __all__ += ["InjectionHarness", "InjectionTaskset"]


def load_environment(**options: Any) -> Any:
    """The environment. Its options are `role`, `opponent` and those of `callward.injection.Cases`."""
    if not IS_CLASSIC:
        return environment("callward-injection", options)
    held_out = None if "split" in options else Injections(**options, split="test")
    return GameEnv(Injections(**options), held_out)
