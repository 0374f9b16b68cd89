name: Verify

# A pull request's code runs with a read-only token and no secrets, so forks are safe.
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: verify-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  docs:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: 1.26.x, check-latest: true}
      - run: make build
      # The `test` job checks every page, since a change to the code can affect any of them.
      - name: Annotate the change, and show what it does to the examples
        run: bin/docproof check --format github ${BASE:+--since "origin/$BASE"}
        env:
          BASE: ${{ github.base_ref }}

  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: 1.26.x, check-latest: true}
      - run: make test docs check-generated lint lint-wasm actionlint test-dist

  browser:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: 1.26.x, check-latest: true}
      - uses: actions/setup-node@v6
        with: {node-version: 22}
      # The runner has Firefox on PATH.
      - run: CHROMIUM="$(command -v google-chrome)" make test-browser

  conformance:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version: 1.26.x, check-latest: true}
      - run: make conformance
