# shellcheck shell=bash
# Shared by the scripts beside it: installs Debian packages, and builds.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 3

# To build optim, and to run it: the simulator compiles operators with g++.
# shellcheck disable=SC2034
RUN_PACKAGES=(cmake ninja-build pkg-config gcc g++ binutils git libglib2.0-dev libgit2-dev
    libcjson-dev libyaml-dev libpcre2-dev python3 python3-numpy)

# For clang to compile aarch64 code on another processor, and to run it. A cross GCC would be three
# times the download.
AARCH64_ROOT=/usr/aarch64-linux-gnu
# shellcheck disable=SC2034
AARCH64_FLAGS=(--target=aarch64-linux-gnu -nostdlibinc "-isystem$AARCH64_ROOT/include")
AARCH64_PACKAGES=()

is_aarch64() {
    [ "$(uname -m)" = aarch64 ]
}
# shellcheck disable=SC2034
is_aarch64 || AARCH64_PACKAGES=(clang lld libc6-dev-arm64-cross qemu-user)

# install_missing PACKAGE...
install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian, so nothing is installed. Needed are: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" != installed ]; then
            missing+=("$package")
        fi
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing with apt-get: ${missing[*]}" >&2
    if [ "$(id -u)" -ne 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "That needs root, and there is no sudo. Have them installed, then try again." >&2
            exit 3
        fi
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        printf '%s\n' "$output" >&2
        return 1
    }
}

# configure FOLDER CMAKE_OPTION...
configure() {
    local generator=(-G Ninja)
    [ ! -e "$1/CMakeCache.txt" ] || generator=()
    quietly cmake -S . -B "$1" "${generator[@]}" "${@:2}"
}

# build FOLDER [TARGET]
build() {
    echo "Building in $1/" >&2
    quietly cmake --build "$1" --parallel "$(nproc)" --target "${2:-all}"
}
