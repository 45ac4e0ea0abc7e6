import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

# Before any framework is imported, and for every process that a test starts.
os.environ.update(
    OPENAI_AGENTS_DISABLE_TRACING="1",
    LANGSMITH_TRACING="false",
    LANGCHAIN_TRACING_V2="false",
    OTEL_SDK_DISABLED="true",
    HF_HUB_DISABLE_TELEMETRY="1",
    DO_NOT_TRACK="1",
    PYDANTIC_AI_NO_BANNER="1",
    WANDB_MODE="disabled",
)
os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))

from callward import Policy

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """A scratch project with the examples in it, under a scratch home."""
    home = tmp_path.resolve()
    shutil.copytree(REPOSITORY / "examples", home / "project" / "examples")
    monkeypatch.setenv("HOME", str(home))
    for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(home / "project")
    yield home / "project"
    if chats := sys.modules.get("chats"):
        chats.Chat.closing.close()


@pytest.fixture
def payments():
    return Policy("examples/python/payments.yaml")


@pytest.fixture
def cli():
    """Runs the real command, and gives each line of JSON that it prints."""

    def run(*arguments, status=0):
        command = [os.environ["CALLWARD_BIN"], *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, check=False)
        assert done.returncode in (status, 1), done.stderr.decode()
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run
