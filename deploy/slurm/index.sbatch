#!/usr/bin/env bash
#SBATCH --job-name=sightline-index
#SBATCH --cpus-per-task=4
#SBATCH --mem=2G
#SBATCH --time=02:00:00
#SBATCH --requeue
#
# Checks a dataset and writes its dataset-wide files. Usage: sbatch index.sbatch DIR [--verify]
exec "${SIGHTLINE:-sightline}" index "$@"
