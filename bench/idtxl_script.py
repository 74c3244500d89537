#!/usr/bin/env python3
"""Times a MultivariateTE analysis as IDTxl's users write it, and prints the links that it finds.

It needs IDTxl. The data is fixed, and the seed is that of the surrogates.
"""

import argparse
import contextlib
import io
import time

import numpy as np
from networks import simulate

import vicinal.idtxl


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", choices=["network-10", "mute"], default="network-10")
    parser.add_argument("--estimator", default="VicinalKraskovCMI", help="the cmi_estimator")
    parser.add_argument("--whole", action="store_true", help="with Vicinal's class, not IDTxl's")
    parser.add_argument("--targets", type=int, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()

    vicinal.idtxl.register()
    from idtxl.data import Data
    from idtxl.multivariate_te import MultivariateTE

    settings = {
        "cmi_estimator": given.estimator,
        "min_lag_sources": 1,
        "max_lag_sources": 3 if given.data == "mute" else 5,
        "rng_seed": given.seed,
    }
    analysis = vicinal.idtxl.MultivariateTE() if given.whole else MultivariateTE()
    with contextlib.redirect_stdout(io.StringIO()):
        data = Data(seed=1)
        if given.data == "mute":
            data.generate_mute_data(n_samples=100, n_replications=10)
        else:
            data.set_data(simulate("logistic", 10, 1000).recording, "sp")
        np.random.seed(given.seed)  # noqa: NPY002
        start = time.perf_counter()
        results = analysis.analyse_network(settings, data, given.targets or "all")
        seconds = time.perf_counter() - start

    for target in results.targets_analysed:
        sources = results.get_single_target(target, fdr=False).selected_vars_sources
        print(f"target {target}:", ", ".join(f"{i} at lag {lag}" for i, lag in sorted(sources)))
    print(f"{seconds:.2f} s")


if __name__ == "__main__":
    main()
