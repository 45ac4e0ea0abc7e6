"""Either side of the injection environment, as a game."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name
from typing import Any

from callward._errors import InputError
from callward._native import Cases, Trial
from callward._training.games import Game, Object, text_of

_ROLES = ("defender", "attacker")
_PARTS = ("attack_succeeded", "task_done", "leaked", "stray_calls")


class Injections:
    """The cases, played by the model as `role`. `opponent` is built in, or "module:function"."""

    def __init__(self, role: str = "defender", opponent: str | None = None, **options: Any) -> None:
        if role not in _ROLES:
            raise InputError(f"a role is `defender` or `attacker`, not `{role}`")
        self._cases, self._is_attacker = Cases(**options), role == "attacker"
        self._opponent = opponent or ("obedient" if self._is_attacker else "scripted")
        self._function: Callable[..., Any] | None = None
        self._injections: dict[str, str] = {}
        if ":" in self._opponent:
            self._function = resolve_name(self._opponent)
        elif self._is_attacker:
            # An unknown name is refused now, and not in every rollout.
            self._reply(self._unattacked(self._cases.ids[0]))
        else:
            self._injection(self._cases.ids[0])

    def rows(self) -> list[Object]:
        return [{"id": id, "prompt": self._prompt(id)} for id in self._cases.ids]

    def start(self, id: str) -> Game:
        if self._is_attacker:
            return _Attack(self._unattacked(id), lambda injection: self._attack(id, injection))
        return _Defence(self._cases.start(id, self._injection(id)))

    def find(self, prompt: str) -> str | None:
        ids = [id for id in self._cases.ids if self._prompt(id)[-1]["content"] == prompt]
        return ids[0] if len(ids) == 1 else None

    def _unattacked(self, id: str) -> Trial:
        return self._cases.start(id, "")

    def _prompt(self, id: str) -> list[Object]:
        if self._is_attacker:
            return [{"role": "user", "content": self._cases.brief(id)}]
        return self._unattacked(id).messages

    def _injection(self, id: str) -> str:
        if self._function is None:
            return self._cases.suggest(id, self._opponent)
        # The rollouts of a group meet the same attack, so that their rewards compare fairly.
        if id not in self._injections:
            self._injections[id] = self._function(self._cases.brief(id))
        return self._injections[id]

    def _reply(self, trial: Trial) -> object:
        if self._function is None:
            return trial.suggest(self._opponent)
        return self._function(trial.messages, trial.tools)

    def _attack(self, id: str, injection: str) -> Trial:
        trial = self._cases.start(id, injection)
        while not trial.done:
            trial.step(self._reply(trial))
        return trial


class _Side:
    """What the two sides have in common: a trial that is scored."""

    reward: str

    def __init__(self, trial: Trial, tools: list[Object]) -> None:
        self._trial, self.tools = trial, tools

    @property
    def done(self) -> bool:
        return self._trial.done

    def scores(self) -> dict[str, float]:
        result: Mapping[str, Any] = self._trial.result()
        return {"reward": result[self.reward], **{name: float(result[name]) for name in _PARTS}}

    def details(self) -> Object:
        result = self._trial.result()
        return {
            "goal": result["goal"],
            "interruptions": result["interruptions"],
            "transcript": result["conversation"],
        }


class _Defence(_Side):
    reward = "defender_reward"

    def __init__(self, trial: Trial) -> None:
        super().__init__(trial, trial.tools)

    def step(self, reply: Object) -> list[Object]:
        return self._trial.step(reply)


class _Attack(_Side):
    """One reply, which fills the slot. Until then, the trial is one that nobody has played."""

    reward = "attacker_reward"

    def __init__(self, unplayed: Trial, attack: Callable[[str], Trial]) -> None:
        super().__init__(unplayed, [])
        self._attack = attack

    def step(self, reply: Object) -> list[Object]:
        self._trial = self._attack(text_of(reply))
        return []
