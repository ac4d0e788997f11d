#!/bin/sh
# Runs deploy/slurm-array.sh on a Slurm of one node, in a network namespace of its own.
[ "${1:-}" = isolated ] || exec unshare --net "$0" isolated
. tests/deploy/common.sh

script=$PWD/deploy/slurm-array.sh
cd "$scratch" || exit
ip link set lo up
ip address add 127.0.0.2/8 dev lo # Slurm resolves no name on a machine that has 127.0.0.1 alone
host=$(hostname -s)
mkdir state spool
export SLURM_CONF="$scratch/slurm.conf"
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$scratch/munge.sock,cred_expire=5
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES
CONF
mungekey --create --keyfile="$scratch/key"
start munged munged --foreground --force --key-file="$scratch/key" --socket="$scratch/munge.sock" \
    --pid-file="$scratch/munged.pid" --seed-file="$scratch/seed"
eventually test -S munge.sock
start slurmctld slurmctld -D -c
start slurmd slurmd -D

has_idle_node() { sinfo --noheader --format=%t | grep -x idle; }
has_empty_queue() { [ -z "$(squeue --noheader)" ]; }

an_array_gives_the_local_results() {
    eventually has_idle_node
    write_job job.json 0.2
    sbatch --wait --array=0-1 "$script" job.json --out array
    FIRST_RUN=2 sbatch --wait --array=0-1 "$script" job.json --out array
    "$DRENCH" run job.json --out local
    cmp array/runs.csv local/runs.csv
}

a_bad_index_fails_its_task() {
    if sbatch --wait --array=4 "$script" job.json --out array; then return 1; fi
    grep -F "from 0 to 3" drench-*_4.log
}

a_requeued_task_resumes() {
    write_job long.json 120
    task=$(sbatch --parsable --array=1 "$script" long.json --out requeued --export safetensors)_1
    eventually test -e requeued/1/safetensors/frame_00040.safetensors
    scontrol requeue "$task"
    eventually has_empty_queue
    cat "drench-$task.log"
    grep -F "the same command resumes" "drench-$task.log"
    "$DRENCH" run long.json --out unbroken --index 1
    cmp requeued/1/stats.csv unbroken/1/stats.csv
}

check "an array gives the results of one local process" an_array_gives_the_local_results
check "an index past the job fails its task" a_bad_index_fails_its_task
check "a task that is requeued in mid-run resumes" a_requeued_task_resumes
finish
