"""The build backend: maturin's, with the native `callward` command among the wheel's scripts.

maturin builds a module or a command, never both. A Python entry point would do for neither, since
a hook runs on every tool call and cannot wait for an interpreter to start.
"""

import json
import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import maturin

SCRIPTS = Path(__file__).parent / "data" / "scripts"
Settings = Mapping[str, Any] | None

# maturin would warn that it is not the backend.
os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    with _scripts():
        return str(maturin.build_sdist(sdist_directory, config_settings))


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Settings = None
) -> str:
    with _scripts():
        return str(maturin.prepare_metadata_for_build_wheel(metadata_directory, config_settings))


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with _command(config_settings):
        return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))


def build_editable(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    with _command(config_settings):
        return str(maturin.build_editable(wheel_directory, config_settings, metadata_directory))


@contextmanager
def _command(config_settings: Settings) -> Iterator[None]:
    """Builds the command, and keeps it for a while where maturin packs scripts from."""
    if shutil.which("cargo") is None:
        raise SystemExit("building callward needs Rust: see https://rustup.rs")
    options = maturin.get_maturin_pep517_args(config_settings)
    profile = options[options.index("--profile") + 1] if "--profile" in options else "release"
    cargo = ["cargo", "build", "--profile", profile, "--locked", "--package", "callward"]
    reporting = "--message-format=json-render-diagnostics"
    built = subprocess.run([*cargo, reporting], stdout=subprocess.PIPE, check=True)
    messages = map(json.loads, built.stdout.splitlines())
    (executable,) = (message["executable"] for message in messages if message.get("executable"))
    with _scripts():
        shutil.copy(executable, SCRIPTS)
        yield


@contextmanager
def _scripts() -> Iterator[None]:
    """maturin needs this folder for every step, and allows no placeholder in it for git to keep."""
    SCRIPTS.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        shutil.rmtree(SCRIPTS.parent)
