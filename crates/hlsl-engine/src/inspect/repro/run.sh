#!/usr/bin/env bash
# Runs the failing test on a copy of files/, in work/. report.md describes the failure.
#
#   ./run.sh               compile the shader, and run it
#   ./run.sh --no-compile  run the module that is here, with no compiler
#
# Programs come from tools/bin, if that is here, and else from PATH.
# Exit status: 1 if the test fails, 0 if it passes, 2 if it cannot get that far.
set -u -o pipefail
here=$(cd "$(dirname "$0")" && pwd)
option=${1:-} has_reached_failure=
export PATH=$here/tools/bin:$PATH
export LD_LIBRARY_PATH=$here/tools/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
# Some programs that unpack archives drop the modes.
chmod -f +x "$here"/tools/bin/*
mkdir -p "$here/work" && cp -R "$here/files/." "$here/work" && cd "$here/work" || exit 2

command_not_found_handle() {
    echo "$1 is not on PATH; report.md says which version failed." >&2
    : >"$here/work/.missing"
    return 127
}
rm -f .missing

# As LLVM's: a crash counts as a failure only with --crash.
not() {
    local wants_crash=0 status
    [[ $1 == --crash ]] && wants_crash=1 && shift
    "$@"
    status=$?
    ((status && (status > 128) == wants_crash))
}

# The driver of that name, unless one is chosen already.
use_driver() {
    local manifest
    [[ ${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-} ]] && return
    for manifest in {/etc,/usr/local/share,/usr/share}/vulkan/icd.d/"$1"; do
        [[ -f $manifest ]] || continue
        echo "Using $manifest; VK_DRIVER_FILES chooses another driver." >&2
        export VK_DRIVER_FILES=$manifest VK_ICD_FILENAMES=$manifest
        return
    done
    echo "There is no $1 here; VK_DRIVER_FILES chooses a driver." >&2
}

lacks_device() {
    grep -Eq 'Failed to create Vulkan instance|No device available' "$1"
}

needs_compiler() {
    [[ $option == --no-compile ]] || return 0
    echo "The compiler is what fails, so there is no module to run." >&2
    exit 2
}

run() {
    local status
    echo "+ $1" >&2
    eval "$1" >.output 2>&1
    status=$?
    cat .output
    [[ -e .missing || $status == 127 ]] && exit 2
    # Under the validation layer, a command can do wrong and still succeed.
    if ((status)) || { [[ $1 != not\ * ]] && grep -q 'Validation Error: ' .output; }; then
        if [[ ! $has_reached_failure ]]; then
            echo "This is not the reported failure: there, this command succeeded." >&2
            exit 2
        elif lacks_device .output && ! lacks_device "$here/output.txt"; then
            echo "This is not the reported failure: no device was found." >&2
            exit 2
        fi
        echo "The test fails here. output.txt has the failure that was reported." >&2
        exit 1
    fi
}

compile() {
    [[ $option == --no-compile ]] || run "$1"
}

