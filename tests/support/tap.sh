# shellcheck shell=sh
# For tests written in shell: a scratch folder, and checks that print TAP.

# A make that a test starts is not part of the one that started the test.
unset MAKEFLAGS MAKELEVEL MFLAGS BUILD SETUP

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
checks=0

# check NAME COMMAND...: passes if the command does. It runs in a subshell that stops at the first failure.
check() {
    name=$1
    shift
    checks=$((checks + 1))
    (
        set -e
        "$@"
    ) >"$scratch/check.log" 2>&1
    # shellcheck disable=SC2181 # inside an `if`, the shell would ignore `set -e`
    if [ $? = 0 ]; then
        echo "ok $checks - $name"
    else
        echo "not ok $checks - $name"
        sed 's/^/# /' "$scratch/check.log"
    fi
}

# refuses TEXT COMMAND...: the command must fail, and print the text.
refuses() {
    text=$1
    shift
    if "$@" >"$scratch/refusal.log" 2>&1; then
        echo "it succeeded: $*"
        return 1
    fi
    cat "$scratch/refusal.log"
    grep -qF -- "$text" "$scratch/refusal.log"
}

finish() { echo "1..$checks"; }
