# shellcheck shell=bash
# Installs what ./dev needs: Debian's packages where Debian 12 has them, and the
# rest under target/tools, where hd-testkit looks for them.

tools=$PWD/target/tools

sample_packages=(
    git cmake ninja-build gcc libc6-dev python3 python3-psutil python3-yaml
    clang-22 llvm-22 llvm-22-tools mesa-vulkan-drivers libvulkan-dev
)
bench_packages=(ccache g++ time)
test_packages=(
    distcc gdb procps redis-server strace unzip vulkan-validationlayers
    llvm-22-dev libzstd-dev zlib1g-dev
    direnv fish man-db nix-bin shellcheck zsh
)

have() {
    command -v "$1" >/dev/null
}

# Stops with what to do by hand.
ask() {
    printf '%s\n' "./dev: $1" "${@:2}" >&2
    exit 1
}

debian() {
    local package missing=() sudo=()
    if ! have apt-get; then
        # Nothing here can say what is installed, so the user's word decides.
        [[ ${HD_DEV_HAVE_PACKAGES:-} ]] && return
        ask "this machine has no apt. Install its equivalents of Debian's" "  $*" \
            "with LLVM 22 in /usr/lib/llvm-22, then set HD_DEV_HAVE_PACKAGES=1."
    fi
    for package; do
        dpkg-query --show --showformat '${Status}\n' "$package" 2>/dev/null |
            grep 'ok installed' >/dev/null || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        have sudo || ask "as root, run" "  apt-get install ${missing[*]}"
        sudo=(sudo)
    fi
    echo "Installing from Debian: ${missing[*]}"
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_forge DIRECTORY PROGRAM PACKAGE...
conda_forge() {
    local prefix=$tools/$1 program=$2
    shift 2
    [[ -x $prefix/bin/$program ]] && return
    local create=(create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@")
    have micromamba || ask "Debian 12 lacks $*. Install micromamba, or run" \
        "  conda $(printf '%q ' "${create[@]}")"
    echo "Installing from conda-forge into $prefix: $*"
    micromamba "${create[@]}"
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

install_demo_tools() {
    debian "${sample_packages[@]}"
}

install_bench_tools() {
    debian "${sample_packages[@]}" "${bench_packages[@]}"
    conda_forge conda sccache 'sccache>=0.11'
}

install_test_tools() {
    if ! cargo fmt --version >/dev/null || ! cargo clippy --version >/dev/null; then
        ask "the checks need more of Rust. Run" "  rustup component add rustfmt clippy"
    fi
    have npm || test_packages+=(npm)
    debian "${sample_packages[@]}" "${bench_packages[@]}" "${test_packages[@]}"
    install_bench_tools
    install_new_git
    conda_forge spirv spirv-val spirv-tools
    conda_forge lint mypy ruff mypy
    offer_to_tests "$(node --print process.execPath)"
    install_codegraph 1.6.1
    install_codegraph 1.4.1
}
