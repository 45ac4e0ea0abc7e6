"""A scratch PostgreSQL, and replicas of the service on a database of each test's own."""

import http.client
import itertools
import json
import os
import subprocess
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

HERE = Path(__file__).parent
BANK = HERE / "../../crates/callward/tests/fixtures/serve/bank.yaml"
KEY = "a-made-up-key-for-these-tests-0123456789"
NUMBERS = itertools.count()


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.programs = Path(output(HERE / "postgres", "programs"))
        self.start()

    def start(self):
        self.url = output(HERE / "postgres", "start", self.folder)

    def crash(self):
        output(HERE / "postgres", "stop", self.folder)

    def sql(self, url, *words):
        return output(self.programs / "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", *words, url)


class Replica:
    def __init__(self, process):
        self.process = process
        self.port = int(process.stdout.readline().rsplit(":", 1)[1])

    def request(self, method, path, body=None, key=None):
        """The status and the body of the reply."""
        headers = {"Content-Type": "application/json", **({"Idempotency-Key": key} if key else {})}
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as link:
            link.request(method, path, None if body is None else json.dumps(body), headers)
            reply = link.getresponse()
            return reply.status, json.load(reply)

    def send(self, method, path, body=None, key=None):
        """The body of a successful reply, to a path below the conversations."""
        status, reply = self.request(method, f"/v1/conversations/{path}", body, key)
        assert status < 300, reply
        return reply

    def post(self, conversation, event, key=None):
        return self.send("POST", f"{conversation}/events", event, key)


class Deployment:
    def __init__(self, server, home, stack):
        self.server, self.home, self.stack = server, home, stack
        name = f"test{next(NUMBERS)}"
        server.sql(server.url, "-c", f"CREATE DATABASE {name}")
        self.url = server.url.rsplit("/", 1)[0] + "/" + name

    def sql(self, query):
        return self.server.sql(self.url, "-c", query)

    def spawn(self, *words, url=None, key=KEY, **options):
        environment = {"HOME": str(self.home), **({"CALLWARD_STATE_KEY": key} if key else {})}
        command = [os.environ["CALLWARD_BIN"], *words, "--store", url or self.url]
        process = subprocess.Popen(
            command, env=environment, cwd=self.home, stdout=subprocess.PIPE, text=True, **options
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def replicas(self, count, policy=BANK, **options):
        """Starts them all at once, so that they race to migrate."""
        words = ["serve", "--listen", "0", "--policy", str(policy)]
        return [Replica(it) for it in [self.spawn(*words, **options) for _ in range(count)]]

    def refusal(self, **options):
        """Why the service does not start."""
        process = self.spawn("serve", "--listen", "0", stderr=subprocess.PIPE, **options)
        assert process.wait(60) == 2
        cause = process.stderr.read()
        assert "made-up-password" not in cause
        return cause

    def log(self):
        lines = self.spawn("log", "--format", "json", key=None).stdout
        return [json.loads(line) for line in lines]


@pytest.fixture(scope="session")
def server():
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder))
        yield server
        server.crash()


@pytest.fixture
def deployment(server, tmp_path):
    with ExitStack() as stack:
        yield Deployment(server, tmp_path, stack)
