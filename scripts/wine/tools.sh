# shellcheck shell=bash
# Installs a Windows machine's tools under target/tools/wine, and Wine to run them.
# It is sourced after scripts/tools.sh.

# shellcheck disable=SC2154
windows=$tools/wine
windows_target=x86_64-pc-windows-gnu
mingw=x86_64-w64-mingw32

export WINEPREFIX=$windows/prefix WINEDEBUG=-all

# once NAME: has install_NAME fill the directory NAME, unless it did so to its end before.
once() {
    local dir=$windows/$1
    [[ -e $dir.done ]] && return
    echo "Installing for Windows into $dir"
    rm -rf "$dir"
    "install_$1" "$dir"
    touch "$dir.done"
}

windows_packages() {
    micromamba create --yes --quiet --override-channels -c conda-forge --platform win-64 --prefix "$@"
}

# rustup may have no other target to give, so the standard library is built from its source.
install_rust() {
    local version work=$1/work library=$1/lib/rustlib/$windows_target/lib part
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    conda_forge wine/rust rustc "rust=$version" "rust-src=$version"
    mkdir -p "$work/src" "$library"
    touch "$work/src/lib.rs"
    printf '%s\n' '[package]' 'name = "empty"' 'edition = "2024"' '[workspace]' >"$work/Cargo.toml"
    RUSTC=$1/bin/rustc RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Cembed-bitcode=yes "$1/bin/cargo" build --quiet --release \
        -Zbuild-std=std,test --target "$windows_target" \
        --manifest-path "$work/Cargo.toml" --target-dir "$work/target"
    cp "$work/target/$windows_target"/release/deps/lib*.{rlib,rmeta} "$library"
    local rustc=(env RUSTC_BOOTSTRAP=1 "$1/bin/rustc" --target "$windows_target" -O)
    local source=$1/lib/rustlib/src/rust/library
    for part in rsbegin rsend; do
        "${rustc[@]}" --emit=obj -o "$library/$part.o" "$source/rtstartup/$part.rs"
    done
    # For the launcher. Cargo builds it to unwind, like the rest.
    rm -f "$library"/libpanic_abort-*
    "${rustc[@]}" --edition 2024 --crate-type rlib --crate-name panic_abort -Cpanic=abort \
        -Zforce-unstable-if-unmarked --out-dir "$library" "$source/panic_abort/src/lib.rs"
    rm -rf "$work" "$library"/libempty-*
}

# Python 3.12 crashes under Wine 8. CMake and Ninja are their makers' own wheels.
install_python() {
    windows_packages "$1" python=3.11
    # It holds only pip, and on Windows is the same name as Lib.
    rm -r "${1:?}/lib"
    cp -rL /usr/lib/llvm-22/utils/lit/lit "$1/Lib/site-packages"
    # Debian's lit lets XPASS pass. The sample undoes that in memory, which Windows' workers lack.
    sed -i '/^XPASS /s/False/True/' "$1/Lib/site-packages/lit/Test.py"
    "$1/../pip/bin/pip" install --quiet --root-user-action ignore --platform win_amd64 --python-version 3.11 --only-binary :all: \
        --target "$1/Lib/site-packages" cmake ninja psutil pyyaml
}

install_pip() {
    conda_forge wine/pip pip pip
}

install_gcc() {
    windows_packages "$1" m2w64-gcc
}

# From Debian's source: MSYS2's own build hangs under Wine, as its sh does.
install_git() {
    local work=$1/work header
    mkdir -p "$work/lists/partial" "$work/include"
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' |
        sort | head -n 1 >"$work/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$work/sources.list" -o Dir::Etc::sourceparts=-
        -o "Dir::State::lists=$work/lists" -o Dir::Cache="$work" -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    (cd "$work" && "${apt[@]}" source --download-only --tar-only git)
    tar --extract --strip-components 1 --directory "$work" --file "$work"/git_*.orig.tar.?z
    # Only on Windows does a header's name match in any letter case.
    for header in $(cd "$work" && sed -n 's/^# *include *<\(\w*[A-Z]\w*\.h\)>.*/\1/p' ./*.[ch] compat/{,*/}*.[ch]); do
        echo "#include <${header,,}>" >"$work/include/$header"
    done
    make --quiet --directory "$work" --jobs "$(nproc)" git.exe \
        uname_S=MINGW uname_O=Msys uname_M=x86_64 uname_R=3 MSYSTEM=MINGW64 \
        CC="$mingw-gcc" AR="$mingw-ar" RC="$mingw-windres -O coff" \
        CFLAGS='-O1 -w -Iinclude -UDETECT_MSYS_TTY' LDFLAGS=-static prefix=/ \
        NO_OPENSSL=1 NO_CURL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_ICONV=1 USE_LIBPCRE= USE_LIBPCRE2= USE_NED_ALLOCATOR=
    mkdir "$1/bin"
    install --strip --strip-program "$mingw-strip" "$work/git.exe" "$1/bin"
    ln "$1/bin/git.exe" "$1/bin/git-upload-pack.exe"
    ln "$1/bin/git.exe" "$1/bin/git-receive-pack.exe"
    cp "$work/git-submodule.sh" "$1/bin/git-submodule"
    rm -rf "$work"
}

install_sh() {
    mkdir "$1"
    "$windows/rust/bin/rustc" --edition 2024 -O -Cstrip=symbols -Dwarnings --target "$windows_target" \
        -o "$1/sh.exe" scripts/wine/sh.rs
}

install_prefix() {
    wine wineboot --init </dev/null &>/dev/null
    wine winecfg -v win10 </dev/null &>/dev/null
    wineserver --wait
    "$mingw-gcc" -shared -o "$1/drive_c/windows/system32/bcryptprimitives.dll" scripts/wine/random.c
}

install_windows_tools() {
    debian wine wine64 gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev make xz-utils llvm-22-tools
    mkdir -p "$windows"
    local name
    for name in rust pip python gcc git sh prefix; do
        once "$name"
    done
}

# Has Cargo build for Windows, and Wine find the tools.
enter_windows() {
    local dir dirs=(git/bin sh python python/Library/bin python/Lib/site-packages/cmake/data/bin
        python/Lib/site-packages/bin gcc/Library/mingw-w64/bin)
    WINEPATH=
    for dir in "${dirs[@]}"; do
        WINEPATH+="Z:${windows//\//\\}\\${dir//\//\\};"
    done
    export WINEPATH RUSTC=$windows/rust/bin/rustc CARGO_BUILD_TARGET=$windows_target
    export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target/wine}
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER="$PWD/scripts/windows-test.sh wine"
    # Else each test would start Wine's services anew, and they would hold its output open.
    wineserver --persistent=60 </dev/null &>/dev/null || true
    wine wineboot </dev/null &>/dev/null
}
