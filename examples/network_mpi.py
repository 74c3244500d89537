"""Tests the transfer entropy between all pairs of channels, on the GPUs of a cluster.

    mpiexec -n 5 python -m mpi4py.futures network_mpi.py recording.npy    [samples, channels]

Rank 0 runs `main`, and the others take a share of each test's surrogates. See network.slurm.
"""

import argparse
import itertools
from pathlib import Path

import numpy as np
from mpi4py.futures import MPIPoolExecutor

import vicinal


def main() -> None:
    parser = argparse.ArgumentParser(description="Tests the transfer entropy of all pairs.")
    parser.add_argument("recording", type=Path, help=".npy of shape [samples, channels]")
    parser.add_argument("--history", type=int, default=2)
    parser.add_argument("--surrogates", type=int, default=10_000)
    arguments = parser.parse_args()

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
