#!/bin/bash
# Runs network_mpi.py. From this folder, in an environment that has vicinal and mpi4py:
#
#     sbatch network.slurm recording.npy --max-lag 10
#
# Ask for as many tasks as GPUs. Every task sees all of its node's GPUs and takes one by its local
# rank. The first task only hands out the work.
#
# If the site has no default for srun's --mpi, the job stops at once. Add --mpi=pmix or --mpi=pmi2
# to the last line; `srun --mpi=list` shows what the site has.
#SBATCH --job-name=vicinal
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=01:00:00
#SBATCH --output=network-%j.txt
#SBATCH --error=network-%j.log
set -euo pipefail

# A node whose driver is missing should fail, not fall back to its CPU.
export VICINAL_DEVICE=${VICINAL_DEVICE:-gpu}

srun --kill-on-bad-exit python -m mpi4py.futures network_mpi.py "$@"
