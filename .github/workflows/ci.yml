name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  # The tests that need neither the sample workspace nor Debian's LLVM.
  PORTABLE_TESTS: >-
    --lib --bins --test files --test waiting --test templates --test stored_job
    --test triage --test xfail --test visual_studio

jobs:
  debian:
    strategy:
      fail-fast: false
      matrix:
        # The second runs hd.exe and its tests under Wine.
        command: [test, windows]
    runs-on: ubuntu-latest
    timeout-minutes: 150
    # Debian 12, whose packages ./dev installs, with Rust and git.
    container:
      image: rust:1.95-bookworm
      # Reaps the orphans that the fault tests make.
      options: --init
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: rustup component add clippy rustfmt
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ./dev ${{ matrix.command }}

  native:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      # The fixtures are compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy --no-self-update
      - name: Give the test kit GNU's install
        if: runner.os == 'macOS'
        run: |
          brew install coreutils
          echo "$(brew --prefix coreutils)/libexec/gnubin" >>"$GITHUB_PATH"
      - name: Leave out the tests that windows-skips.txt lists
        if: runner.os == 'Windows'
        # By its path, since Windows' own bash.exe would start WSL.
        run: |
          runner="['$(cygpath -m "$BASH")', '$(cygpath -m "$PWD")/scripts/windows-test.sh']"
          mkdir -p .cargo
          printf '%s\n' '[target.x86_64-pc-windows-msvc]' "runner = $runner" >>.cargo/config.toml
      - run: cargo build --locked --bin hd
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - run: xargs cargo test --locked --workspace --no-fail-fast <<<"$PORTABLE_TESTS"
      - name: Enter the real Visual Studio, and compile with it
        if: runner.os == 'Windows'
        # The runner lacks a GPU and Python's packages, so only these two checks count.
        run: |
          target/debug/hd doctor --json | tee doctor.json || true
          jq -e 'any(.checks[]; .name == "msvc" and (.message | startswith("entered")))' doctor.json
          jq -e 'any(.checks[]; .name == "compiler" and (.message | contains("cl.exe")))' doctor.json
