"""Following a conversation, by hand and through the decorator."""

import asyncio
import copy
import inspect
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar

import pytest

from callward import InputError, Monitor, Policy, Stopped, Withheld, guard


def test_a_stopped_or_failed_call_counts_toward_nothing(payments):
    monitor = Monitor(payments)
    assert monitor.call("pay", {"amount": 4000}, id="a")
    assert not monitor.call("pay", {"amount": 2000})
    assert monitor.peek("pay", {"amount": 1000}) and monitor.peek("pay", {"amount": 1000})
    monitor.result(OSError("declined"), id="a", error=True)
    assert monitor.call("pay", {"amount": 5000})


def test_an_approval_answers_an_ask_and_never_a_denial(payments):
    monitor = Monitor(payments, {"fraud_flag": True})
    assert monitor.call("close_account", {}).outcome == "ask"
    assert monitor.call("close_account", {}, approved=True)
    assert not monitor.call("pay", {"amount": 1}, approved=True)
    monitor.change({"fraud_flag": False})
    assert monitor.call("pay", {"amount": 1})


@pytest.mark.parametrize("how", ["save", "pickle", "copy", "deepcopy"])
def test_a_conversation_goes_on_apart_from_where_it_was_taken(payments, how):
    monitor = Monitor(payments, {"tier": "gold"})
    monitor.call("pay", {"amount": 3000})
    other = {
        "save": lambda: Monitor.restore(payments, monitor.save()),
        "pickle": lambda: pickle.loads(pickle.dumps(monitor)),
        "copy": lambda: copy.copy(monitor),
        "deepcopy": lambda: copy.deepcopy(monitor),
    }[how]()
    assert other.state == {"tier": "gold"}
    assert not other.call("pay", {"amount": 2001})
    assert other.call("pay", {"amount": 2000}) and monitor.call("pay", {"amount": 2000})


def test_a_damaged_save_is_refused(payments):
    with pytest.raises(InputError):
        Monitor.restore(payments, Monitor(payments).save()[:-3])


def test_obligations_stand_until_they_are_met():
    monitor = Monitor(Policy("adaptation"))
    monitor.user("Hello")
    monitor.change({"fraud_flag": True})
    assert "fraud-restriction" in [due["rule"] for due in monitor.obligations]
    monitor.say("One moment.")
    assert monitor.finish()["verdict"] == "violation"
    for tool in ("escalate_to_fraud_team", "escalate_to_compliance", "log_action"):
        monitor.call(tool, {})
        monitor.result(object())
    assert (monitor.obligations, monitor.finish()["verdict"]) == ([], "compliant")


def test_threads_cannot_spend_more_than_the_limit_between_them(payments):
    monitor = Monitor(payments)
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda _: bool(monitor.call("pay", {"amount": 50})), range(400))) == 100


def test_a_guarded_function_runs_only_if_allowed(payments):
    monitor, paid = Monitor(payments), []

    @guard(monitor)
    def pay(amount=3000, *, fails=False):
        """Pays."""
        if fails:
            raise OSError("declined")
        paid.append(amount)
        return "sent"

    assert (pay.__doc__, list(inspect.signature(pay).parameters)) == ("Pays.", ["amount", "fails"])
    with pytest.raises(OSError, match="declined"):
        pay(fails=True)
    assert pay() == "sent"
    with pytest.raises(Stopped, match="identity check") as stopped:
        pay(2001)
    assert pickle.loads(pickle.dumps(stopped.value)).decision.rules == ["verify-large-totals"]
    guard(monitor, name="verify_identity")(lambda: True)()
    pay(2001)
    assert paid == [3000, 2001]


def test_a_result_that_cannot_be_read_is_not_lost(payments):
    class Receipt:
        def __str__(self):
            raise RuntimeError("detached")

    receipt = Receipt()
    assert guard(payments)(lambda: receipt)() is receipt


def test_async_tasks_keep_their_own_conversations(payments):
    current = ContextVar("current")

    @guard(current.get)
    async def pay(amount):
        await asyncio.sleep(0)
        return amount

    async def chat():
        current.set(Monitor(payments))
        return await asyncio.gather(pay(3000), pay(3000), return_exceptions=True)

    async def both():
        return await asyncio.gather(chat(), chat())

    assert inspect.iscoroutinefunction(pay)
    assert [list(map(type, results)) for results in asyncio.run(both())] == [[int, Stopped]] * 2


def test_an_ask_needs_a_plain_yes(payments):
    def close(ask):
        return guard(payments, name="close_account", ask=ask)(lambda: "closed")()

    async def agree(decision):
        return decision.rules == ["confirm-closing"]

    @guard(payments, ask=agree)
    async def close_account():
        return "closed"

    assert close(lambda decision: True) == asyncio.run(close_account()) == "closed"
    for ask in (None, lambda decision: False):
        with pytest.raises(Stopped):
            close(ask)
    with pytest.raises(TypeError, match="True or False"):
        close(lambda decision: "no")


def test_methods_and_keyword_arguments_are_judged():
    class Shell:
        @guard(Policy(), name="Bash", ignore=["connection"])
        def run(self, connection, **options):
            return options["command"]

    assert Shell().run(object(), command="ls") == "ls"
    with pytest.raises(Stopped):
        Shell().run(object(), command="cat .env")


def test_what_cannot_be_guarded_is_refused_at_once(payments):
    with pytest.raises(TypeError, match="needs a Policy"):
        guard(lambda amount: None)
    with pytest.raises(TypeError, match="generator"):
        guard(payments)(lambda: (yield))


def test_an_ask_is_listed_and_approved_for_that_call_only(payments):
    monitor = Monitor(payments)
    asked = monitor.call("close_account", {"account": 1})
    (listed,) = monitor.asks
    assert (listed["id"], listed["arguments"]) == (asked.ask, {"account": 1})
    assert pickle.loads(pickle.dumps(asked)).ask == asked.ask
    with pytest.raises(InputError, match="name the person"):
        monitor.approve(asked.ask, by=" ")
    monitor = Monitor.restore(payments, monitor.save())
    assert monitor.approve(asked.ask, by="Ann") == listed
    monitor = Monitor.restore(payments, monitor.save())
    assert [bool(monitor.call("close_account", {"account": n})) for n in (2, 1, 1)] == [
        False,
        True,
        False,
    ]
    monitor.reject(asked.ask)
    assert [ask["arguments"] for ask in monitor.asks] == [{"account": 2}]
    with pytest.raises(InputError, match="no call"):
        monitor.approve(asked.ask, by="Ann")


def test_a_denial_cannot_be_approved():
    monitor = Monitor(Policy())
    denied = monitor.call("Bash", {"command": "cat .env"})
    assert (denied.ask, monitor.asks) == (None, [])
    assert denied.replacement == f"Blocked by callward: {denied.reason}"
    for ask in json.loads(monitor.save()).get("asks", {}).get("open", []):
        with pytest.raises(InputError, match="no call"):
            monitor.approve(ask["id"], by="Ann")


def test_a_reminder_is_given_once_a_turn_across_a_save():
    rule = "{id: a, because: Check., after: {user: stolen}, require: {call: check}, by: turn}"
    policy = Policy.from_yaml(f"version: 1\nrules: [{rule}]")
    monitor = Monitor(policy)
    assert "now requires" in monitor.user("It was stolen.").reminder
    monitor = Monitor.restore(policy, monitor.save())
    monitor.call("look", {})
    assert monitor.result("nothing").reminder is None
    assert "before you finish" in monitor.due
    monitor.call("check", {})
    assert monitor.due is None


def test_a_guarded_function_withholds_a_forbidden_result():
    rule = "{id: a, because: No., forbid: {result: read, where: 'text.contains(\"internal\")'}}"

    @guard(Policy.from_yaml(f"version: 1\nrules: [{rule}]"))
    def read(text, fails=False):
        if fails:
            raise OSError(text)
        return text

    assert read("public") == "public"
    with pytest.raises(OSError, match="public"):
        read("public", fails=True)
    for fails in (False, True):
        with pytest.raises(Withheld, match="The tool ran, but"):
            read("internal", fails)
