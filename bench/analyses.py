#!/usr/bin/env python3
"""Times whole analyses from Python, and counts their right and wrong links.

With "levels", it counts the targets that get a source in networks without any link.
"""

import argparse
import statistics
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from driver import duration, markdown_head, markdown_row
from networks import simulate

import vicinal

# The kind of network, its nodes and samples, and the analysis.
JOBS: dict[str, tuple[str, int, int, Callable[..., Any]]] = {
    "network-10": ("logistic", 10, 1000, vicinal.infer_network),
    "network-100": ("logistic", 100, 1000, vicinal.infer_network),
    "network-long": ("logistic", 100, 10_000, partial(vicinal.infer_network, targets=range(10))),
    "pairwise": (
        "linear",
        32,
        10_000,
        partial(vicinal.pairwise, delays=range(1, 11), history=3, surrogates=200),
    ),
}


def time_job(name: str, budget: float, **options: Any) -> list[object]:
    kind, nodes, samples, analyse = JOBS[name]
    recording, lags = simulate(kind, nodes, samples)
    times: list[float] = []
    while len(times) < 5 and sum(times) < budget:
        start = time.perf_counter()
        result = analyse(recording, **options)
        report = vicinal.last_report()
        if report and not report.compile_seconds:
            times.append(time.perf_counter() - start)
    targets = list(getattr(result, "targets", range(nodes)))
    found, true = result.adjacency[:, targets], lags[:, targets] > 0
    links = f"{(found & true).sum()} of {true.sum()}", (found & ~true).sum()
    return [name, duration(statistics.median(times)), *links]


def autoregressive(*coefficients: float, seed: int, nodes: int, samples: int) -> Any:
    values = np.random.default_rng(seed).standard_normal((2 * samples, nodes))
    for t in range(len(coefficients), len(values)):
        values[t] += sum(each * values[t - lag] for lag, each in enumerate(coefficients, 1))
    return values[samples:]


UNLINKED: dict[str, Callable[..., Any]] = {
    "white noise": autoregressive,
    "logistic maps": lambda **size: simulate("logistic", links=0, **size).recording,
    "AR(1), 0.5": partial(autoregressive, 0.5),
    "AR(1), 0.95": partial(autoregressive, 0.95),
    "AR(1), 0.99": partial(autoregressive, 0.99),
    "AR(2), a rhythm of 20 samples": partial(autoregressive, 1.8, -0.9),
}


def count_false_sources(kind: str, networks: int, **options: Any) -> list[object]:
    before = after = 0
    for seed in range(networks):
        recording = UNLINKED[kind](seed=seed, nodes=10, samples=1000)
        network = vicinal.infer_network(recording, seed=seed, **options)
        before += sum(bool(target.sources) for target in network.targets.values())
        after += network.adjacency.any(axis=0).sum()
    return [kind, *(f"{count / (10 * networks):.1%}" for count in (before, after))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", choices=[*JOBS, "levels"])
    parser.add_argument("--scheme", help="by default the library chooses")
    parser.add_argument("--device")
    parser.add_argument("--budget", type=float, default=5, help="seconds to repeat a job for (5)")
    parser.add_argument("--networks", type=int, default=100, help="of each kind, for levels (100)")
    given = parser.parse_args()
    options = {"scheme": given.scheme, "device": given.device}
    warnings.simplefilter("once")

    if timed := [name for name in given.jobs if name in JOBS]:
        print(markdown_head(["job", "time", "links found", "false links"]))
        for name in timed:
            print(markdown_row(time_job(name, given.budget, **options)), flush=True)
    if "levels" in given.jobs:
        print(markdown_head(["channels", "targets with a source", "after the correction"]))
        for kind in UNLINKED:
            print(markdown_row(count_false_sources(kind, given.networks, **options)), flush=True)


if __name__ == "__main__":
    main()
