"""One policy file for an AI agent: stop harmful tool calls, audit conversations, measure, rehearse.

>>> Policy("balanced").check("Bash", {"command": "git status"}).outcome
'allow'
"""

from callward._decorator import guard
from callward._errors import Error, InputError, PolicyError, Stopped, Withheld
from callward._findings import audit_partition, findings
from callward._native import VERSION, Decision, Monitor, Policy, Reply

__version__ = VERSION

__all__ = [
    "Decision",
    "Error",
    "InputError",
    "Monitor",
    "Policy",
    "PolicyError",
    "Reply",
    "Stopped",
    "Withheld",
    "audit_partition",
    "findings",
    "guard",
]
