"""Audits on a Dask cluster. Needs `callward[dask]`."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import dask.dataframe
import fsspec
import pandas
from dask.delayed import Delayed, delayed
from dask.utils import parse_bytes
from fsspec.utils import read_block

from callward._errors import InputError
from callward._findings import audit_content
from callward._native import Policy
from callward.types import Row

__all__ = ["audit"]

_COLUMNS = dict.fromkeys(Row.__annotations__, "string") | {"event": "Int64", "line": "Int64"}


class _Count(NamedTuple):
    """How much of a file some of its blocks hold."""

    lines: int = 0
    records: int = 0


_Audited = tuple[list[Row], _Count]


def audit(
    paths: str | Path | Sequence[str | Path],
    policy: Policy,
    *,
    blocksize: int | str = "64MB",
    storage_options: dict[str, Any] | None = None,
) -> dask.dataframe.DataFrame:
    """A row for each finding in `paths`, which are globs or URLs that every worker can read.

    A file, in any known format, is one partition. One that has a conversation on each line is split
    into blocks of `blocksize`. An unreadable record is a row whose verdict is "error".
    """
    size = parse_bytes(blocksize)
    if size < 1:
        raise InputError("`blocksize` must be at least one byte")
    # The workers may have other directories, and must not judge differently for that.
    judge = delayed((policy, str(Path.cwd()), str(Path.home())), traverse=False)
    partitions: list[Delayed] = []
    for pattern in [paths] if isinstance(paths, str | Path) else paths:
        files = fsspec.open_files(str(pattern), **(storage_options or {}))
        if not files or not files.fs.isfile(files[0].path):
            raise InputError("no file matches: give a glob such as logs/*.jsonl", str(pattern))
        for file in files:
            partitions.extend(_partitions(file, size, judge))
    if not partitions:
        raise InputError("there is nothing to audit: give a path")
    table: dask.dataframe.DataFrame = dask.dataframe.from_delayed(partitions, meta=_table([]))
    return table


def _partitions(file: Any, size: int, judge: Delayed) -> Iterator[Delayed]:
    """A table for each block. Blocks are audited side by side, and numbered in order afterwards."""
    length = file.fs.size(file.path)
    is_lines = file.path.endswith((".jsonl", ".ndjson"))
    is_split = length > size and is_lines and _has_a_conversation_a_line(file)
    before: object = _Count()
    for start in range(0, length, size) if is_split else [0]:
        audited = delayed(_audit_block)(file, start, size if is_split else None, judge)
        yield delayed(_renumber)(audited, before)
        before = delayed(_add)(audited, before)


def _has_a_conversation_a_line(file: Any) -> bool:
    """Cutting any other log would hide what a conversation's first part means for its second."""
    with file.fs.open(file.path) as stream:
        try:
            record = json.loads(stream.readline().decode("utf-8-sig"))
        except (ValueError, RecursionError):
            return False
    # A span has events too, but is only a part of a conversation.
    is_whole = isinstance(record, dict) and "attributes" not in record
    return is_whole and ("events" in record or "messages" in record)


def _audit_block(
    file: Any, start: int, size: int | None, judge: tuple[Policy, str, str]
) -> _Audited:
    policy, cwd, home = judge
    with file.fs.open(file.path) as stream:
        content = stream.read() if size is None else read_block(stream, start, size, b"\n")
    records = sum(bool(line.strip()) for line in io.BytesIO(content))
    return audit_content(content, policy, file.path, cwd, home), _Count(
        content.count(b"\n"), records
    )


def _add(audited: _Audited, before: _Count) -> _Count:
    _, count = audited
    return _Count(before.lines + count.lines, before.records + count.records)


def _renumber(audited: _Audited, before: _Count) -> pandas.DataFrame:
    """Lines, and the names of conversations with no id, count from the start of the file."""
    rows = [row.copy() for row in audited[0]]
    for row in rows:
        if row["line"] is not None:
            row["line"] += before.lines
        unnamed = re.fullmatch(r"(.*)#([0-9]+)", row["conversation"] or "")
        if unnamed and unnamed[1] == row["file"]:
            row["conversation"] = f"{unnamed[1]}#{int(unnamed[2]) + before.records}"
    return _table(rows)


def _table(rows: list[Row]) -> pandas.DataFrame:
    return pandas.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
