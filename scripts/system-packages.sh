# shellcheck shell=bash
# Installs packages, given by Debian's names, with apt, dnf or pacman.

# Those that another system calls otherwise.
other_names='
debian                  fedora                    arch
g++                     gcc-c++                   gcc
libc6-dev               glibc-devel               glibc
libvulkan-dev           vulkan-loader-devel       vulkan-headers,vulkan-icd-loader
libzstd-dev             libzstd-devel             zstd
mesa-vulkan-drivers     mesa-vulkan-drivers       vulkan-swrast
ninja-build             ninja-build               ninja
nix-bin                 nix                       nix
npm                     nodejs-npm                npm
procps                  procps-ng                 procps-ng
python3                 python3                   python
python3-psutil          python3-psutil            python-psutil
python3-venv            python3                   python
python3-yaml            python3-pyyaml            python-yaml
redis-server            valkey-compat-redis       valkey
shellcheck              ShellCheck                shellcheck
vulkan-validationlayers vulkan-validation-layers  vulkan-validation-layers
zlib1g-dev              zlib-ng-compat-devel      zlib
'

have() {
    command -v "$1" >/dev/null
}

# Stops with what to do by hand.
ask() {
    printf '%s\n' "./dev: $1" "${@:2}" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        ask "as root, run" "  $*"
    fi
}

# names_on SYSTEM PACKAGE...
names_on() {
    local system=$1 package debian fedora arch
    for package in "${@:2}"; do
        read -r debian fedora arch < <(grep "^$package " <<<"$other_names") || true
        [[ $debian ]] || fedora=$package arch=$package
        if [[ $system == fedora ]]; then echo "$fedora"; else echo "$arch"; fi
    done | tr , '\n' | sort -u
}

apt_lacks() {
    ! dpkg-query --show --showformat '${Status}\n' "$1" 2>/dev/null | grep 'ok installed' >/dev/null
}

update_apt() {
    [[ ${apt_is_updated:-} ]] || as_root apt-get update -qq
    apt_is_updated=1
}

apt_has() {
    have apt-get || return 1
    apt_lacks "$1" || return 0
    update_apt
    apt-get install --simulate "$1" &>/dev/null
}

debian() {
    local package missing=()
    have apt-get || ask "this needs apt, for" "  $*"
    for package; do
        if apt_lacks "$package"; then missing+=("$package"); fi
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || have sudo || ask "as root, run" "  apt-get install ${missing[*]}"
    echo "Installing with apt: ${missing[*]}"
    update_apt
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

from_system() {
    local package missing=() install
    if [[ ${HD_DEV_HAVE_PACKAGES:-} ]]; then
        return
    elif have apt-get; then
        debian "$@"
        return
    elif have dnf; then
        install=(dnf install --assumeyes)
        for package in $(names_on fedora "$@"); do
            rpm --query --quiet --whatprovides "$package" || missing+=("$package")
        done
    elif have pacman; then
        install=(pacman --sync --needed --noconfirm)
        for package in $(names_on arch "$@"); do
            pacman --deptest "$package" >/dev/null || missing+=("$package")
        done
    else
        # Nothing here can say what is installed, so the user's word decides.
        ask "this machine has no apt, dnf or pacman. Install its equivalents of Debian's" \
            "  $*" "and then set HD_DEV_HAVE_PACKAGES=1."
    fi
    ((${#missing[@]})) || return 0
    echo "Installing with ${install[0]}: ${missing[*]}"
    as_root "${install[@]}" "${missing[@]}"
}
