#!/usr/bin/env bash
#SBATCH --job-name=nupi-shard
# One task of a job array that counts from 0: shard.sbatch SHARDS OUT FILE [OPTION...]
# SHARDS is given, and not taken from the array, so that a few tasks can be submitted again by themselves.
set -euo pipefail

shards=$1
out=$2
shift 2
exec "${NUPI:-nupi}" simulate "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
  --jobs "${SLURM_CPUS_PER_TASK:-1}" --out "$out/shards/$SLURM_ARRAY_TASK_ID"
