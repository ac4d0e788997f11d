# shellcheck shell=sh
. tests/support/tap.sh

# The servers that a check has started, newest first.
servers=
stop_servers() {
    for server in $servers; do kill "$server" && wait "$server"; done 2>/dev/null
    rm -rf "$scratch"
}
trap stop_servers EXIT
trap 'exit 1' INT TERM

# start NAME COMMAND...
start() {
    log=$scratch/$1.log
    shift
    "$@" >"$log" 2>&1 &
    servers="$! $servers"
}

# eventually COMMAND...: tries for three minutes.
eventually() {
    for _ in $(seq 900); do
        "$@" >/dev/null 2>&1 && return
        sleep 0.2
    done
    "$@"
}

# write_job FILE SECONDS: four runs of a small dam break.
write_job() {
    cat >"$1" <<JOB
{"scene": {"domain": {"size": [1, 1], "cell": 0.025}, "time": {"duration": $2},
           "fills": {"dam": {"shape": {"type": "box", "min": [0, 0], "max": [0.4, 0.6]}}}},
 "sweep": {"seed": [1, 2], "liquid.density": [800, 1000]}}
JOB
}
