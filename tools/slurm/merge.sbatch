#!/usr/bin/env bash
#SBATCH --job-name=nupi-merge
# Joins what shard.sbatch made: merge.sbatch OUT
set -euo pipefail

exec "${NUPI:-nupi}" merge "$1"/shards/* --out "$1"
