"""Infers the network of a recording, on the GPUs of a cluster.

    mpiexec -n 5 python -m mpi4py.futures network_mpi.py recording.npy    [samples, channels]

Rank 0 runs `main`, and the others take the targets in turn. If the job is cut short, the same
command goes on from its checkpoint. See network.slurm.
"""

import argparse
import os
import sys
from pathlib import Path

import numpy as np
from mpi4py import MPI
from mpi4py.futures import MPIPoolExecutor

import vicinal


def require_a_single_main() -> None:
    """Stops if every task is running `main`, and so would do the whole job."""
    sizes = "SLURM_STEP_NUM_TASKS", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE"
    tasks = max(int(os.environ.get(name, 1)) for name in sizes)
    if MPI.COMM_WORLD.size == 1 and tasks > 1:
        sys.exit(
            f"MPI has not joined the {tasks} tasks, so each would do the whole job. Give srun the "
            "option --mpi=pmix or --mpi=pmi2 (`srun --mpi=list` shows what your site has), or use "
            "the mpiexec of the MPI library that mpi4py loads."
        )
    if MPI.COMM_WORLD.rank > 0:
        print("Each task would do the whole job; use `python -m mpi4py.futures`.", file=sys.stderr)
        MPI.COMM_WORLD.Abort(1)


def main() -> None:
    parser = argparse.ArgumentParser(description="Infers a network, and saves it beside the file.")
    parser.add_argument("recording", type=Path, help=".npy of shape [samples, channels]")
    parser.add_argument("--max-lag", type=int, default=5)
    arguments = parser.parse_args()

    require_a_single_main()
    with MPIPoolExecutor() as executor:
        network = vicinal.infer_network(
            np.load(arguments.recording),
            max_lag=arguments.max_lag,
            checkpoint=arguments.recording.with_suffix(".checkpoint"),
            executor=executor,
        )
    network.save(arguments.recording.with_suffix(".network.json"))
    print(network)


if __name__ == "__main__":
    main()
