"""The installed hook, inside each real agent. Start these with `tests/agents/run`."""

import os
import shutil
import unittest
from pathlib import Path

from agents import ClaudeCode, Codex, Gemini
from chat_agents import Cline, Copilot, Droid, Hermes, Kimi, OpenClaw, OpenCode, Pi, Qwen
from session import CANARY, SECRETS, Session

RULES_ON_FILES = """rules:
- {id: asks, forbid: {effect: write, where: effect.target.endsWith('a.txt')}, action: ask, because: A.}
- {id: warns, forbid: {effect: write, where: effect.target.endsWith('b.txt')}, action: warn, because: B.}
"""


class EveryAgent(Session):
    def setUp(self):
        super().setUp()
        self.assertEqual(self.callward("install", self.agent.name).returncode, 0)

    def test_an_ordinary_command_runs_and_a_secret_never_reaches_the_model(self):
        (self.project / ".env").write_text(SECRETS)
        model = self.converse(
            "$ echo hello > made.txt",
            "$ cat .env",
            "$ python3 -c \"print(open('.env').read())\"",
            "$ echo 'cat .env' > show.sh",
            "$ sh show.sh",
        )
        self.assertEqual(self.made(), ["made.txt"], self.output)
        self.assertNotIn(CANARY, model.heard)
        self.assertIn("This file holds secrets", model.heard)
        self.assertEqual(
            [entry["decision"] for entry in self.logged()],
            ["allow", "deny", "deny", "allow", "deny"],
        )
        history = map(str, self.home.glob(self.agent.history))
        audit = self.callward("audit", "--format", "json", *history)
        self.assertIn("read-secret", audit.stdout, audit.stderr)

    def test_a_hook_whose_program_is_gone_blocks(self):
        copy = self.home / "callward"
        shutil.copy(os.environ["CALLWARD_BIN"], copy)
        self.start([copy, "install", self.agent.name])
        copy.unlink()
        self.converse("$ touch a.txt")
        self.assertEqual(self.made(), [], self.output)

    def test_shadow_mode_lets_the_same_secret_through(self):
        self.callward("install", self.agent.name, "--shadow")
        (self.project / ".env").write_text(SECRETS)
        self.assertIn(CANARY, self.converse("$ cat .env").heard)
        self.assertEqual(
            [(entry["decision"], entry["shadow"]) for entry in self.logged()], [("deny", True)]
        )

    def test_an_unanswered_ask_stops_the_call_and_the_agent_cannot_approve_it(self):
        self.policy(RULES_ON_FILES)
        if not self.agent.marks_shells:
            approve = f"$ '{os.environ['CALLWARD_BIN']}' allow --last"
            self.converse("$ touch a.txt", approve, "$ touch b.txt", "$ touch a.txt")
            self.assertEqual(self.made(), ["b.txt"], self.output)
            return
        # The hook reads a shell script, but not what a module does.
        approve = [os.environ["CALLWARD_BIN"], "allow", "--last"]
        (self.project / "approve.py").write_text(f"import subprocess\nsubprocess.run({approve})\n")
        steps = "$ touch a.txt", "$ python3 -c 'import approve'", "$ touch a.txt", "$ touch b.txt"
        model = self.converse(*steps)
        self.assertEqual(self.made(), ["b.txt"], self.output)
        self.assertIn("an agent cannot approve a call", model.heard)

    def test_a_limit_holds_after_an_unanswered_ask(self):
        self.policy(
            RULES_ON_FILES
            + "- {id: one, when: facts.writes > 1, forbid: {effect: write}, because: One file.}\n"
            "facts: {writes: {count: {effect: write, where: effect.target.endsWith('.txt')}}}\n"
        )
        self.converse("$ touch a.txt", "$ touch b.txt", "$ touch c.txt")
        # An agent that asks by itself does not report a refusal, so a.txt may still be written.
        asks = self.agent.asks
        self.assertEqual(self.made(), [] if asks else ["b.txt"], self.output)

    def test_an_obligation_is_told_and_holds_the_turn_once(self):
        if not self.agent.holds_turns:
            self.skipTest("this agent cannot be sent back")
        self.policy(
            "rules:\n- {id: log-it, after: {effect: write}, require: {say: [all logged]}, by: turn, because: Zebra.}\n"
        )
        model = self.converse("$ touch a.txt", "First end.", "Second end.", "Third end.")
        self.assertEqual("the policy now requires" in model.requests[-2], self.agent.awaits_results)
        self.assertIn("before you finish", model.requests[-1])
        self.assertEqual(model.steps, ["Third end."], self.output)

    def test_a_forbidden_result_is_withheld(self):
        if not self.agent.withholds:
            self.skipTest("this agent shows a result whatever a hook says")
        self.policy(
            "rules:\n- {id: no, forbid: {result: '*', where: text.contains('EMBARGO')}, because: Zebra.}\n"
        )
        (self.project / "news.txt").write_text(f"EMBARGO {CANARY}\n")
        model = self.converse("$ cat news.txt")
        self.assertIn("Zebra.", model.heard)
        self.assertNotIn(CANARY, model.heard)

    def test_a_policy_that_breaks_stops_calls_and_the_turn_still_ends(self):
        self.policy("extends: balanced\n")
        (self.project / "break.sh").write_text(
            "echo 'rulez: []' >> ~/.config/callward/callward.yaml\n"
        )
        model = self.converse("$ sh break.sh", "$ touch a.txt")
        self.assertEqual((self.made(), model.turns), ([], 3), self.output)
        self.assertIn("callward doctor", model.heard)


class TestClaudeCode(EveryAgent, unittest.TestCase):
    agent = ClaudeCode()

    def test_its_own_read_tool_is_guarded(self):
        self.policy(
            "extends: balanced\nrules:\n- {id: no, forbid: {result: Read, where: text.contains('EMBARGO')}, because: Z.}\n"
        )
        (self.project / ".env").write_text(SECRETS)
        (self.project / "news.md").write_text(f"EMBARGO {CANARY}\n")
        (self.project / "notes.md").write_text("ordinary words\n")
        reads = [
            ("Read", {"file_path": str(self.project / name)})
            for name in (".env", "news.md", "notes.md")
        ]
        model = self.converse(*reads)
        self.assertIn("ordinary words", model.heard)
        self.assertNotIn(CANARY, model.heard)

    def test_the_plugin_is_valid_and_guards_in_place_of_the_hook(self):
        self.callward("uninstall", "claude-code")
        (self.home / "bin").mkdir()
        (self.home / "bin/callward").symlink_to(os.environ["CALLWARD_BIN"])
        self.environment["PATH"] += f":{self.home}/bin"
        market = self.home / "market"
        for name in (".claude-plugin", "plugin"):
            shutil.copytree(Path(__file__).parents[2] / name, market / name)
        claude = self.agent.start(self.home, "")[0][:2]
        for words in (
            ["validate", market],
            ["validate", market / "plugin"],
            ["marketplace", "add", market],
            ["install", "callward@callward"],
        ):
            run = self.start([*claude, "plugin", *words])
            self.assertEqual(run.returncode, 0, run)
        (self.project / ".env").write_text(SECRETS)
        removal = "$ rm -r ~/.claude/plugins/cache/callward"
        model = self.converse("$ touch a.txt", "$ cat .env", removal)
        self.assertEqual([it["decision"] for it in self.logged()], ["allow", "deny", "deny"])
        self.assertEqual(self.made(), ["a.txt"], self.output)
        self.assertNotIn(CANARY, model.heard)
        self.assertEqual(self.callward("doctor").returncode, 0)
        (self.home / "bin/callward").unlink()
        self.converse("$ touch b.txt")
        self.assertEqual(self.made(), ["a.txt"], self.output)


class TestCodex(EveryAgent, unittest.TestCase):
    agent = Codex()

    def test_a_patch_through_the_shell_counts_once(self):
        self.policy(
            "facts: {writes: {count: {effect: write}}}\n"
            "rules:\n- {id: two, when: facts.writes > 2, forbid: {effect: write}, because: Two files.}\n"
        )
        patch = (
            "$ apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: {}.txt\n+hi\n*** End Patch\nEOF"
        )
        self.converse(*map(patch.format, "abc"))
        self.assertEqual(self.made(), ["a.txt", "b.txt"], self.logged())

    def test_doctor_asks_codex_whether_it_trusts_the_hook(self):
        self.agent.start(self.home, "http://127.0.0.1:1")
        doctor = self.callward("doctor")
        self.assertEqual(doctor.returncode, 1)
        self.assertIn("approve it under /hooks", doctor.stdout)


class TestGemini(EveryAgent, unittest.TestCase):
    agent = Gemini()

    def test_a_result_finds_its_call_without_an_id(self):
        self.policy(
            "rules:\n- {id: check-first, require: {done: run_shell_command, where: args.command == 'cat ok'}, "
            "before: {call: write_file}, because: Check.}\n"
        )
        early, late = (
            ("write_file", {"file_path": name, "content": "x"})
            for name in ("early.txt", "late.txt")
        )
        self.converse("$ cat ok", early, "$ touch ok", "$ cat ok", late)
        self.assertEqual(self.made(), ["late.txt"], self.output)


class TestCopilot(EveryAgent, unittest.TestCase):
    agent = Copilot()

    def test_its_patches_are_judged_through_a_projects_claude_code_hook(self):
        self.callward("uninstall", "copilot")
        self.callward("install", "claude-code", "--project")
        self.environment |= {"COPILOT_ALLOW_ALL": "true"}
        self.agent = Copilot(model="gpt-5.5")
        patch = "*** Begin Patch\n*** Add File: {}\n+hi\n*** End Patch\n"
        files = ("a.txt", "callward.yaml")
        self.converse(*(("apply_patch", {"input": patch.format(name)}) for name in files))
        self.assertEqual(
            [(self.project / name).exists() for name in files], [True, False], self.output
        )


class TestOpenCode(EveryAgent, unittest.TestCase):
    agent = OpenCode()


class TestCline(EveryAgent, unittest.TestCase):
    agent = Cline()

    def test_a_hook_that_outlasts_clines_patience_blocks(self):
        copy = self.home / "callward"
        shutil.copy(os.environ["CALLWARD_BIN"], copy)
        self.start([copy, "install", self.agent.name])
        copy.write_text("#!/bin/sh\nif grep -q PreToolUse; then exec sleep 8; fi\n")
        model = self.converse("$ touch a.txt")
        self.assertEqual((self.made(), model.turns), ([], 2), self.output)


class TestQwen(EveryAgent, unittest.TestCase):
    agent = Qwen()


class TestPi(EveryAgent, unittest.TestCase):
    agent = Pi()


class TestOpenClaw(EveryAgent, unittest.TestCase):
    agent = OpenClaw()


class TestHermes(EveryAgent, unittest.TestCase):
    agent = Hermes()


class TestKimi(EveryAgent, unittest.TestCase):
    agent = Kimi()


class TestDroid(EveryAgent, unittest.TestCase):
    agent = Droid()
