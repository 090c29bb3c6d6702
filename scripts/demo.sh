#!/usr/bin/env bash
# The tour that `./dev demo` gives. Its argument holds hd and make-sample.
set -euo pipefail
programs=$1
demo=$(mktemp -d "${TMPDIR:-/tmp}/hd-demo.XXXX")

say() {
    printf '\n'
    printf '# %s\n' "$@"
}

show() {
    printf '\n%s$ %s\n' "${PWD##*/}" "$*"
    "$@"
}

say "Making a sample workspace in $demo:" \
    "miniatures of LLVM, DXC, the offload test suite and its golden images."
"$programs/make-sample" "$demo"
cp "$programs/hd" "$demo/bin/"
cat >"$demo/enter" <<END
# Source this from bash or zsh. It keeps your own settings and cache out of the sample.
unset \$(env | sed -n 's/^\\(HLSL_[A-Z_]*\\)=.*/\\1/p') VK_DRIVER_FILES VK_ICD_FILENAMES
export PATH=$(printf %q "$demo/bin"):\$PATH
export GIT_CONFIG_GLOBAL=$(printf %q "$demo/home/.gitconfig")
export XDG_CONFIG_HOME=$(printf %q "$demo/home/.config")
export XDG_CACHE_HOME=$(printf %q "$demo/home/.cache")
export CCACHE_DIR=\$XDG_CACHE_HOME/ccache
cd $(printf %q "$demo/workspace")
END
# shellcheck source=/dev/null
source "$demo/enter"

say "One command builds LLVM, then the suite, and runs its shaders on lavapipe."
cd offload-test-suite
show hd test clang-vk

say "A change to both the compiler and its tests gets a worktree in each."
cd ..
show hd new division
cd offload-test-suite.division
show hd info

say "The sample's Clang cannot divide. Expect it to, and the test fails."
show sed -i /XFAIL/d test/Feature/HLSLLib/divide.test
status=0
show hd test clang-vk Feature/HLSLLib/divide.test || status=$?
((status == 1))

say "Teach the paired Clang to divide. The next run picks up the edit."
show sed -i '/== .\/.)/,+1d' ../llvm-project.division/llvm/lib/Target/SPIRV/SPIRVSelector.c
show hd ls
show hd test clang-vk

say "The workspace is yours to play in:"
printf '\n  source %q\n  hd --help\n' "$demo/enter"
