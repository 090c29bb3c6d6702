#!/usr/bin/env bash
# Usage: windows-test.sh [wine] PROGRAM [ARGUMENT...]
# Cargo's runner for a Windows test program. It leaves out the tests that
# windows-skips.txt lists for it, and says why.
set -euo pipefail

program=$1
[[ $program == wine ]] && program=$2
program=${program##*[/\\]}
suite=$CARGO_PKG_NAME/${program%-*}

skips=()
while IFS= read -r line; do
    read -r listed tests <<<"$line"
    case $line in
        '#'* | '') ;;
        [!\ ]*) reason=${line%:} ;;
        *)
            [[ $listed == "$suite" ]] || continue
            echo "skipped $suite ${tests:-(all of it)}: $reason"
            [[ $tests ]] || exit 0
            skips+=(--skip "$tests")
            ;;
    esac
done < <(tr -d '\r' <"$(dirname "$0")/windows-skips.txt")

exec "$@" "${skips[@]}"
