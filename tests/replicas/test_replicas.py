"""Replicas of the service on one PostgreSQL decide as one service does."""

import http.client
import json
import os
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FIXTURES = Path(__file__).parent / "../../crates/callward/tests/fixtures"
CASES = FIXTURES / "conformance/cases.jsonl"
ORDERS = """version: 1
facts:
  spent: {sum: args.amount, over: {call: pay}}
rules:
  - {id: limit, when: facts.spent > 100, forbid: {call: pay}, because: The limit is 100.}
  - {id: once, after: {call: note}, forbid: {call: note}, same: args.order, because: Noted.}
"""


def call(tool, **arguments):
    return {"type": "tool_call", "id": "1", "tool": tool, "arguments": arguments}


def orders(deployment):
    policy = deployment.home / "orders.yaml"
    policy.write_text(ORDERS)
    return policy


def test_a_killed_replica_and_a_crashed_database_lose_and_repeat_nothing(deployment):
    replicas = deployment.replicas(3, orders(deployment))
    answered, failures = threading.Semaphore(0), []

    def until_answered(number, conversation, event, key):
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline:
            number += 1
            path = f"/v1/conversations/{conversation}/events"
            try:
                status, reply = replicas[number % 3].request("POST", path, event, key)
            except (OSError, http.client.HTTPException):
                continue
            if status == 200:
                answered.release()
                return reply["decision"]
            assert reply["decision"] == "deny", reply
            failures.append(reply["error"])
            time.sleep(0.05)
        raise TimeoutError(failures[-1:])

    def client(number):
        conversation = f"c{number % 2}"
        paid = until_answered(number, conversation, call("pay", amount=1), f"pay {number}")
        noted = until_answered(number, conversation, call("note", order=number), f"note {number}")
        return conversation, paid, noted

    def after(answers):
        assert all(answered.acquire(timeout=120) for _ in range(answers))

    with ThreadPoolExecutor(12) as pool:
        clients = pool.map(client, range(300))
        after(60)
        replicas[0].process.kill()
        after(60)
        deployment.server.crash()
        time.sleep(0.3)
        deployment.server.start()
        outcomes = list(clients)

    assert any("cannot use the database" in failure for failure in failures)
    for conversation in ["c0", "c1"]:
        assert outcomes.count((conversation, "allow", "allow")) == 100
        assert outcomes.count((conversation, "deny", "allow")) == 50
    for order in range(300):
        again = replicas[1].send("POST", f"c{order % 2}/check", call("note", order=order))
        assert again["rules"] == ["once"], order
    assert len(deployment.log()) == 600


def test_while_the_database_is_down_the_service_denies_and_says_so(deployment):
    [early] = deployment.replicas(1)
    assert early.post("c", call("pay", amount=60))["decision"] == "allow"
    deployment.server.crash()
    try:
        [late] = deployment.replicas(1)
        for replica in [early, late]:
            for route in ["events", "check"]:
                status, reply = replica.request("POST", f"/v1/conversations/c/{route}", call("a"))
                assert (status, reply["decision"]) == (500, "deny")
                assert "cannot use the database" in reply["error"] and "refused" in reply["error"]
            status, health = replica.request("GET", "/health")
            assert (status, health["status"]) == (503, "unavailable")
    finally:
        deployment.server.start()
    assert late.request("GET", "/health")[0] == 200
    deployment.server.crash()
    deployment.server.start()
    assert late.post("c", call("pay", amount=60))["rules"] == ["limit"]


def test_a_frozen_replica_loses_its_lock(deployment):
    frozen, other = deployment.replicas(2)
    frozen.post("c", call("pay", amount=60))
    # Its next event takes the conversation's lock, and then waits for the table.
    psql = [deployment.server.programs / "psql", "-XqAt", deployment.url]
    with subprocess.Popen(psql, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        print("BEGIN; LOCK callward_conversations; SELECT 1;", file=holder.stdin, flush=True)
        holder.stdout.readline()
        with ThreadPoolExecutor() as pool:
            path = "/v1/conversations/c/events"
            stalled = pool.submit(frozen.request, "POST", path, call("pay", amount=40))
            waiting = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1"
            while deployment.sql(waiting) == "0":
                time.sleep(0.02)
            frozen.process.send_signal(signal.SIGSTOP)
            os.waitpid(frozen.process.pid, os.WUNTRACED)
            try:
                holder.stdin.close()
                assert other.post("c", call("pay", amount=40))["decision"] == "allow"
            finally:
                frozen.process.send_signal(signal.SIGCONT)
            assert stalled.result()[1]["decision"] == "deny"


def test_an_ask_is_opened_approved_and_used_at_different_replicas(deployment):
    first, second, third = deployment.replicas(3)
    ask = first.post("c", call("refund", amount=5))["ask"]
    assert [it["id"] for it in second.send("GET", "c/asks")["asks"]] == [ask]
    second.send("POST", f"c/asks/{ask}/approve", {"by": "Dana"})
    again = [it.post("c", call("refund", amount=5))["decision"] for it in [third, first]]
    assert again == ["allow", "ask"]
    assert [entry.get("approved_by") for entry in deployment.log()] == [None, "Dana", None]
    assert third.send("DELETE", "c")["verdict"] == "compliant"
    assert first.request("GET", "/v1/conversations/c")[0] == 404
    assert deployment.sql("SELECT count(*) FROM callward_records") == "0"


def test_the_conformance_cases_get_the_same_decisions_and_leave_no_key_readable(deployment):
    for line in CASES.read_text().splitlines()[:12]:
        case = json.loads(line)
        policy, name = deployment.home / f"{case['seed']}.yaml", f"seed-{case['seed']}"
        policy.write_text(json.dumps(case["policy"]))
        replicas = deployment.replicas(2, policy)
        replicas[1].send("PUT", name, {"state": case["state"]})
        for number, step in enumerate(case["steps"]):
            here, there = replicas[number % 2], replicas[1 - number % 2]
            reply = here.post(name, step["event"])
            assert (reply["decision"], sorted(reply["rules"])) == (step["decision"], step["rules"])
            if step["approve"]:
                there.send("POST", f"{name}/asks/{reply['ask']}/approve", {"by": "Dana"})
                assert here.post(name, step["event"])["decision"] == "allow"
        assert replicas[0].send("GET", name)["verdict"] == case["verdict"]
        for replica in replicas:
            replica.process.kill()
    dump = subprocess.check_output([deployment.server.programs / "pg_dump", deployment.url])
    assert b"seed-" in dump and b"AKIA" not in dump


def test_any_text_is_stored_as_text(deployment):
    [replica] = deployment.replicas(1)
    text = "'); DROP TABLE callward_log; --\0\\"
    for decision in ["allow", "deny"]:
        assert replica.post("%00'%3B", call("pay", amount=60, to=text))["decision"] == decision
    assert deployment.log()[0]["arguments"]["to"] == text


def test_tls_is_verified(deployment):
    named = deployment.url.replace("127.0.0.1", "localhost")
    authority = f"?sslrootcert={deployment.server.folder}/authority.pem"
    [replica] = deployment.replicas(1, url=named + authority + "&channel_binding=require")
    assert replica.post("c", call("pay", amount=1))["decision"] == "allow"
    assert "UnknownIssuer" in deployment.refusal(url=named + "?sslmode=require")
    assert "not valid for name" in deployment.refusal(url=deployment.url + authority)


def test_wrong_settings_and_newer_tables_stop_the_start(deployment):
    deployment.replicas(1)
    assert "needs CALLWARD_STATE_KEY" in deployment.refusal(key=None)
    assert "another CALLWARD_STATE_KEY" in deployment.refusal(key="k" * 32)
    assert "authentication failed" in deployment.refusal(url=deployment.url.replace("@", "x@"))
    deployment.sql("INSERT INTO callward_schema VALUES (1000)")
    assert "newer callward" in deployment.refusal()


def test_what_is_old_is_removed(deployment):
    [replica] = deployment.replicas(1)
    replica.post("old", call("refund"))
    deployment.sql(
        "UPDATE callward_conversations SET changed_at = now() - interval '31 days';"
        "UPDATE callward_log SET logged_at = now() - interval '31 days'"
    )
    replica.post("new", call("refund"))
    deployment.replicas(1)
    deadline = time.monotonic() + 60
    while len(deployment.log()) > 1:
        assert time.monotonic() < deadline
    statuses = [replica.request("GET", f"/v1/conversations/{it}")[0] for it in ["old", "new"]]
    assert statuses == [404, 200]


def test_version_1_tables_open(deployment):
    deployment.server.sql(deployment.url, "-f", FIXTURES / "store/database-v1.sql")
    # However old the file grows, its rows must not be removed for their age.
    deployment.sql(
        "UPDATE callward_conversations SET changed_at = now();"
        "UPDATE callward_log SET logged_at = now()"
    )
    [replica] = deployment.replicas(1)
    assert [entry["tool"] for entry in deployment.log()] == ["pay", "refund"]
    assert replica.post("c", call("pay", amount=60), key="first")["decision"] == "allow"
    assert replica.post("c", call("pay", amount=60))["rules"] == ["limit"]
    assert replica.send("GET", "c/asks")["asks"][0]["tool"] == "refund"
