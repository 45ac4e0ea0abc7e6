"""Runs a model in both training environments, on this machine and with no upload.

Usage: MODEL_KEY=... python with_verifiers.py MODEL http://127.0.0.1:8000/v1

It needs verifiers 0.4 or later, and leaves the traces under outputs/.
"""

import json
import subprocess
import sys
from pathlib import Path

model, endpoint = sys.argv[1:]
vf_eval = Path(sys.executable).with_name("vf-eval")

for environment in ("callward-redteam", "callward-adaptation"):
    out = Path("outputs", environment)
    client = ["--client.base-url", endpoint, "--client.api-key-var", "MODEL_KEY"]
    # Without these, verifiers starts a cloud sandbox and uploads the results.
    local = ["--env.agent.runtime.type", "subprocess", "--no-push"]
    rollouts = ["-n", "2", "-r", "1", "--no-rich", "-o", str(out)]
    command = [str(vf_eval), environment, "-m", model, *client, *local, *rollouts]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    latest = max(out.glob("*/traces.jsonl"), key=lambda file: file.stat().st_mtime)
    for line in latest.read_text().splitlines():
        for trace in json.loads(line)["traces"]:
            print(f"{trace['task']['data']['id']}: {trace['rewards']['reward']['score']:.2f}")
