#!/bin/sh
# Usage: sbatch --array=0-LAST slurm-array.sh JOB --out DIR [other flags of drench run]
# Task K simulates run K into DIR/K, on a disk that the nodes share. A task that is requeued carries on from there.
# FIRST_RUN is added to K, for a job with more runs than the cluster's MaxArraySize. DRENCH names the program.
#SBATCH --job-name=drench
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=drench-%A_%a.log
set -eu

: "${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=0-LAST}"
# With exec, Slurm's SIGTERM reaches the program itself, which stores its frames and stops.
exec "${DRENCH:-drench}" run "$@" --index "$((${FIRST_RUN:-0} + SLURM_ARRAY_TASK_ID))" --threads "${SLURM_CPUS_PER_TASK:-1}"
