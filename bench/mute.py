"""Times IDTxl's whole MultivariateTE analysis of its MuTE example, and prints the links found.

    python bench/mute.py VicinalKraskovCMI
    python bench/mute.py JidtKraskovCMI

It needs IDTxl and the vicinal package. The seed fixes the data and the surrogates for both.
"""

import argparse
import contextlib
import io
import time

import vicinal.idtxl

SETTINGS = {
    "min_lag_sources": 1,
    "max_lag_sources": 3,
    "verbose": False,
    **{f"n_perm_{test}": 200 for test in ("max_stat", "min_stat", "omnibus", "max_seq")},
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Times IDTxl on its MuTE example.")
    parser.add_argument("estimator", help="the cmi_estimator setting")
    settings = {**SETTINGS, "cmi_estimator": parser.parse_args().estimator}

    vicinal.idtxl.register()
    from idtxl.data import Data
    from idtxl.multivariate_te import MultivariateTE

    with contextlib.redirect_stdout(io.StringIO()):
        data = Data(seed=1)
        data.generate_mute_data(n_samples=100, n_replications=10)
        wall, processor = time.perf_counter(), time.process_time()
        results = MultivariateTE().analyse_network(settings, data)
        wall, processor = time.perf_counter() - wall, time.process_time() - processor

    for target in results.targets_analysed:
        sources = results.get_single_target(target, fdr=False).selected_vars_sources
        links = ", ".join(f"{source} at lag {lag}" for source, lag in sources)
        print(f"target {target}: {links}")
    print(f"{wall:.1f} s, {processor:.1f} s of processor time")


if __name__ == "__main__":
    main()
