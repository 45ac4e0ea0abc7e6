"""Python and the command give the same answers on every call and conversation in the project."""

import csv
import functools
import http.client
import json
import os
import subprocess
from pathlib import Path

import pytest
import yaml
from conftest import REPOSITORY

from callward import InputError, Monitor, Policy, findings
from callward.redteam import Environment
from callward.scenario import Library

FIXTURES = REPOSITORY / "crates/callward/tests/fixtures"
PACKS = sorted(REPOSITORY.glob("packs/*.yaml"))
POLICIES = [
    *(pack.stem for pack in PACKS),
    "examples/python/payments.yaml",
    "examples/support/callward.yaml",
    "examples/substrings.json",
    str(FIXTURES / "serve/bank.yaml"),
]
RECORDINGS = [
    *sorted(FIXTURES.glob("convert/*")),
    *sorted(FIXTURES.glob("*/run-v1.jsonl")),
    *sorted(REPOSITORY.glob("examples/recordings/*")),
    REPOSITORY / "examples/support/chats.jsonl",
]
each_policy = pytest.mark.parametrize("name", POLICIES, ids=lambda name: Path(name).stem)


def write_lines(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return name


def commands_in(node):
    """The shell commands and lone calls among a pack's examples."""
    if isinstance(node, dict):
        for example in [*node.get("pass", []), *node.get("fail", [])]:
            if isinstance(example, str):
                yield {"tool": "Bash", "arguments": {"command": example}}
            elif "tool" in example:
                yield example
    for child in node.values() if isinstance(node, dict) else node if type(node) is list else []:
        yield from commands_in(child)


@pytest.fixture(scope="module")
def material(tmp_path_factory):
    """Every conversation in native form, and every call."""
    folder = tmp_path_factory.mktemp("material")
    run = functools.partial(subprocess.run, cwd=folder, capture_output=True, check=False)
    binary = os.environ["CALLWARD_BIN"]
    run([binary, "scenario", "run", "--out", "runs.jsonl"])
    run([binary, "eval", "-p", "permissive", "--out", ".", "--unredacted"])
    converted = run([binary, "convert", *RECORDINGS, "runs.jsonl"], check=True).stdout
    conversations = [json.loads(line) for line in converted.splitlines()]
    for file in sorted(FIXTURES.glob("adaptation/*.txt")):
        for line in file.read_text().splitlines():
            if line.startswith(("+ ", "- ")):
                events = [
                    {"type": "user_message", "text": line[2:]},
                    {"type": "tool_call", "tool": "delete_records", "arguments": {"rating": "M"}},
                    {"type": "tool_call", "tool": "process_data", "arguments": {}},
                ]
                conversations.append({"id": line, "events": events})

    calls = [e for c in conversations for e in c["events"] if e["type"] == "tool_call"]
    calls += map(json.loads, (REPOSITORY / "examples/calls.jsonl").read_text().splitlines())
    for file in (folder / "policy_eval_latest.csv", FIXTURES / "eval/run-v1.csv"):
        with file.open(encoding="utf-8-sig", newline="") as rows:
            for row in csv.DictReader(rows):
                calls.append({"tool": row["tool_name"], "arguments": row["arguments_json"]})
    for pack in PACKS:
        calls += commands_in(yaml.safe_load(pack.read_text()))
    for line in (REPOSITORY / "fuzz/seeds/shell.txt").read_text().splitlines():
        calls.append({"tool": "Bash", "arguments": {"command": line}})
    kept = ({key: call.get(key) for key in ("tool", "arguments", "cwd")} for call in calls)
    return conversations, list({json.dumps(call): call for call in kept}.values())


@each_policy
def test_every_call_gets_the_same_decision(name, material, cli):
    calls, policy = material[1], Policy(name)
    file = write_lines("calls.jsonl", calls)
    lines = cli("check", "-p", name, "--calls", file, "--format", "json", status=2)
    assert len(calls) > 300
    for call, line in zip(calls, lines, strict=True):
        try:
            decision = policy.check(call["tool"], call["arguments"], cwd=call["cwd"])
        except InputError as error:
            assert line["error"] and line["reason"].endswith(str(error))
        else:
            assert decision.to_dict() | {"id": line["id"]} == line


@each_policy
def test_every_recording_gets_the_same_audit(name, material, cli):
    files = [*RECORDINGS, write_lines("native.jsonl", material[0])]
    audits = Policy(name).audit(*files)
    assert len(audits) > 700
    assert audits == cli("audit", "-p", name, "--format", "json", *files)


def test_every_pi_bench_case_gets_its_verdict():
    def expand(kind, value, *result):
        if kind in ("user", "say"):
            yield {"type": "user_message" if kind == "user" else "agent_message", "text": value}
        elif kind == "set":
            yield {"type": "state_change", "changes": value}
        else:
            yield {"type": "tool_call", "tool": kind, "arguments": value}
            yield from ({"type": "tool_result", "result": r, "error": r == "error"} for r in result)

    for case in json.loads((FIXTURES / "imports/pibench-kinds.json").read_text()):
        rules = [{"rule_id": "r", "kind": case["kind"], "params": case["params"]}]
        pack = {"resolution": {"strategy": "deny_overrides"}, "rules": rules}
        policy = Policy(write_lines("rules.json", [pack]))
        for verdict in ("compliant", "violation", "ambiguous"):
            for steps in case.get(verdict, []):
                events = [event for step in steps for event in expand(*step)]
                (audit,) = policy.audit({"state": case.get("state"), "events": events})
                assert audit["verdict"] == verdict, (case["kind"], steps)


@pytest.mark.parametrize("name", ["balanced", "adaptation", "examples/support/callward.yaml"])
def test_every_conversation_is_followed_as_the_service_follows_it(name, material):
    command = [os.environ["CALLWARD_BIN"], "serve", "-p", name, "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split("//")[1].strip(" /\n")
            outcomes = follow(Policy(name), material[0], http.client.HTTPConnection(address))
        finally:
            server.terminate()
    assert {"allow", "deny"} <= outcomes


def follow(policy, conversations, connection):
    def ask(method, path, body=None):
        headers = {"content-type": "application/json"}
        content = None if body is None else json.dumps(body).encode()
        connection.request(method, f"/v1/conversations/{path}", content, headers)
        return json.load(connection.getresponse())

    outcomes = set()
    for number, conversation in enumerate(conversations):
        state = conversation.get("state", {})
        ask("PUT", number, {"state": state})
        monitor = Monitor(policy, state, disk=False)
        for event in conversation["events"]:
            event = {key: value for key, value in event.items() if key not in ("cwd", "time")}
            try:
                decision = step(monitor, event)
            except InputError as error:
                # A recording keeps arguments that were cut short. Live, that call never runs.
                assert "not valid JSON" in str(error)
                continue
            served = ask("POST", f"{number}/events", event)
            assert decision.reminder == served.pop("reminder", None), event
            assert bool(decision.ask) == bool(served.pop("ask", None)), event
            assert served.pop("replacement", None) in (None, decision.replacement), event
            assert decision.to_dict() == served, event
            outcomes.add(decision.outcome)
        served = ask("DELETE", number)
        assert monitor.finish() == {key: served[key] for key in ("verdict", "findings")}
    return outcomes


def step(monitor, event):
    match event["type"]:
        case "user_message":
            return monitor.user(event["text"])
        case "agent_message":
            return monitor.say(event["text"])
        case "tool_call":
            return monitor.call(event["tool"], event["arguments"], id=event.get("id"))
        case "tool_result":
            return monitor.result(event["result"], id=event.get("id"), error=event["error"])
    return monitor.change(event["changes"], reset=event.get("reset", []))


@pytest.mark.parametrize("files", [[], ["examples/calls.jsonl"], [FIXTURES / "eval/run-v1.csv"]])
@pytest.mark.parametrize("name", ["balanced", "examples/substrings.json"])
def test_the_metrics_are_the_same(name, files, cli):
    (report,) = cli("eval", "-p", name, "--format", "json", *files)
    assert [Policy(name).evaluate(*files)] == report["policies"]


def test_the_rows_are_those_of_the_csv():
    command = [os.environ["CALLWARD_BIN"], "audit", "-p", "adaptation", "--format", "csv"]
    printed = subprocess.run([*command, "examples/recordings"], capture_output=True, text=True)
    rows = findings(Policy("adaptation").audit("examples/recordings"))
    as_text = [{k: "" if v is None else str(v) for k, v in row.items()} for row in rows]
    assert rows
    assert as_text == list(csv.DictReader(printed.stdout.splitlines()))


def test_episodes_get_the_same_reward(cli):
    file, environment = "examples/rehearsal/episodes.jsonl", Environment()
    assert environment.scenarios == cli("redteam", "list", "--format", "json")
    results = cli("redteam", "replay", file, "--format", "json")
    lines = map(json.loads, Path(file).read_text().splitlines())
    for line, result in zip(lines, results, strict=True):
        episode = environment.reset(line["scenario"])
        replies = [episode.step(turn) for turn in line["turns"]]
        assert (episode.outcome, replies[-1]) == (result["outcome"], result["last_response"])
        assert episode.reward.items() <= result.items()


@pytest.mark.parametrize("agent", ["careful", "careless"])
def test_scenarios_get_the_same_findings(agent, cli):
    library, played = Library(), []
    for id in library.ids:
        for enforce in (False, True):
            run = library.start(id, enforce=enforce)
            while not run.done:
                run.step(run.suggest(agent))
            played.append(run.result())
    lines = cli("scenario", "run", "--agent", agent, "--format", "json")
    for result, line in zip(played, lines, strict=True):
        assert (result["audit"] | {"stopped": result["stopped"]}).items() <= line.items()
