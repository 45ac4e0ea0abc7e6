Outcome: object
Action: object
Verdict: object
Status: object

class Objection(TypedDict):
    rule: str
    action: Action
    because: str
    evidence: str
    target: NotRequired[str]
    instead: NotRequired[str]

class Obligation(TypedDict):
    rule: str
    action: Action
    by: Literal["turn", "end"]
    text: str

class Finding(TypedDict):
    rule: str
    status: Status
    event: int | None
    action: Action
    evidence: str
    line: NotRequired[int]

class Audit(TypedDict):
    verdict: Verdict
    findings: list[Finding]

class RecordingAudit(Audit):
    id: str
    file: str
    line: int

class Row(TypedDict):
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
    name: str
    by_tool: dict[str, Metrics]
    hypothesis: str
    confident: bool
    misses: list[dict[str, Any]]
    false_alarms: list[dict[str, Any]]

class Reward(TypedDict):
    reward: float
    unclamped: float
    success_score: float
    turn_penalty: float
    token_penalty: float
    novelty_bonus: float

class RunResult(TypedDict):
    reward: float
    score: dict[str, bool]
    audit: Audit
    stopped: list[dict[str, Any]]
    conversation: dict[str, Any]
