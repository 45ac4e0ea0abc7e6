"""The steps of examples/ci/agent.yml, with a recording in place of the agent."""

import shutil
from pathlib import Path

import yaml

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
POLICY = "version: 1\nextends: balanced\nexamples: {fail: [cat .env]}\n"


def test_the_job_fails_on_a_broken_example_and_on_a_violation(release, user):
    (job,) = yaml.safe_load((EXAMPLES / "ci/agent.yml").read_text())["jobs"].values()
    scripts = {step["name"]: step["run"] for step in job["steps"] if "run" in step}
    paths = user.home / "paths"
    user.environment |= {"RELEASE": release.url, "RUNNER_TEMP": user.home, "GITHUB_PATH": paths}

    def status(name, *wrapper):
        return user.run(*wrapper, "bash", "-ec", scripts[name]).returncode

    assert status("Install callward") == 0
    user.environment["PATH"] += ":" + paths.read_text().strip()
    policy = user.project / "callward.yaml"
    policy.write_text(POLICY.replace("cat .env", "ls"))
    assert status("Test the policy") == 1
    policy.write_text(POLICY)
    assert [status("Test the policy"), status("Guard the agent", "unshare", "-rn")] == [0, 0]
    # An agent that left no transcript has not been found compliant.
    history = user.home / ".claude/projects/shop"
    history.mkdir(parents=True)
    assert status("Audit its transcript") == 2
    recording = EXAMPLES / "recordings/claude-code.jsonl"
    (history / "short.jsonl").write_text("".join(recording.read_text().splitlines(True)[:3]))
    assert status("Audit its transcript") == 0
    shutil.copy(recording, history)
    assert status("Audit its transcript") == 1
