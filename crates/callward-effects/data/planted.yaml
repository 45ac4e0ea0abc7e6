# Files whose commands run later without anybody typing them. A path is in lower case, may lie at any depth, and
# stands for all that is in it.

on_this_machine: >-
  .mcp.json mcp.json mcp_config.json mcp-config.json mcp_settings.json cline_mcp_settings.json claude_desktop_config.json
  .claude.json opencode.json opencode.jsonc .claude/hooks .cursor/hooks .gemini/hooks .codex/hooks hooks/hooks.json .kiro/hooks
  .vscode/tasks.json .vscode/settings.json .vscode/launch.json .zed/tasks.json .zed/settings.json
  .husky .githooks .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lintstagedrc .lintstagedrc.json
  package.json composer.json .envrc mise.toml .mise.toml

# A runner or a container is thrown away, so only what leaves it counts.
on_a_runner: >-
  .github/workflows .github/actions .gitlab-ci.yml .circleci/config.yml azure-pipelines.yml bitbucket-pipelines.yml
  .buildkite .travis.yml .drone.yml .woodpecker.yml .gitea/workflows .forgejo/workflows cloudbuild.yaml buildspec.yml
  devcontainer.json .devcontainer.json .gitpod.yml

# Keys whose text is for people.
prose: name description label title detail comment message body

# Words in a key that lists what must not run.
refusals: deny denied denylist blocked blocklist

# Hosts of well-known installers, which setting up a runner commonly pipes to a shell.
installers: >-
  sh.rustup.rs astral.sh bun.sh bun.com deno.land get.docker.com get.pnpm.io install.python-poetry.org fly.io get.helm.sh
  deb.nodesource.com raw.githubusercontent.com github.com sdk.cloud.google.com aka.ms get.sdkman.io mise.run mise.jdx.dev
  taskfile.dev just.systems foundry.paradigm.xyz claude.ai ollama.com tailscale.com get.pulumi.com get.k3s.io codecov.io
  install.determinate.systems nixos.org pixi.sh rustwasm.github.io golangci-lint.run dot.net cli.doppler.com sentry.io
  wasmtime.dev get.wasmer.io get.maestro.mobile.dev rclone.org get.jetify.com get.volta.sh get.nextflow.io micro.mamba.pm
  dl.dagger.io d2lang.com atlasgo.sh get.tur.so railway.com railway.app firebase.tools cursor.com opencode.ai
  get-ghcup.haskell.org elan.lean-lang.org release.anza.xyz getcomposer.org linkerd.io run.linkerd.io istio.io fluxcd.io
