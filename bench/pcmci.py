#!/usr/bin/env python3
"""Times PCMCI with CMIknn's defaults on a network of 5 variables, and prints the links it finds.

It needs tigramite. The data is fixed, and the seed is that of the surrogates.
"""

import argparse
import importlib
import time

import numpy as np
from networks import simulate
from tigramite.data_processing import DataFrame
from tigramite.pcmci import PCMCI

MISSING = 999.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--theirs", action="store_true", help="with tigramite's own CMIknn")
    parser.add_argument("--gaps", type=float, default=0, help="the share of missing samples")
    parser.add_argument("--tau-max", type=int, default=2)
    parser.add_argument("--block-length", type=int, help="tigramite needs one under NumPy 2.4")
    parser.add_argument("--seed", type=int, default=42)
    given = parser.parse_args()

    module = "tigramite.independence_tests.cmiknn" if given.theirs else "vicinal.tigramite"
    test = importlib.import_module(module).CMIknn(
        seed=given.seed, sig_blocklength=given.block_length
    )
    series = simulate("linear", 5, 1000, links=1).recording
    series[np.random.default_rng(0).random(series.shape) < given.gaps] = MISSING
    start, cpu_start = time.perf_counter(), time.process_time()
    found = PCMCI(DataFrame(series, missing_flag=MISSING), test).run_pcmci(
        tau_min=1, tau_max=given.tau_max, pc_alpha=0.05, alpha_level=0.01
    )
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start

    for source, target, lag in np.argwhere(found["graph"] == "-->"):
        print(
            f"{source} to {target} at lag {lag}: p = {found['p_matrix'][source, target, lag]:.3f}"
        )
    print(f"{seconds:.2f} s, and {cpu_seconds:.2f} s of CPU time")


if __name__ == "__main__":
    main()
