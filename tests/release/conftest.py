"""A release of the binary under test, a server for it on loopback, and a user with a scratch home."""

import functools
import http.server
import os
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@contextmanager
def _serving(handler):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Release:
    def __init__(self, folder, url):
        self.folder, self.url = folder, url
        (self.archive,) = folder.glob("callward-*.tar.gz")


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with _serving(files) as url:
        subprocess.run([ROOT / "scripts/release", "build", folder, "binary"], check=True)
        subprocess.run([ROOT / "scripts/release", "gather", folder, url], check=True)
        yield Release(folder, url)


class User:
    def __init__(self, home):
        self.home, self.project = home, home / "project"
        self.project.mkdir(parents=True)
        self.environment = {"HOME": str(home), "PATH": "/usr/bin:/bin"}

    def run(self, *command, text=""):
        options = {"env": self.environment, "cwd": self.project, "capture_output": True}
        return subprocess.run(command, input=text, text=True, timeout=120, **options)

    def callward(self, *words, text=""):
        return self.run(os.environ["CALLWARD_BIN"], *words, text=text)


@pytest.fixture
def user(tmp_path):
    return User(tmp_path / "a home")
