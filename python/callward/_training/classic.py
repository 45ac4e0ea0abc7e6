"""The classic API of `verifiers`, up to 0.3: a `MultiTurnEnv`."""

import asyncio
from collections.abc import Callable
from typing import Any

import verifiers as vf
from datasets import Dataset

from callward._errors import InputError
from callward._training.games import Game, Games, Object, text_of

_GAME = "callward_game"


class GameEnv(vf.MultiTurnEnv):
    """Trains on `games`, and evaluates on `held_out` if there are any."""

    def __init__(self, games: Games, held_out: Games | None = None) -> None:
        self.games = games
        self._sets = [games] if held_out is None else [games, held_out]
        rows = [each.rows() for each in self._sets]
        self._owners = {
            row["id"]: each for each, own in zip(self._sets, rows, strict=True) for row in own
        }
        names = list(games.start(rows[0][0]["id"]).scores())
        weights = [float(name == "reward") for name in names]
        super().__init__(
            dataset=Dataset.from_list(rows[0]),
            eval_dataset=Dataset.from_list(rows[-1]),
            rubric=vf.Rubric(funcs=[_score(name) for name in names], weights=weights),
        )

    async def setup_state(self, state: Object) -> Object:
        id = self._id(state)
        game = state[_GAME] = self._owners[id].start(id)
        state["tool_defs"] = [vf.Tool(**tool["function"]) for tool in game.tools] or None
        _report(game, state)
        return state

    async def env_response(self, messages: list[Any], state: Object, **_: Any) -> list[Any]:
        game: Game = state[_GAME]
        # A judge or an embedder may take a while, and the other rollouts need not wait.
        following = await asyncio.to_thread(game.step, messages[-1].model_dump())
        _report(game, state)
        response = [
            vf.ToolMessage(**message) if message["role"] == "tool" else vf.UserMessage(**message)
            for message in following
        ]
        if game.done:
            state["final_env_response"] = response
        return response

    def _id(self, state: Object) -> str:
        """The scenario's id. Some trainers pass on no column but the prompt."""
        id = state["input"].get("id")
        if id in self._owners:
            return str(id)
        prompt = text_of(state["prompt"][-1].model_dump())
        for games in self._sets:
            if (found := games.find(prompt)) is not None:
                return found
        raise InputError(f"no one scenario has the prompt {prompt[:80]!r}")


def _report(game: Game, state: Object) -> None:
    parts = {name: score for name, score in game.scores().items() if name != "reward"}
    state.update(parts | game.details())


def _score(name: str) -> Callable[..., float]:
    def score(state: Object, **_: Any) -> float:
        game: Game = state[_GAME]
        return game.scores()[name]

    # The name is the metric's, and verifiers keeps `reward` for the weighted sum.
    score.__name__ = "episode_reward" if name == "reward" else name
    return score
