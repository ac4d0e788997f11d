#!/bin/sh
# Another build gives the bytes of this one. DIGEST is this build's digest.c, and OTHER_DIGEST the command that runs
# the other's. FRAMES is how many to compare of each example scene.
. tests/support/tap.sh

same_bytes() {
    "$DIGEST" "$@" >"$scratch/own"
    # shellcheck disable=SC2086 # it may begin with an emulator
    $OTHER_DIGEST "$@" >"$scratch/other"
    diff "$scratch/own" "$scratch/other" | head -n 8
    cmp -s "$scratch/own" "$scratch/other"
}

for scene in scenes/*.json; do check "$scene" same_bytes "${FRAMES:-2}" "$scene"; done
for scene in tests/portable/*.json; do check "$scene" same_bytes 20 "$scene"; done
finish
