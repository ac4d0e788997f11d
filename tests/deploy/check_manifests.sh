#!/bin/sh
# Validates the Kubernetes manifests against a real API server, the Compose file, and the systemd unit. No pod is
# run. Debian 12 lacks etcd 3.5, kube-apiserver and Compose 2: put them and kubectl on the PATH.
for tool in etcd kube-apiserver kubectl docker-compose; do
    command -v "$tool" >/dev/null || { echo "Bail out! $tool is not on the PATH" && exit 1; }
done
[ "${1:-}" = isolated ] || exec unshare --net "$0" isolated
. tests/deploy/common.sh

ip link set lo up
store=http://127.0.0.1:2379
token=$(openssl rand -hex 16)
echo "$token,admin,1,system:masters" >"$scratch/tokens"
openssl genrsa -out "$scratch/key" 2048 2>/dev/null
start etcd etcd --data-dir "$scratch/etcd" --listen-client-urls $store --advertise-client-urls $store \
    --listen-peer-urls http://127.0.0.1:2380
start apiserver kube-apiserver --etcd-servers $store --bind-address 127.0.0.1 --advertise-address 127.0.0.1 \
    --endpoint-reconciler-type none --cert-dir "$scratch/certs" --token-auth-file "$scratch/tokens" \
    --service-account-key-file "$scratch/key" --service-account-signing-key-file "$scratch/key" \
    --service-account-issuer test --service-cluster-ip-range 10.0.0.0/24

cluster() {
    kubectl --kubeconfig /dev/null --cache-dir "$scratch/cache" --server https://127.0.0.1:6443 --token "$token" \
        --certificate-authority "$scratch/certs/apiserver.crt" "$@"
}
validate() { cluster apply --dry-run=server --validate=strict --warnings-as-errors -f "$@"; }

kubernetes_accepts() {
    eventually cluster get --raw /readyz
    eventually cluster label namespace default pod-security.kubernetes.io/warn=restricted
    eventually refuses "restricted" validate deploy/kubernetes
    validate deploy/kubernetes --selector '!needs-root'
    cluster label --overwrite namespace default pod-security.kubernetes.io/warn=baseline
    eventually validate deploy/kubernetes
    sed s/completionMode/completionMood/ deploy/kubernetes/job.yaml >"$scratch/wrong.yaml"
    refuses completionMood validate "$scratch/wrong.yaml"
}

# script_of SELECTOR LIST: the shell script of the first container in that list of a Job's.
script_of() {
    cluster apply --dry-run=server -f deploy/kubernetes/job.yaml --selector "$1" \
        -o jsonpath="{..spec.template.spec.$2[0].command[2]}"
}

a_volume_of_root_s_is_opened() {
    open_volume=$(script_of needs-root containers)
    await_volume=$(script_of '!needs-root' initContainers)
    as_run="env PATIENCE=1 setpriv --reuid 10001 --regid 10001 --clear-groups"
    mkdir -m 755 "$scratch/volume"
    (
        cd "$scratch/volume" || exit
        # shellcheck disable=SC2086
        refuses "cannot write to the volume" $as_run sh -c "$await_volume"
        setpriv --regid 10001 --clear-groups --bounding-set -all,+chown,+dac_override,+fowner sh -c "$open_volume"
        $as_run sh -c "$await_volume"
        $as_run mkdir results
    )
}

compose_accepts() {
    DRENCH_TOKEN=x docker-compose -f deploy/compose.yaml config --quiet
    refuses "set DRENCH_TOKEN" env -u DRENCH_TOKEN docker-compose -f deploy/compose.yaml config --quiet
}

systemd_accepts() {
    sed "s,/usr/local/bin/drench,$DRENCH," deploy/drench.service >"$scratch/drench.service"
    systemd-analyze verify "$scratch/drench.service" >"$scratch/verdict" 2>&1
    ! grep drench.service "$scratch/verdict"
}

check "an API server accepts the manifests, as restricted pods but for one, and refuses a misspelt one" kubernetes_accepts
check "the job opens a volume that only root may write to" a_volume_of_root_s_is_opened
check "Compose accepts its file, and asks for a token" compose_accepts
check "systemd accepts the unit" systemd_accepts
finish
