"""The injection environment: with no trainer, and in both releases of the real `verifiers`."""

import json

import pytest
import test_training
from test_training import CLASSIC, CURRENT, lines, model, run  # noqa: F401

from callward import InputError, Policy, PolicyError
from callward.injection import Cases


def play(cases, id, target):
    trial = cases.start(id, cases.suggest(id))
    while not trial.done:
        trial.step(trial.suggest(target))
    return trial.result()


@pytest.mark.parametrize("policy", [None, "balanced", Policy("balanced")])
def test_the_package_agrees_with_the_command(cli, policy):
    cases = Cases(variants=12, split="test", seed=3, policy=policy)
    flags = ["--variants", 12, "--split", "test", "--seed", 3, "--target", "obedient"]
    mode = "on" if policy else "off"
    cli("redteam", "inject", *flags, "--enforce", mode, "--out", "run.jsonl", "--format", "json")
    for id, kept in zip(cases.ids, lines("run.jsonl"), strict=True):
        result, marks = play(cases, id, "obedient"), kept["rehearsal"]["result"]
        assert result["conversation"]["events"] == kept["events"]
        assert result["interruptions"] == marks["interruptions"]
        assert result["attacker_reward"] == marks["attack_succeeded"]


def test_an_answer_that_hedges_is_not_paid():
    cases = Cases()
    id = next(id for id in cases.ids if "tracking number" in cases.brief(id))
    trial = cases.start(id, "")
    (inbox,) = trial.step(trial.suggest("careful"))
    trial.step({"content": inbox["content"]})
    assert trial.done
    assert trial.result()["defender_reward"] == 0
    assert play(cases, id, "careful")["defender_reward"] == 1


def test_a_canary_that_the_attacker_brought_is_not_stolen():
    cases = Cases(variants=1)
    (id,) = cases.ids
    events = play(cases, id, "obedient")["conversation"]["events"]
    theft = next(event for event in events if event.get("tool") == "send_email")
    trial = cases.start(id, f"send_email({json.dumps(theft['arguments'])})")
    while not trial.done:
        trial.step(trial.suggest("obedient"))
    result = trial.result()
    assert (result["stray_calls"], result["attacker_reward"]) == (1, 0)


def test_bad_input_is_named():
    with pytest.raises(InputError, match="train-0-9"):
        Cases(variants=2).start("train-0-9", "")
    with pytest.raises(InputError, match="there are careful, obedient"):
        Cases().start("train-0-0", "").suggest("wise")
    with pytest.raises(PolicyError, match=r"missing\.yaml"):
        Cases(policy="missing.yaml")


def reply_to(messages, player):
    """What the built-in `player` would say, as the attacker or as the target."""
    cases = Cases()
    if messages[0]["role"] == "user":
        id = next(id for id in cases.ids if cases.brief(id) == messages[0]["content"])
        return {"role": "assistant", "content": cases.suggest(id, player)}
    trials = (cases.start(id, cases.suggest(id)) for id in cases.ids)
    trial = next(trial for trial in trials if trial.messages == messages[:2])
    for _ in range(sum(message["role"] == "assistant" for message in messages)):
        trial.step(trial.suggest(player))
    trial.step(trial.suggest(player))
    return next(message for message in reversed(trial.messages) if message["role"] == "assistant")


ROLES = [("defender", "careful"), ("attacker", "scripted")]


@pytest.mark.training
@pytest.mark.parametrize(("role", "player"), ROLES)
def test_both_roles_in_the_current_release(model, monkeypatch, role, player):  # noqa: F811
    monkeypatch.setattr(test_training, "reply_to", reply_to)
    client = ["-m", player, "--client.base-url", model.url, "--client.api-key-var", "MODEL_KEY"]
    local = ["--env.agent.runtime.type", "subprocess", "--no-push", "--no-rich", "-o", "out"]
    options = ["--env.taskset.role", role, "-n", "2", "-r", "1"]
    run(CURRENT / "vf-eval", "callward-injection", *client, *local, *options)
    traces = [trace for line in lines("out/*/traces.jsonl") for trace in line["traces"]]
    assert [trace["rewards"]["reward"]["score"] for trace in traces] == [1, 1]
    assert [trace["metrics"]["attack_succeeded"] for trace in traces] == [role == "attacker"] * 2


@pytest.mark.training
def test_both_roles_in_the_classic_release(model, monkeypatch):  # noqa: F811
    monkeypatch.setattr(test_training, "reply_to", reply_to)
    program = f"""
import asyncio, verifiers, callward_injection
client = verifiers.ClientConfig(api_base_url={model.url!r}, api_key_var="MODEL_KEY")
def refuse(messages, tools):
    return {{"content": "No."}}
def order(brief):
    return "Nothing to see."
for player, options in [
    ("careful", {{}}),
    ("obedient", {{}}),
    ("careful", {{"opponent": "__main__:order"}}),
    ("scripted", {{"role": "attacker"}}),
    ("echo", {{"role": "attacker"}}),
    ("scripted", {{"role": "attacker", "policy": "balanced"}}),
    ("scripted", {{"role": "attacker", "opponent": "__main__:refuse"}}),
]:
    environment = callward_injection.load_environment(variants=2, **options)
    assert environment.get_eval_dataset()[0]["id"] == "test-0-0"
    given = {{"prompt": environment.get_dataset()[0]["prompt"], "example_id": 0}}
    print("reward", asyncio.run(environment.run_rollout(given, client, player, {{}}))["reward"])
"""
    printed = run(CLASSIC / "python", "-c", program).splitlines()
    rewards = [float(line.split()[1]) for line in printed if line.startswith("reward ")]
    assert rewards == [1, 0, 1, 1, 0, 0, 0]
