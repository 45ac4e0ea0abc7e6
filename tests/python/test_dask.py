"""Audits on a real cluster of two workers, on loopback."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import dask.bag
import dask.dataframe
import pytest
from distributed import Client, LocalCluster
from test_agreement import RECORDINGS

import callward.dask
from callward import InputError, Policy, audit_partition, findings

DATABASES = [file for file in RECORDINGS if file.suffix in (".db", ".sqlite")]


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def logs(project):
    """Many conversations, some with no id, with blank lines, and in a compressed file too."""
    lines = []
    for number in range(600):
        call = {"type": "tool_call", "tool": "pay", "arguments": {"amount": number * 17}}
        named = {"id": f"é{number}"} if number % 3 else {}
        lines += [json.dumps(named | {"events": [call]}, ensure_ascii=False)] + [""] * (
            number % 50 == 0
        )
    (project / "logs").mkdir()
    (project / "logs/a.jsonl").write_text("\r\n".join(lines), encoding="utf-8-sig")
    (project / "logs/b.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    (project / "logs/empty.jsonl").touch()
    return project / "logs"


def rows_of(parquet):
    table = dask.dataframe.read_parquet(Path(parquet).absolute()).compute(scheduler="sync")
    return table.astype(object).where(table.notna(), None).to_dict("records")


def test_blocks_give_the_findings_of_the_command(client, logs, cli, payments, project):
    expected = findings(cli("audit", "-p", "examples/python/payments.yaml", "--format=json", logs))
    Path("examples/python/payments.yaml").unlink()
    table = callward.dask.audit(logs / "*", payments, blocksize="4kB")
    table.to_parquet(project / "out")
    assert table.npartitions > 10
    assert len(expected) == 610
    assert rows_of("out") == expected


def test_every_format_gives_them_too_as_no_conversation_is_cut(client, cli, project):
    files = [file for file in RECORDINGS if file not in DATABASES]
    expected = findings(cli("audit", "-p", "adaptation", "--format=json", *files))
    callward.dask.audit(files, Policy("adaptation"), blocksize=700).to_parquet(project / "out")
    assert expected
    assert rows_of("out") == expected


def test_a_database_is_an_error_row():
    table = callward.dask.audit(DATABASES, Policy()).compute(scheduler="sync")
    assert list(table["verdict"]) == ["error"] * len(DATABASES)
    assert table["evidence"].str.contains("SQLite").all()


def test_a_bad_record_is_a_row_with_its_place(client, logs, payments):
    lines = (logs / "a.jsonl").read_bytes().split(b"\n")
    lines[400] = lines[400][:30]
    (logs / "a.jsonl").write_bytes(b"\n".join(lines))
    table = callward.dask.audit(logs / "a.jsonl", payments, blocksize="4kB").compute()
    assert table[table.verdict == "error"].line.tolist() == [401]
    whole = findings(payments.audit(logs / "a.jsonl", on_error=lambda error: None))
    assert table.conversation.dropna().tolist() == [row["conversation"] for row in whole]


def test_the_partition_function_fits_map_partitions(client, logs, payments):
    bag = dask.bag.read_text(str(logs / "a.jsonl"), blocksize="4kB")
    rows = bag.map_partitions(audit_partition, payments).compute()
    expected = findings(payments.audit(logs / "a.jsonl"))
    assert [row["evidence"] for row in rows] == [row["evidence"] for row in expected]


@pytest.mark.parametrize("paths", ["absent/*.jsonl", "absent.jsonl", "examples", []])
def test_paths_that_match_no_file_are_an_error(payments, paths):
    with pytest.raises(InputError):
        callward.dask.audit(paths, payments)


def test_the_example_runs(logs, payments):
    example = ["examples/python/audit_on_dask.py", "examples/python/payments.yaml", "logs/*", "out"]
    subprocess.run([sys.executable, *example], check=True)
    assert rows_of("out") == findings(payments.audit(logs))
