#!/usr/bin/env bash
# Generates a dataset as a Slurm array of shards, and indexes it when they have ended.
#
#   submit.sh SHARDS KIND DIR [FLAG...]
#   SBATCH_GPUS=1 SBATCH_PARTITION=gpu submit.sh 64 trajectory /scratch/walks -n 125000 --backend gl
#
# The flags are those of "sightline generate KIND". SBATCH_* variables choose the resources, and
# SIGHTLINE names the binary if it is not on PATH. Logs go to DIR.logs. Submitting again resumes.
set -euo pipefail
if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SHARDS KIND DIR [FLAG...]" >&2
  exit 2
fi
shards=$1 kind=$2 dir=${3%/}
shift 3
here=$(dirname "$0")

"${SIGHTLINE:-sightline}" generate "$kind" "$@" --print-config >/dev/null # a bad flag fails here, not in the queue
mkdir -p "$dir.logs"
array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$dir.logs/shard-%a.log" \
  "$here/generate.sbatch" "$shards" "$kind" -o "$dir" "$@")
array=${array%%;*}

# The index job runs even if shards failed, since it is what names the missing samples.
unset SBATCH_GPUS SBATCH_GPUS_PER_NODE SBATCH_GPUS_PER_TASK SBATCH_GRES
index=$(sbatch --parsable --dependency="afterany:$array" --output="$dir.logs/index.log" "$here/index.sbatch" "$dir")
echo "Submitted $shards shards as job $array, and their index as job ${index%%;*}. The verdict will be in $dir.logs/index.log."
