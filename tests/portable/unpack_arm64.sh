#!/bin/sh
# Usage: unpack_arm64.sh FOLDER PACKAGE...
# Unpacks Debian's arm64 packages into FOLDER. apt keeps its lists there too, so the system gains no architecture.
set -eu
mkdir -p "$1/lists/partial"
cd "$1"
shift

apt_get() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::lists="$PWD/lists" \
        -o Dir::State::status=/dev/null -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)" "$@"
}

# One unreachable source fails the update, though the others may have all that is needed.
apt_get update || true
apt_get download "$@"
for package in ./*.deb; do dpkg-deb -x "$package" .; done
rm -rf ./*.deb ./*.bin lists etc
