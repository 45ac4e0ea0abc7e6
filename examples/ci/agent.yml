# For .github/workflows/. Tests the project's policy, and audits what a coding agent did in this job.
# Set the repository's variable CALLWARD_RELEASE to the address of a release's files.
name: agent

on:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  agent:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - name: Install callward
        env:
          RELEASE: ${{ vars.CALLWARD_RELEASE }}
        run: |
          curl -fsSL "$RELEASE/install.sh" -o "$RUNNER_TEMP/install.sh"
          sh "$RUNNER_TEMP/install.sh" --from "$RELEASE" --to "$RUNNER_TEMP/bin"
          echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"
      - name: Test the policy
        run: callward test --policy callward.yaml
      - name: Guard the agent
        run: |
          callward trust
          callward install claude-code

      # Run the agent here.

      - name: Audit its transcript
        if: ${{ !cancelled() }}
        run: callward audit --strict ~/.claude/projects
