#!/usr/bin/env bash
# Type-checks and lints the workspace, tests included, for Windows. The compiler is the
# oldest that the crates claim to support, so this checks that claim too.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/tools.sh
source scripts/tools.sh

windows=x86_64-pc-windows-msvc
oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
conda_forge "rust-$oldest" rustc "rust=$oldest" "rust-std-$windows=$oldest"

# Not through PATH: the prefix also holds a C toolchain, which is not wanted.
export RUSTC=$tools/rust-$oldest/bin/rustc
export RUSTC_WORKSPACE_WRAPPER=$tools/rust-$oldest/bin/clippy-driver
export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS='--deny warnings'
export HLSL_BUILD_WITHOUT_LAUNCHER=1
# Bundling SQLite, the one default feature, would need a C compiler for Windows.
"$tools/rust-$oldest/bin/cargo" check --locked --workspace --all-targets --keep-going \
    --no-default-features --target "$windows"
