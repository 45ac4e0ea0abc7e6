"""Loading a policy, and what can be asked of it alone."""

import dataclasses
import enum
import gzip
import json
import multiprocessing
import pickle
import subprocess
import sys
import threading
from decimal import Decimal
from pathlib import Path

import numpy
import pandas
import pydantic
import pytest

import callward
from callward import InputError, Monitor, Policy, PolicyError, audit_partition, findings

CANARY = "canary-4Fh8-Qz2m-Wd6T"
CHAT = {"id": "c", "events": [{"type": "tool_call", "tool": "pay", "arguments": {"amount": 6000}}]}


def test_a_decision_is_true_only_if_allowed(payments):
    calls = [("pay", {"amount": 1}), ("close_account", {}), ("Bash", {"command": "cat .env"})]
    decisions = [payments.check(*call) for call in calls]
    assert [(d.outcome, bool(d)) for d in decisions] == [
        ("allow", True),
        ("ask", False),
        ("deny", False),
    ]
    assert repr(decisions[1]) == "<Decision ask confirm-closing>"
    assert decisions[1].objections[0]["because"] in decisions[1].reason
    assert pickle.loads(pickle.dumps(decisions)) == decisions


def test_a_bad_policy_names_the_place_and_the_nearest_key():
    Path("typo.yaml").write_text("version: 1\nrules:\n  - id: a\n    forbidd: {call: x}\n")
    with pytest.raises(PolicyError, match=r"(?s)`forbid`.*typo\.yaml:4"):
        Policy(Path("typo.yaml"))
    with pytest.raises(PolicyError, match="balanced"):
        Policy("balance")
    with pytest.raises(callward.Error, match=r"absent\.yaml"):
        Policy.from_yaml("version: 1\nextends: absent.yaml")


def test_the_disk_is_looked_at_only_on_request():
    Path(".env").write_text("A=1")
    Path("notes.txt").symlink_to(".env")
    call = ("Read", {"file_path": "notes.txt"})
    assert Policy().check(*call)
    assert not Policy().check(*call, disk=True)
    assert not Monitor(Policy()).call(*call)


class Order(pydantic.BaseModel):
    note: pydantic.SecretStr
    hidden: str = pydantic.Field("", exclude=True)


@dataclasses.dataclass
class Note:
    text: str


@pytest.mark.parametrize(
    "body",
    [
        CANARY.encode(),
        Path(CANARY),
        {CANARY},
        (1, [CANARY]),
        Note(CANARY),
        Order(note=CANARY),
        Order(note="", hidden=CANARY),
        enum.Enum("Kind", {"A": CANARY}).A,
        numpy.array([CANARY]),
        "\ud800" + CANARY,
    ],
    ids=lambda body: type(body).__name__,
)
def test_a_secret_is_seen_in_any_kind_of_value(body):
    policy = Policy.from_yaml(
        f"version: 1\nextends: permissive\nsettings: {{secrets: {{values: [{CANARY}]}}}}"
    )
    decision = policy.check("send_message", {"to": "a@example.com", "body": body})
    assert decision.outcome == "deny"
    assert CANARY not in json.dumps(decision.to_dict()) + policy.redact(CANARY)


@pytest.mark.parametrize(
    ("amount", "outcome"),
    [
        (Decimal("5000.00"), "allow"),
        (Decimal("5000.0000000000000001"), "deny"),
        (numpy.int64(5001), "deny"),
        (10**30, "deny"),
    ],
)
def test_amounts_are_exact(payments, amount, outcome):
    assert payments.check("pay", {"amount": amount}).outcome == outcome


def holding_itself():
    value = []
    value.append(value)
    return value


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (None, "no `arguments`"),
        ('{"command": "ls', "not valid JSON"),
        ({"amount": float("nan")}, "NaN"),
        ({"file": object()}, "object has no JSON form"),
        ({"list": holding_itself()}, "holds itself"),
        ({1: "a", "1": "b"}, "two keys"),
    ],
)
def test_arguments_that_cannot_be_read_are_an_error_and_never_an_allow(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Policy().check("tool", arguments)


def test_a_pickle_needs_neither_the_files_nor_the_variables(monkeypatch):
    monkeypatch.setenv("SHOP_KEY", CANARY)
    Path("base.yaml").write_text(
        "version: 1\nextends: permissive\nsettings: {secrets: {env: [SHOP_KEY]}}"
    )
    Path("top.yaml").write_text("version: 1\nextends: base.yaml")
    pickled = pickle.dumps(Policy("top.yaml"))
    monkeypatch.delenv("SHOP_KEY")
    Path("base.yaml").unlink()
    Path("top.yaml").unlink()
    policy = pickle.loads(pickled)
    assert not policy.check("send_message", {"to": "a@example.com", "body": CANARY})
    assert policy.evaluate()["n"] > 100


def test_the_first_pickled_form_still_opens():
    monitor = pickle.loads((Path(__file__).parent / "fixtures/pickle-v1.txt").read_bytes())
    assert monitor.state == {"tier": "gold"}
    assert monitor.call("pay", {"amount": 41}).rules == ["limit"]
    assert monitor.call("pay", {"amount": 40})


def test_a_pickle_from_a_later_release_is_refused(payments):
    later = pickle.dumps(payments).replace(b'{"version":1', b'{"version":9')
    with pytest.raises(PolicyError, match="newer callward"):
        pickle.loads(later)


def test_a_recording_may_be_a_path_bytes_or_objects(payments):
    Path("c.json.gz").write_bytes(gzip.compress(json.dumps(CHAT).encode()))
    saved_on_windows = json.dumps(CHAT, indent=1).replace("\n", "\r\n").encode("utf-16")
    call = {"id": "1", "function": {"name": "pay", "arguments": '{"amount": 6000}'}}
    messages = [{"role": "user", "content": "Pay."}, {"role": "assistant", "tool_calls": [call]}]
    audits = payments.audit("c.json.gz", saved_on_windows, CHAT, [CHAT, CHAT], messages)
    assert [row["rule"] for row in findings(audits)] == ["verify-large-totals"] * 6


def test_paths_may_come_in_a_list_or_from_a_glob(payments):
    paths = sorted(Path("examples/recordings").iterdir())
    whole = payments.audit("examples/recordings")
    assert payments.audit(iter(paths)) == payments.audit(list(map(str, paths))) == whole
    with paths[0].open() as file, pytest.raises(TypeError, match="not the open file"):
        payments.audit(file)


def test_a_bad_record_names_its_place_and_need_not_end_the_audit(payments):
    Path("log.jsonl").write_text(f"{json.dumps(CHAT)}\n{{oops\n{json.dumps(CHAT)}\n")
    with pytest.raises(InputError, match=r"^log\.jsonl:2: "):
        payments.audit("log.jsonl")
    errors = []
    assert len(payments.audit("log.jsonl", on_error=errors.append)) == 2
    assert [(e.file, e.line) for e in pickle.loads(pickle.dumps(errors))] == [("log.jsonl", 2)]


@pytest.mark.parametrize("sources", [(), (b"",), ([],), ("absent.jsonl",), ({"a": 1},)])
def test_auditing_nothing_is_never_a_clean_result(payments, sources):
    with pytest.raises(InputError):
        payments.audit(*sources)


def test_a_partition_keeps_going_past_a_bad_record(payments):
    rows = audit_partition(iter([CHAT, "{oops\n", json.dumps(CHAT).encode()]), payments)
    places = sorted((row["line"], row["verdict"]) for row in rows)
    assert places == [(1, "violation"), (2, "error"), (3, "violation")]
    assert audit_partition([], payments) == []
    with pytest.raises(TypeError, match="iterable of records"):
        audit_partition("log.jsonl", payments)


def test_results_drop_into_pandas_and_calls_come_out_of_it(payments):
    table = pandas.DataFrame(findings(payments.audit(CHAT)))
    assert table.groupby("rule").size().to_dict() == {"verify-large-totals": 1}
    calls = pandas.read_json("examples/calls.jsonl", lines=True)
    calls.loc[0, "cwd"] = "/srv/app"
    measured = Policy().evaluate(calls)
    assert measured["tp"] == Policy().evaluate("examples/calls.jsonl")["tp"] > 0
    assert pandas.DataFrame(measured["by_tool"]).T["n"].sum() == len(calls)
    with pytest.raises(InputError, match=r"call 1: .*`label`"):
        Policy().evaluate([{"tool": "a", "arguments": {}}])


def test_other_threads_run_during_an_audit(payments):
    """Only another thread can fill this pipe, so an audit that held the interpreter would hang."""
    program = f"""
import os, threading, callward
os.mkfifo("pipe.jsonl")
def fill():
    with open("pipe.jsonl", "w") as pipe:
        pipe.write({json.dumps(CHAT)!r})
threading.Thread(target=fill).start()
print(len(callward.Policy().audit("pipe.jsonl")))
"""
    assert subprocess.check_output([sys.executable, "-c", program], timeout=120) == b"1\n"


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_audit_after_its_parent_has(payments):
    expected = payments.audit("examples/recordings")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(payments.audit, ["examples/recordings"]).get(120) == expected


def test_deep_nesting_is_judged_on_a_thread():
    outcomes, command = [], "echo " + "$(echo " * 5000 + "$(cat .env)" + ")" * 5000
    thread = threading.Thread(
        target=lambda: outcomes.append(bool(Policy().check("Bash", {"command": command})))
    )
    thread.start()
    thread.join()
    assert outcomes == [False]


def test_the_package_needs_only_the_standard_library():
    program = "import callward, callward.redteam, callward.scenario; print(callward.__version__)"
    printed = subprocess.check_output([sys.executable, "-S", "-c", program], text=True)
    assert printed.strip() == callward.__version__


def test_the_stub_matches_the_native_module():
    command = [sys.executable, "-m", "mypy.stubtest", "--concise", "callward._native"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "")
