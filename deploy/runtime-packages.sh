#!/bin/sh
# Usage: runtime-packages.sh PROGRAM
# Prints the Debian packages that hold the libraries which the program links to.
set -eu

libraries=$(objdump -p "$1" | awk -v folder="$(cc -dumpmachine)" '$1 == "NEEDED" { print "*/" folder "/" $2 }')
set -f
# shellcheck disable=SC2086 # one pattern for each library
owners=$(dpkg-query --search $libraries)
echo "$owners" | awk -F : '!/^diversion/ { print $1 }' | sort -u
