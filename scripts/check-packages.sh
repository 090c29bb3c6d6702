#!/usr/bin/env bash
# Checks that every published crate packages with its licence and builds from
# the package alone, and that no library brings an embedder a terminal crate.
set -euo pipefail
cd "$(dirname "$0")/.."

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
terminal_crates='clap.*|anstream|anstyle.*|colored|comfy-table|console|crossterm'
terminal_crates+='|indicatif|is-terminal|owo-colors|termcolor|terminal_size'

fail() {
    echo "$0: $1" >&2
    exit 1
}

# The program is not published, but can be installed from its package.
published=(hd-cli)
for manifest in crates/*/Cargo.toml; do
    grep -q '^publish = false' "$manifest" || published+=("$(basename "$(dirname "$manifest")")")
done

for crate in "${published[@]}"; do
    [[ $crate == hlsl-* ]] || continue
    tree=$(cargo tree --quiet --locked --package "$crate" --all-features --edges normal \
        --target all --prefix none --format '{p}')
    if grep -E "^($terminal_crates) " <<<"$tree" | sort -u; then
        fail "$crate depends on the crates above"
    fi
done

# Cargo's own verification builds each crate's dependencies anew. Checking the
# packages in one workspace shows the same, and builds what they share once.
rm -rf "$target/package"
cargo package --quiet --locked --allow-dirty --no-verify "${published[@]/#/--package=}"
unpacked=$target/package/unpacked
mkdir "$unpacked"
cp Cargo.lock "$unpacked"
cat >"$unpacked/Cargo.toml" <<'END'
[workspace]
resolver = "3"
members = ["packages/*"]
[profile.dev]
debug = false
[patch.crates-io]
END
for crate in "${published[@]}"; do
    dir=$unpacked/packages/$crate
    mkdir -p "$dir"
    # With their old times, changed sources would look built already.
    tar --extract --touch --strip-components=1 --directory "$dir" \
        --file "$target/package/$crate"-[0-9]*.crate
    cmp --silent LICENSE "$dir/LICENSE" || fail "the package of $crate lacks LICENSE"
    echo "$crate = { path = \"packages/$crate\" }" >>"$unpacked/Cargo.toml"
done
# One at a time, so that none leans on a feature that another turns on.
for crate in "${published[@]}"; do
    cargo check --quiet --offline --package "$crate" \
        --manifest-path "$unpacked/Cargo.toml" --target-dir "$target"
done
echo "Packaged: ${published[*]}"
