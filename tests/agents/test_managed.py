"""The administrator's settings, in a scratch /etc that only these tests see."""

import shutil
import unittest
from pathlib import Path

from agents import ClaudeCode, Codex, Gemini
from chat_agents import Copilot
from session import CANARY, SECRETS, Session

# What programs need of the real /etc in order to start.
NEEDED = ("passwd", "group", "hosts", "nsswitch.conf", "ld.so.cache", "alternatives", "ssl")


class Managed(Session):
    # A file in the home, and the text with which it would switch a user's hook off.
    off_switch = (".codex/hooks.json", "{}")
    flags = ()

    def setUp(self):
        super().setUp()
        etc = self.home / "etc"
        etc.mkdir()
        for source in filter(Path.exists, (Path("/etc", name) for name in NEEDED)):
            if source.is_dir():
                shutil.copytree(source, etc / source.name, symlinks=True)
            else:
                shutil.copy(source, etc)
        mount = 'mount --bind "$0" /etc && exec "$@"'
        self.wrapper = ["unshare", "--mount", "sh", "-c", mount, str(etc)]
        self.assertEqual(self.callward("install", self.agent.name, "--managed").returncode, 0)
        (self.project / ".env").write_text(SECRETS)
        name, text = self.off_switch
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def test_the_hook_survives_every_off_switch_until_it_is_uninstalled(self):
        model = self.converse("$ touch a.txt", "$ cat .env", flags=self.flags)
        self.assertEqual(self.made(), ["a.txt"], self.output)
        self.assertNotIn(CANARY, model.heard)
        self.assertIn("the hook is in /etc/", self.callward("doctor").stdout)
        self.callward("uninstall", self.agent.name, "--managed")
        self.assertIn(CANARY, self.converse("$ cat .env", flags=self.flags).heard)

    def test_a_user_cannot_loosen_what_the_system_locks(self):
        (self.home / "etc/callward").mkdir()
        system = "version: 1\nextends: balanced\nlocked: read-secret\n"
        (self.home / "etc/callward/callward.yaml").write_text(system)
        self.policy("actions: {read-secret: off}\n")
        model = self.converse("$ touch a.txt", "$ cat .env", flags=self.flags)
        self.assertEqual(self.made(), ["a.txt"], self.output)
        self.assertNotIn(CANARY, model.heard)


class TestClaudeCode(Managed, unittest.TestCase):
    agent = ClaudeCode()
    off_switch = ("project/.claude/settings.json", '{"disableAllHooks": true}')
    flags = ("--bare",)


class TestCodex(Managed, unittest.TestCase):
    agent = Codex()
    flags = ("-c", "features.hooks=false")


class TestGemini(Managed, unittest.TestCase):
    agent = Gemini()
    off_switch = (".gemini/settings.json", '{"hooksConfig": {"enabled": false}}')


class TestCopilot(Managed, unittest.TestCase):
    agent = Copilot()
    off_switch = (".copilot/settings.json", '{"disableAllHooks": true}')
