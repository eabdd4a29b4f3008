#!/usr/bin/env bash
#SBATCH --job-name=sightline
#SBATCH --cpus-per-task=8
#SBATCH --mem=2G
#SBATCH --time=02:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#
# One shard. Usage: sbatch --array=0-(SHARDS-1) generate.sbatch SHARDS KIND -o DIR [FLAG...]
#
# SHARDS is an argument because SLURM_ARRAY_TASK_COUNT changes when only some tasks are resubmitted.
set -euo pipefail
shards=$1
shift
echo "Shard $SLURM_ARRAY_TASK_ID of $shards on $HOSTNAME, attempt $((${SLURM_RESTART_COUNT:-0} + 1))"
# With exec, Slurm's SIGTERM reaches Sightline itself.
exec "${SIGHTLINE:-sightline}" generate "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
