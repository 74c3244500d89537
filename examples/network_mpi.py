"""Tests the transfer entropy between all pairs of channels, on the GPUs of a cluster.

    mpiexec -n 5 python -m mpi4py.futures network_mpi.py recording.npy    [samples, channels]

Rank 0 runs `main`, and the others take a share of each test's surrogates. See network.slurm.
"""

import argparse
import itertools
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
    parser = argparse.ArgumentParser(description="Tests the transfer entropy of all pairs.")
    parser.add_argument("recording", type=Path, help=".npy of shape [samples, channels]")
    parser.add_argument("--history", type=int, default=2)
    parser.add_argument("--surrogates", type=int, default=10_000)
    arguments = parser.parse_args()

    require_a_single_main()
    channels = np.load(arguments.recording).T
    print("source,target,nats,p")
    with MPIPoolExecutor() as executor:
        for source, target in itertools.permutations(range(len(channels)), 2):
            test = vicinal.permutation_test(
                channels[source],
                channels[target],
                measure="te",
                history=arguments.history,
                surrogates=arguments.surrogates,
                executor=executor,
            )
            print(source, target, test.estimate, test.p_value, sep=",", flush=True)


if __name__ == "__main__":
    main()
