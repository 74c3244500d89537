#!/usr/bin/env python3
"""Times whole studies from Python, for docs/validation/studies.md."""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from driver import duration, markdown_head, markdown_row
from networks import simulate

import vicinal

SAMPLES = 200  # of a trial


def epochs(channels: int, trials: int, seed: int = 1, kind: str = "linear") -> Any:
    return simulate(kind, channels, trials * SAMPLES, seed)[0].reshape(trials, SAMPLES, -1)


def group(first_seed: int, kind: str) -> list[Any]:
    return [epochs(32, 25, first_seed + subject, kind) for subject in range(20)]


# Each takes the kind of network.
JOBS: dict[str, Callable[[str], Callable[..., Any]]] = {
    "time-course": lambda kind: partial(
        vicinal.time_course, epochs(16, 100, 1, kind), window=10, hop=5
    ),
    "conditions": lambda kind: partial(
        vicinal.compare_conditions, epochs(16, 50, 1, kind), epochs(16, 50, 2, kind)
    ),
    "groups": lambda kind: partial(vicinal.compare_groups, group(0, kind), group(20, kind)),
    "group": lambda kind: partial(vicinal.group_links, group(0, kind)),
}


def time_job(name: str, kind: str, budget: float, **options: Any) -> list[object]:
    study = JOBS[name](kind)
    times: list[float] = []
    while len(times) < 5 and sum(times) < budget:
        start = time.perf_counter()
        links = study(**options).links
        seconds = time.perf_counter() - start
        report = vicinal.last_report()
        assert report
        if report.compile_seconds <= seconds / 100:
            times.append(seconds)
    assert report
    memory = f"{report.peak_device_bytes >> 20} MiB"
    return [name, len(links), duration(statistics.median(times)), memory]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", choices=JOBS)
    parser.add_argument("--kind", default="linear", help="of network, as in networks.py (linear)")
    parser.add_argument("--device")
    parser.add_argument("--method", help="any but auto searches each side of an exchange alone")
    parser.add_argument("--budget", type=float, default=5, help="seconds to repeat a job for (5)")
    given = parser.parse_args()
    print(markdown_head(["job", "links", "time", "device memory"]))
    for name in given.jobs:
        row = time_job(name, given.kind, given.budget, device=given.device, method=given.method)
        print(markdown_row(row), flush=True)


if __name__ == "__main__":
    main()
