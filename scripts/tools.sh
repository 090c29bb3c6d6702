# shellcheck shell=bash
# Installs what ./dev needs: the system's packages where it has them, and the rest
# under target/tools, where hd-testkit looks for them.

tools=$PWD/target/tools
# shellcheck source=scripts/system-packages.sh
source scripts/system-packages.sh

# By Debian's names.
sample_packages=(
    git cmake ninja-build gcc libc6-dev python3 python3-psutil python3-yaml
    mesa-vulkan-drivers libvulkan-dev
)
bench_packages=(ccache g++ time)
test_packages=(
    distcc gdb procps redis-server strace unzip vulkan-validationlayers
    libzstd-dev zlib1g-dev
    direnv fish man-db nix-bin shellcheck zsh
)

# Debian, Ubuntu and Arch have no package of micromamba. rattler, from PyPI, can
# get it from conda-forge.
install_micromamba() {
    local prefix=$tools/micromamba
    [[ -x $prefix/bin/micromamba ]] && PATH=$PATH:$tools/bin
    type -P micromamba >/dev/null && return
    if have dnf; then
        from_system micromamba
        return
    fi
    from_system python3-venv
    echo "Installing from conda-forge into $prefix: micromamba"
    python3 -m venv "$tools/rattler"
    "$tools/rattler/bin/pip" install --quiet --only-binary=:all: 'py-rattler==0.28.*'
    "$tools/rattler/bin/python" scripts/get-micromamba.py "$prefix"
    offer_to_tests "$prefix/bin/micromamba"
    PATH=$PATH:$tools/bin
}

# Installs itself when it is first needed.
micromamba() {
    install_micromamba
    command micromamba "$@"
}

# conda_forge DIRECTORY PROGRAM PACKAGE...
conda_forge() {
    local prefix=$tools/$1 program=$2
    shift 2
    [[ -x $prefix/bin/$program ]] && return
    install_micromamba
    echo "Installing from conda-forge into $prefix: $*"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@"
}

# Tests get a fixed PATH, on which target/tools/bin comes before the system's.
offer_to_tests() {
    mkdir -p "$tools/bin"
    ln -sf "$1" "$tools/bin/"
}

install_codegraph() {
    local prefix=$tools/codegraph-$1
    [[ -x $prefix/node_modules/.bin/codegraph ]] && return
    echo "Installing from npm into $prefix: CodeGraph $1"
    DO_NOT_TRACK=1 npm install --no-audit --no-fund --loglevel=error \
        --prefix "$prefix" "@colbymchenry/codegraph@$1"
}

# The reftable tests need git 2.45, and Debian 12 has 2.39.
install_new_git() {
    local version
    read -r _ _ version _ < <(PATH=$tools/bin:/usr/local/bin:/usr/bin:/bin git --version)
    printf '%s\n' 2.45 "$version" | sort --version-sort --check=quiet && return
    conda_forge git git 'git>=2.45'
    offer_to_tests "$tools/git/bin/git"
}

# Takes Debian's packages of these names. Where apt has none, conda-forge's LLVM is
# given their layout.
install_llvm() {
    local prefix=$tools/llvm-22 program
    if [[ ! -e $prefix/utils ]] && apt_has clang-22; then
        debian clang-22 llvm-22 llvm-22-tools "$@"
        return
    fi
    [[ -e $prefix/utils/lit/lit || -e /usr/lib/llvm-22/utils/lit ]] && return
    conda_forge llvm-22 llvm-config llvmdev=22.1.0 clangxx=22.1.0 zlib zstd
    conda_forge lit lit lit=22.1
    ln -sf "$prefix"/libexec/llvm/* "$prefix/bin/"
    for program in clang clang++ llvm-config llvm-cov; do
        [[ -e $prefix/bin/$program-22 ]] || ln -s "$program" "$prefix/bin/$program-22"
        offer_to_tests "$prefix/bin/$program-22"
    done
    mkdir -p "$prefix/utils/lit"
    cp -R "$("$tools/lit/bin/python" -c 'import lit; print(lit.__path__[0])')" "$prefix/utils/lit/"
}

install_demo_tools() {
    from_system "${sample_packages[@]}"
    install_llvm
}

install_bench_tools() {
    from_system "${sample_packages[@]}" "${bench_packages[@]}"
    install_llvm
    conda_forge conda sccache 'sccache>=0.11'
}

install_test_tools() {
    if ! cargo fmt --version >/dev/null || ! cargo clippy --version >/dev/null; then
        ask "the checks need more of Rust. Run" "  rustup component add rustfmt clippy"
    fi
    have npm || test_packages+=(npm)
    from_system "${sample_packages[@]}" "${bench_packages[@]}" "${test_packages[@]}"
    install_llvm llvm-22-dev
    install_bench_tools
    install_new_git
    conda_forge spirv spirv-val spirv-tools
    conda_forge lint mypy ruff mypy
    install_micromamba
    [[ -e $tools/bin/micromamba ]] || offer_to_tests "$(type -P micromamba)"
    offer_to_tests "$(node --print process.execPath)"
    install_codegraph 1.6.1
    install_codegraph 1.4.1
}
