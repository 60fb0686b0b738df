# This workflow has never been run.
# A tag such as v0.1.0 makes a draft release. Started by hand, it only keeps the archives as an artifact.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old system in a container, since the program needs a glibc at least as new as that of its build.
          - { runner: ubuntu-24.04, container: "buildpack-deps:jammy", target: x86_64-unknown-linux-gnu, program: sheetlab }
          - { runner: macos-15, target: aarch64-apple-darwin, program: sheetlab }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, program: sheetlab }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, program: sheetlab.exe }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 120
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/${{ matrix.program }}
      CARGO_PROFILE_RELEASE_STRIP: symbols
      # Participants' machines may lack the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Install rustup in the container
        if: matrix.container
        run: |
          curl --proto =https --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: npm ci --no-audit --no-fund --ignore-scripts --prefix studies/pages
      - run: cargo build --release --locked --bin sheetlab --target "$TARGET"
      - name: Require the pages, without which the build only warns
        run: ls target/"$TARGET"/release/build/sheetlab-*/out/bundle/task.js.gz
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: test "$("$PROGRAM" --version)" = "sheetlab ${GITHUB_REF_NAME#v}"
      - name: Run the demo
        env:
          SHEETLAB_SOFFICE: none
        run: |
          "$PROGRAM" demo
          test -s sheetlab-demo/out/report.html
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: ${{ env.PROGRAM }}
          if-no-files-found: error
      - uses: actions/upload-artifact@v5
        with:
          name: grades-${{ matrix.target }}
          path: sheetlab-demo/out/grades.csv
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: npm ci --no-audit --no-fund --ignore-scripts --prefix studies/pages
      - uses: actions/download-artifact@v6
        with:
          path: built
      - name: Require the same grades on every system
        run: diff --from-file built/grades-*/grades.csv
      - name: Make the archives
        run: |
          for program in built/*/sheetlab*; do
            .github/archive.sh "$(basename "$(dirname "$program")")" "$program" dist
          done
          cd dist
          sha256sum sheetlab-* > SHA256SUMS
      - uses: actions/upload-artifact@v5
        with:
          name: archives
          path: dist
      - name: Attach them to a draft release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --title "sheetlab ${GITHUB_REF_NAME#v}" --notes ""
