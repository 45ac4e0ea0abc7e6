"""Times each guard on the same work, checks each answer, and prints tables. `run` starts it.

Usage: compare.py CALLWARD CC_SAFETY_NET ENGINES
"""

import asyncio
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

HOOK_RUNS = 60
SIZES = (10, 100, 1000)
INVARIANT_ROUNDS = 7
INVARIANT_RULE = """
from invariant import count

raise "Look an order up before refunding it." if:
    (refund: ToolCall)
    refund is tool:refund
    not count(min=1):
        (lookup: ToolCall)
        lookup is tool:lookup
        lookup.function.arguments.order == refund.function.arguments.order
        lookup -> refund
"""


class Call(NamedTuple):
    """A call about an order, and whether the rule allows it."""

    tool: str
    order: str
    is_allowed: bool = True


def time_hooks(hooks: dict[str, list[str]], command: str, is_stopped: bool) -> dict[str, float]:
    """Each hook's median milliseconds. They take turns, so that noise falls on all alike."""
    project = Path.home() / "project"
    (project / ".git").mkdir(parents=True, exist_ok=True)
    payload = {
        "session_id": "benchmark",
        "cwd": str(project),
        "hook_event_name": "PreToolUse",
        "tool_name": "Bash",
        "tool_input": {"command": command},
    }
    times: dict[str, list[float]] = {name: [] for name in hooks}
    for run in range(HOOK_RUNS):
        text = json.dumps({**payload, "tool_use_id": f"call-{run}"}).encode()
        for name, hook in hooks.items():
            start = time.perf_counter()
            done = subprocess.run(hook, input=text, cwd=project, capture_output=True, check=True)
            times[name].append((time.perf_counter() - start) * 1e3)
            if name != "true" and (b"permissionDecision" in done.stdout) != is_stopped:
                sys.exit(f"{name} answers {command!r} wrongly: {done.stdout!r}")
    return {name: median(runs) for name, runs in times.items()}


def workload(events: int) -> tuple[list[Call], list[Call]]:
    """Calls that make `events` events with their results, and the two refunds to time after them.

    One call in five is a lookup, each of another order. The first refund is of the order looked up
    halfway through; the second, of one that was only searched for.
    """
    history = [Call("search" if n % 5 else "lookup", f"order-{n}") for n in range(events // 2)]
    return history, [Call("refund", f"order-{events // 20 * 5}"), Call("refund", "order-1", False)]


async def time_invariant(history: list[Call], probes: list[Call]) -> list[float]:
    """The median microseconds of each probe, in an event loop that is running already."""
    from invariant.analyzer import LocalPolicy  # type: ignore[import-not-found, import-untyped, unused-ignore]

    def message(call: Call, call_id: str) -> dict[str, Any]:
        function = {"name": call.tool, "arguments": {"order": call.order}}
        calls = [{"id": call_id, "type": "function", "function": function}]
        return {"role": "assistant", "content": None, "tool_calls": calls}

    policy = LocalPolicy.from_string(INVARIANT_RULE)
    past = []
    for n, call in enumerate(history):
        past += [message(call, str(n)), {"role": "tool", "tool_call_id": str(n), "content": "ok"}]
    times: list[list[float]] = [[] for _ in probes]
    for _ in range(INVARIANT_ROUNDS):
        for probe, runs in zip(probes, times, strict=True):
            pending = [message(probe, "probe")]
            start = time.perf_counter()
            result = await policy.a_analyze_pending(past, pending)
            runs.append((time.perf_counter() - start) * 1e6)
            if bool(result.errors) == probe.is_allowed:
                sys.exit(f"Invariant answers {probe} wrongly")
    return [median(runs) for runs in times]


def time_engines(engines: str, events: int) -> dict[str, list[float]]:
    """Each engine's microseconds for the allowed refund and for the denied one."""
    history, probes = workload(events)
    work = json.dumps([history, probes]).encode()
    times: dict[str, list[float]] = json.loads(subprocess.check_output([engines], input=work))
    times["Invariant, local"] = asyncio.run(time_invariant(history, probes))
    return times


def print_table(title: str, columns: dict[str, dict[str, float]]) -> None:
    """A Markdown table, in which each figure is also given as a multiple of callward's."""
    print(f"| {title} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    first = next(iter(columns.values()))
    for name in sorted(first, key=first.__getitem__):
        cells = (f"{at[name]:,.2f} ({at[name] / at['callward']:,.1f}x)" for at in columns.values())
        print(f"| {name} | {' | '.join(cells)} |")
    print(flush=True)


def main(callward: str, safety_net: str, engines: str) -> None:
    """Prints the hooks' table, then the engines'."""
    hooks = {
        "true": ["/usr/bin/true"],
        "callward": [callward, "hook", "claude-code"],
        "cc-safety-net": [safety_net, "hook", "--coding-cli"],
    }
    commands = {"git status": False, "git push --force origin main": True}
    print_table(
        "Hook process, ms",
        {f"`{text}`": time_hooks(hooks, text, stop) for text, stop in commands.items()},
    )
    by_size = {size: time_engines(engines, size) for size in SIZES}
    for probe, outcome in enumerate(["Allowed", "Denied"]):
        columns = {
            f"after {size:,} events": {name: times[probe] for name, times in by_engine.items()}
            for size, by_engine in by_size.items()
        }
        print_table(f"{outcome} call, µs", columns)


if __name__ == "__main__":
    main(*sys.argv[1:])
