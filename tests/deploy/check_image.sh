#!/bin/sh
# Builds the image with buildah, and runs a job and the daemon in it. It needs no engine and no registry: the base is
# a folder that debootstrap makes, or that BASE_FOLDER names.
. tests/deploy/common.sh

export BUILDAH_ISOLATION=chroot
tool() { buildah --storage-driver vfs --root "$scratch/store" --runroot "$scratch/run" "$@"; }
setting() { tool inspect --type image --format "{{.Docker.Config.$1}}" drench; }
inside() { tool run --volume "$scratch/data:/mnt" --workingdir /mnt box -- "$@"; }

builds() {
    [ -n "${BASE_FOLDER:-}" ] || debootstrap --variant=minbase bookworm "$scratch/base"
    tool from --name empty scratch
    tool add empty "${BASE_FOLDER:-$scratch/base}" /
    tool commit --rm empty base
    tool bud --pull-never --format docker --build-arg BASE=base -f deploy/Dockerfile -t drench .
    tool from --pull-never --name box drench
    install -d -o 10001 -g 10001 "$scratch/data"
}

is_not_root_and_has_no_compiler() {
    [ "$(inside id -u)" = 10001 ]
    inside sh -c '! command -v cc && ! command -v node'
    [ "$(setting Entrypoint) $(setting Cmd) $(setting StopSignal)" = "[drench] [serve] SIGTERM" ]
    setting Volumes | grep -F /data
}

runs_a_job_as_the_host_does() {
    write_job "$scratch/data/job.json" 0.2
    inside drench run job.json --out results --export npz
    "$DRENCH" run "$scratch/data/job.json" --out "$scratch/host"
    [ "$(grep -c ,finished, "$scratch/data/results/runs.csv")" = 4 ]
    cmp "$scratch/data/results/runs.csv" "$scratch/host/runs.csv"
    [ -s "$scratch/data/results/3/npz/run.npz" ]
}

# buildah passes no signal on, so a shell in the container sends it.
serves_and_stops_on_sigterm() {
    health=$(tool inspect --type image --format '{{index .Docker.Config.Healthcheck.Test 1}}' drench)
    # shellcheck disable=SC2016 # for the shell in the container
    inside env DRENCH_LISTEN=127.0.0.1:18471 DRENCH_TOKEN=a-token-for-this-check sh -ec '
        sh -c "$0" && exit 1
        drench serve &
        for _ in $(seq 100); do sh -c "$0" && break; sleep 0.2; done
        sh -c "$0" && drench submit job.json --server "http://$DRENCH_LISTEN" --out fetched || failed=1
        kill -TERM $!
        wait $!
        [ -z "${failed:-}" ]' "$health"
    cmp "$scratch/data/fetched/runs.csv" "$scratch/host/runs.csv"
}

check "the image builds" builds
tool images --format '# {{.Name}}: {{.Size}}'
check "it is not root, and has no compiler" is_not_root_and_has_no_compiler
check "it runs a job, with the host's results" runs_a_job_as_the_host_does
check "it serves, passes its health check, and stops cleanly on SIGTERM" serves_and_stops_on_sigterm
finish
