#!/bin/sh
# Validates the Kubernetes manifests against a real API server, the Compose file, and the systemd unit. Nothing in
# them is run. Debian 12 lacks etcd 3.5, kube-apiserver and Compose 2: put them and kubectl on the PATH.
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
validate() { cluster apply --dry-run=server --validate=strict --warnings-as-errors -f "$1"; }

kubernetes_accepts() {
    eventually cluster get --raw /readyz
    eventually cluster label namespace default pod-security.kubernetes.io/warn=restricted
    validate deploy/kubernetes
    sed s/completionMode/completionMood/ deploy/kubernetes/job.yaml >"$scratch/wrong.yaml"
    refuses completionMood validate "$scratch/wrong.yaml"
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

check "an API server accepts the manifests, as restricted pods, and refuses a misspelt one" kubernetes_accepts
check "Compose accepts its file, and asks for a token" compose_accepts
check "systemd accepts the unit" systemd_accepts
finish
