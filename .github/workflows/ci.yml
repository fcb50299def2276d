name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  # Every suite. The scripts install code-server and the agents; the runner has Chrome and PostgreSQL.
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Let the tests make network namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: vsix
          path: quipu.vsix
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: screenshots
          path: test-results
          if-no-files-found: ignore

  # The build, the installed command, and the extension in desktop VS Code. Many other tests need
  # Linux: its namespaces, /proc, GNU tools or bash 5. Windows has no code-server either.
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - run: npm run package
      - name: Test the packages, the ledger, the merge and the text
        run: >-
          npx vitest run --project core
          test/install test/soak/install-from-git test/scripts/package
          test/ledger/sqlite-store test/ledger/verify test/ledger/volumes test/ledger/lease
          test/merge test/discord/text
      - name: Test in desktop VS Code
        if: ${{ !cancelled() }}
        run: ${{ runner.os == 'Linux' && 'xvfb-run --auto-servernum' || '' }} npm run test:desktop
