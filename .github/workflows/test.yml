# This workflow has never been run. `.ci/run` is the whole check; here are the tests that need only Rust and Node.js.
name: Test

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

env:
  RUSTUP_TOOLCHAIN: "1.95.0"
  SHEETLAB_SOFFICE: none

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: npm ci --no-audit --no-fund --ignore-scripts --prefix studies/pages
      - run: cargo test --workspace --locked --no-fail-fast
      - name: Test the server with its pages
        run: cargo test --workspace --locked --test cli -- --ignored hosting::storage grid::calls
