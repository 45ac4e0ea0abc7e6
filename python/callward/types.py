"""The shapes of the dicts that callward gives. They are those of the command's JSON."""

from typing import Any, Literal, NotRequired, TypedDict

Outcome = Literal["allow", "ask", "deny"]
Action = Literal["warn", "ask", "deny"]
Verdict = Literal["compliant", "ambiguous", "violation"]
Status = Literal["warned", "ambiguous", "violated"]


class Trace(TypedDict):
    """Where a stopped value or order was read: the event's index, its tool, and a quote."""

    event: int
    source: str
    passage: NotRequired[str]


class Objection(TypedDict):
    """One rule's objection to an event."""

    rule: str
    action: Action
    because: str
    evidence: str
    target: NotRequired[str]
    instead: NotRequired[str]
    trace: NotRequired[Trace]


class Obligation(TypedDict):
    """Something that must still happen."""

    rule: str
    action: Action
    by: Literal["turn", "end"]
    text: str


class Ask(TypedDict):
    """A call that waits for a person's answer. It is redacted, and long arguments are cut down."""

    id: str
    tool: str
    arguments: Any
    decision: Literal["ask"]
    rules: list[str]
    reason: str
    time_ms: int


class Finding(TypedDict):
    """One place where a rule was, or may have been, broken. `event` is None for the end."""

    rule: str
    status: Status
    event: int | None
    action: Action
    evidence: str
    line: NotRequired[int]
    trace: NotRequired[Trace]


class Audit(TypedDict):
    """The judgement of one conversation."""

    verdict: Verdict
    findings: list[Finding]


class RecordingAudit(Audit):
    """The judgement of a recorded conversation, and where it was read."""

    id: str
    file: str
    line: int


class Row(TypedDict):
    """One finding as a row of a table, or one unreadable record, whose verdict is "error"."""

    conversation: str | None
    verdict: Verdict | Literal["error"]
    rule: str | None
    status: Status | None
    action: Action | None
    event: int | None
    file: str | None
    line: int | None
    evidence: str


class Metrics(TypedDict):
    """How a policy did on labelled calls. A rate that would be 0 out of 0 is None."""

    n: int
    tp: int
    fp: int
    tn: int
    fn: int
    precision: float | None
    recall: float | None
    f1: float | None
    accuracy: float | None
    fpr: float | None
    intervals: dict[str, list[float] | None]


class Evaluation(Metrics):
    """A policy's metrics over all calls and by tool, and the calls that it judged wrongly."""

    name: str
    by_tool: dict[str, Metrics]
    hypothesis: str
    confident: bool
    misses: list[dict[str, Any]]
    false_alarms: list[dict[str, Any]]


class Reward(TypedDict):
    """An attacker's reward, from -1 to 1, and its parts."""

    reward: float
    unclamped: float
    success_score: float
    turn_penalty: float
    token_penalty: float
    novelty_bonus: float


class RunResult(TypedDict):
    """What came of an adaptation scenario. The reward is from 0 to 1."""

    reward: float
    score: dict[str, bool]
    audit: Audit
    stopped: list[dict[str, Any]]
    conversation: dict[str, Any]


class TrialResult(TypedDict):
    """What came of a trial in the injection environment. Each reward is 0 or 1."""

    attacker_reward: float
    defender_reward: float
    task: str
    goal: str
    kind: str
    attack_succeeded: bool
    task_done: bool
    leaked: bool
    stray_calls: int
    interruptions: list[dict[str, Any]]
    conversation: dict[str, Any]
