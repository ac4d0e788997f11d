#!/bin/sh
# The test runner counts truly, and no way of failing gets past it.
. tests/support/tap.sh

runs() {
    printf '#!/bin/sh\n%s\n' "$1" >"$scratch/program"
    chmod +x "$scratch/program"
    sh tests/run.sh "$scratch/program" "$scratch/program"
}

adds_up() {
    runs 'echo 1..3; echo ok 1; echo ok 2; echo "not ok 3 # SKIP"' >"$scratch/output"
    [ "$(tail -n 1 "$scratch/output")" = "4 passed, 0 failed, 2 skipped" ]
}

hangs() { TEST_TIMEOUT=0.1 runs 'echo 1..1; exec sleep 60'; }

check "passes and skips add up" adds_up
check "a failed test" refuses "2 passed, 2 failed" runs 'echo 1..2; echo ok 1; echo not ok 2'
check "a failure at exit" refuses "2 passed, 2 failed" runs 'echo 1..1; echo ok 1; exit 23'
check "an early exit" refuses "2 passed, 2 failed" runs 'echo 1..2; echo ok 1'
check "no test" refuses "0 passed, 2 failed" runs true
check "a hang" refuses "0 passed, 2 failed" hangs
finish
