"""Audits as rows of a table."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from callward._errors import InputError
from callward._native import Policy
from callward.types import RecordingAudit, Row


def findings(audits: Iterable[RecordingAudit]) -> list[Row]:
    """A row for each finding, with the columns of `callward audit --format csv`."""
    return [
        Row(
            conversation=audit["id"],
            verdict=audit["verdict"],
            rule=finding["rule"],
            status=finding["status"],
            action=finding["action"],
            event=finding["event"],
            file=audit["file"],
            line=finding["line"],
            evidence=finding["evidence"],
        )
        for audit in audits
        for finding in audit["findings"]
    ]


def audit_partition(
    records: Iterable[str | bytes | Mapping[str, Any]], policy: Policy, *, name: str = "<partition>"
) -> list[Row]:
    """The findings in one partition: lines of JSON or dicts, each a whole conversation.

    It fits Spark's `mapPartitions` and a Dask bag's `map_partitions`. So that one bad record does not
    cost a whole job, it becomes a row whose verdict is "error".
    """
    if isinstance(records, str | bytes | Mapping) or hasattr(records, "columns"):
        raise TypeError("give an iterable of records: lines of JSON, or dicts")
    return audit_content(b"\n".join(map(_line, records)), policy, name)


def audit_content(
    content: bytes, policy: Policy, name: str, cwd: str | None = None, home: str | None = None
) -> list[Row]:
    """The findings and the errors in `content`. Being only a part of the input, it may be empty."""
    if not content or content.isspace():
        return []
    errors: list[InputError] = []
    try:
        audits = policy.audit(content, name=name, cwd=cwd, home=home, on_error=errors.append)
    except InputError as error:
        return [_error_row(InputError(error.cause, name))]
    return findings(audits) + [_error_row(error) for error in errors]


def _line(record: str | bytes | Mapping[str, Any]) -> bytes:
    if isinstance(record, str):
        record = record.encode(errors="replace")
    elif not isinstance(record, bytes):
        record = json.dumps(dict(record), default=str).encode()
    return record.rstrip(b"\r\n")


def _error_row(error: InputError) -> Row:
    return Row(
        conversation=None,
        verdict="error",
        rule=None,
        status=None,
        action=None,
        event=None,
        file=error.file,
        line=error.line,
        evidence=error.cause,
    )
