#!/usr/bin/env bash
# Installs hd outside the checkout, from its packages and from this repository's last
# commit, and has each run the sample's shaders.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/tools.sh
source scripts/tools.sh

install_demo_tools
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# try NAME CARGO-INSTALL-ARGUMENTS...
try() {
    local dir=$scratch/$1
    cargo install --quiet --debug --target-dir "$target" --root "$dir" "${@:2}"
    "$target/debug/make-sample" "$dir/sample"
    env -i -C "$dir/sample/workspace/offload-test-suite" HOME="$dir/sample/home" \
        PATH="$dir/bin:$PATH" hd test clang-vk
    echo "Installed from $1, hd passes the sample's tests."
}

cargo build --quiet --locked --bin make-sample
scripts/check-packages.sh
try packages --offline --path "$target/package/unpacked/packages/hd-cli"
try git --locked --git "file://$PWD" --rev "$(git rev-parse HEAD)" hd-cli
