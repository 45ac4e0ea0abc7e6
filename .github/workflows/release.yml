# Builds a release's files. For a tag, it attaches them to a draft release; it publishes to no registry.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest Linux on offer, as a binary needs the C library that it was built on, or a later one.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The tag must name this version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(scripts/release version)"
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup toolchain install 1.95 --profile minimal && rustup override set 1.95
      - run: scripts/release build dist
      - uses: actions/upload-artifact@v5
        with:
          name: built-${{ matrix.runner }}
          path: dist/
          if-no-files-found: error

  gather:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v6
        with:
          pattern: built-*
          path: dist
          merge-multiple: true
      - run: scripts/release gather dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/v$(scripts/release version)"
      - name: Install from the files
        run: sh dist/install.sh --from "file://$PWD/dist" --to "$RUNNER_TEMP/bin"
      - uses: actions/upload-artifact@v5
        with:
          name: release
          path: dist/
      - name: Make a draft release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
