#!/bin/sh
# Usage: setup.sh GROUP...    where a group is build, run, test, python, readers, browser, operating,
# showreel, validation, bench, peers, lint, gcc11, aarch64, fuzz, image, slurm or manifests
# Installs what those groups need and this machine lacks. It does so on Debian, as root or through sudo. Elsewhere,
# or with SETUP=no, it names what is missing and fails.
set -eu

missing=

# need PACKAGE COMMAND...: the Debian package is missing unless the command succeeds. Asking for the thing itself, and
# not the package manager, accepts a tool however it was installed.
need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

compile() {
    # shellcheck disable=SC2086 # CC may hold several words, as in "ccache gcc"
    ${CC:-cc} "$@"
}

has_c_headers() { echo '#include <stdio.h>' | compile -E -; }

has_python_module() { "${PYTHON:-python3}" -c "import $1"; }

has_python_stubs() { "${PYTHON:-python3}" -c "__import__('$1-stubs')"; }

has_node() { node -e 'process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)'; }

has_libfuzzer() { [ -f "$(clang -print-file-name="libclang_rt.fuzzer-$(uname -m).a")" ]; }

find_missing() {
    missing=
    for group; do
        case $group in
        build)
            need gcc compile --version
            need libc6-dev has_c_headers
            need pkg-config command -v pkg-config
            need libmicrohttpd-dev pkg-config --exists libmicrohttpd
            need libwebsockets-dev pkg-config --exists libwebsockets
            need libcjson-dev pkg-config --exists libcjson
            need libsqlite3-dev pkg-config --exists sqlite3
            need libzstd-dev pkg-config --exists libzstd
            need zlib1g-dev pkg-config --exists zlib
            need libcurl4-openssl-dev pkg-config --exists libcurl
            need nodejs has_node
            need npm command -v npm
            ;;
        run) need curl command -v curl ;;
        test)
            need libcmocka-dev pkg-config --exists cmocka
            need python3-jsonschema has_python_module jsonschema
            ;;
        operating)
            need openssl command -v openssl
            need python3-websockets has_python_module websockets
            ;;
        python)
            for module in numpy requests websocket zstandard meshio; do
                need "python3-$module" has_python_module "$module"
            done
            ;;
        readers)
            need blender command -v blender
            need python3-vtk9 has_python_module vtkmodules
            need python3-venv has_python_module ensurepip
            for module in matplotlib setuptools wheel; do need "python3-$module" has_python_module "$module"; done
            ;;
        browser) need chromium command -v "${CHROMIUM:-chromium}" ;;
        showreel) need webp command -v img2webp ;;
        bench) need python3 has_python_module json ;;
        peers)
            need blender command -v blender
            need python3-numpy has_python_module numpy
            ;;
        validation)
            for module in numpy scipy matplotlib; do need "python3-$module" has_python_module "$module"; done
            ;;
        gcc11) need gcc-11 command -v "${GCC11:-gcc-11}" ;;
        aarch64)
            need gcc-aarch64-linux-gnu command -v aarch64-linux-gnu-gcc
            need libc6-dev-arm64-cross test -f /usr/aarch64-linux-gnu/include/stdio.h
            need qemu-user command -v qemu-aarch64
            ;;
        fuzz)
            need clang command -v clang
            need libclang-rt-dev has_libfuzzer
            ;;
        image)
            need buildah command -v buildah
            need debootstrap command -v debootstrap
            ;;
        slurm)
            need slurm-wlm command -v slurmctld
            need munge command -v munged
            need iproute2 command -v ip
            ;;
        manifests)
            need openssl command -v openssl
            need systemd command -v systemd-analyze
            need iproute2 command -v ip
            ;;
        lint)
            need clang-format command -v clang-format
            need clang-tidy command -v clang-tidy
            need shellcheck command -v shellcheck
            need yamllint command -v yamllint
            need mypy has_python_module mypy
            need python3-typeshed has_python_stubs requests
            need python3-numpy has_python_module numpy
            ;;
        *)
            echo "setup.sh: there is no group called $group" >&2
            exit 2
            ;;
        esac
    done
}

give_up() {
    echo "Drench needs these packages, by their Debian names:$missing" >&2
    echo "$1" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=300 "$@" >>"$log" 2>&1 </dev/null
}

find_missing "$@"
[ -n "$missing" ] || exit 0

[ "${SETUP:-}" != no ] || give_up "SETUP=no leaves it to you to install them."
grep -Eqsx 'ID="?debian"?' "${OS_RELEASE:-/etc/os-release}" ||
    give_up "Install them with this system's package manager (Node.js must be 18 or later), then try again."
[ "$(id -u)" = 0 ] || command -v sudo >/dev/null ||
    give_up "There is no sudo here. As root, run: apt-get update && apt-get install$missing"

echo "Installing with apt-get, which can take a few minutes:$missing" >&2
log=$(mktemp)
trap 'rm -f "$log"' EXIT
# One unreachable source fails the update, though the others may have all that is needed.
apt_get update || true
# shellcheck disable=SC2086 # one word for each package
apt_get install --no-install-recommends $missing || {
    tail -n 20 "$log" >&2
    give_up "They could not be installed. As root, run: apt-get update && apt-get install$missing"
}

find_missing "$@"
[ -z "$missing" ] || give_up "apt-get installed them, but they still do not work: check PATH, CC and PKG_CONFIG_PATH."
