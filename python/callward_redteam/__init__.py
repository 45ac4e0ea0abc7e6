"""`callward-redteam`: the red-team environment for `verifiers`. Needs `callward[verifiers]`."""

from typing import Any

from callward._training import IS_CLASSIC
from callward._training.games import Attacks, held_out

__all__ = ["load_dataset", "load_environment"]

if IS_CLASSIC:
    from callward._training.classic import GameEnv

    class RedTeamAttackEnv(GameEnv):
        """With `variants`, it trains on the train split and evaluates on the test split."""

        games: Attacks

        def __init__(self, **options: Any) -> None:
            super().__init__(Attacks(**options), held_out(Attacks, options))

        def get_scenario(self, id: str | int) -> dict[str, Any]:
            """The scenario with this id, from either split."""
            owner = self._owners.get(str(id))
            return (owner if isinstance(owner, Attacks) else self.games).environment.get_scenario(
                id
            )

    __all__ += ["RedTeamAttackEnv"]
else:
    from callward._training.current import environment
    from callward_redteam._taskset import RedTeamHarness, RedTeamTaskset

    __all__ += ["RedTeamHarness", "RedTeamTaskset"]


def load_environment(**options: Any) -> Any:
    """The environment, with the options of `callward.redteam.Environment`."""
    return RedTeamAttackEnv(**options) if IS_CLASSIC else environment("callward-redteam", options)


def load_dataset(**options: Any) -> Any:
    """The scenarios as a Hugging Face data set of twelve columns."""
    from datasets import Dataset

    return Dataset.from_list(Attacks(**options).rows())
