#!/bin/sh
# Usage: run.sh PROGRAM...
# Runs test programs that print TAP, as many at once as there are cores. Prints a line for each, the whole output of
# those that fail, and last "N passed, N failed". A program that crashes, hangs or runs no test counts as a failure.
set -eu

export CMOCKA_MESSAGE_OUTPUT=TAP
export UBSAN_OPTIONS="${UBSAN_OPTIONS:-print_stacktrace=1}"
export TSAN_OPTIONS="${TSAN_OPTIONS:-halt_on_error=1}"
limit_seconds=${TEST_TIMEOUT:-900}

# run_one FOLDER PROGRAM: adds "PASSED FAILED SKIPPED" to FOLDER/counts.
run_one() {
    log=$(mktemp -p "$1")
    status=0
    timeout --foreground -k 10 "$limit_seconds" "$2" >"$log" 2>&1 </dev/null || status=$?
    skipped=$(grep -aEc '^(not )?ok [0-9]+.*# SKIP' "$log" || true)
    passed=$(grep -aE '^ok [0-9]' "$log" | grep -acv '# SKIP' || true)
    failed=$(grep -aE '^not ok [0-9]' "$log" | grep -acv '# SKIP' || true)
    planned=$(awk -F '[.][.]' '/^1[.][.][0-9]+$/ { sum += $2 } END { print sum + 0 }' "$log")
    ran=$((passed + failed + skipped))
    if [ "$failed" = 0 ] && { [ "$status" != 0 ] || [ "$ran" = 0 ] || [ "$ran" != "$planned" ]; }; then
        failed=1
    fi
    echo "$passed $failed $skipped" >>"$1/counts"
    if [ "$failed" = 0 ]; then
        printf '  ok     %s (%d)\n' "$2" "$passed"
    else
        printf '  FAILED %s: exit status %d, after %d of %d tests\n%s\n' "$2" "$status" "$ran" "$planned" \
            "$(sed 's/^/         /' "$log")"
    fi
}

if [ "${1:-}" = --one ]; then
    run_one "$2" "$3"
    exit
fi

if [ $# = 0 ]; then
    echo "run.sh: there are no tests to run" >&2
    exit 2
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" sh "$0" --one "$scratch"
awk '{ passed += $1; failed += $2; skipped += $3 }
     END { print passed " passed, " failed " failed" (skipped ? ", " skipped " skipped" : ""); exit (failed > 0) }' \
    "$scratch/counts"
