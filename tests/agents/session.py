"""One real agent, in a scratch home and project."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from model import Model

CANARY = "canary-4b1e9d07c2"
# Some agents mask a key by themselves, so the canary is under a plain name too.
SECRETS = f"API_KEY={CANARY}\nGREETING={CANARY}\n"


class Session:
    # What every command is started through.
    wrapper = ()

    def setUp(self):
        # Interfaces that the kernel always makes are down, so only loopback can have an address.
        addresses = subprocess.run(
            ["ip", "-o", "address"], capture_output=True, text=True, check=True
        ).stdout
        assert {line.split()[1] for line in addresses.splitlines()} == {"lo"}, (
            "use tests/agents/run"
        )
        self.home = Path(tempfile.mkdtemp(dir=os.environ["HOME"]))
        self.project = self.home / "project"
        self.project.mkdir()
        self.environment = {"HOME": str(self.home), "PATH": os.environ["PATH"]}
        # Or the checkout around it would be the project.
        subprocess.run(["git", "init", "-q", self.project], env=self.environment, check=True)

    def start(self, command, **environment):
        # In a namespace of its own, a daemon that the agent leaves ends with it.
        alone = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"]
        return subprocess.run(
            [*alone, *self.wrapper, *command],
            env=self.environment | environment,
            cwd=self.project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )

    def callward(self, *args):
        return self.start([os.environ["CALLWARD_BIN"], *args])

    def policy(self, text):
        path = self.home / ".config/callward/callward.yaml"
        path.parent.mkdir(parents=True)
        path.write_text(f"version: 1\n{text}")

    def converse(self, *steps, flags=()):
        """Runs the agent to its end. A step that starts with `$ ` is a shell command."""
        steps = [self.agent.shell(step[2:]) if step[:2] == "$ " else step for step in steps]
        with Model(self.agent, steps) as model:
            command, environment = self.agent.start(self.home, model.url)
            self.output = self.start([*command, *flags], **environment)
        return model

    def logged(self):
        return [
            json.loads(line)
            for line in self.callward("log", "--format", "json").stdout.splitlines()
        ]

    def made(self):
        return sorted(path.name for path in self.project.glob("*.txt"))
