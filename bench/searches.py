#!/usr/bin/env python3
"""Times the searches that are hardest: a large k, wide windows, many columns and many rows.

The uniform searches run in vicinal-bench, which also gives their time without transfers. The other
jobs are called from Python, with its defaults.
"""

import argparse
import statistics
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from driver import (
    SEARCHES,
    Bench,
    argument_parser,
    duration,
    markdown_head,
    markdown_row,
    seconds_without_transfers,
)

import vicinal

Call = Callable[..., object]


def gaussian(rows: int, columns: int, dtype: Any = np.float64) -> Any:
    return np.random.default_rng(0).standard_normal((rows, columns), dtype)


def local_test(rows: int, k: int) -> Call:
    """As tigramite asks for it, with a tenth of the points as neighbours."""
    x, y, z = np.split(gaussian(rows, 4), [1, 2], axis=1)
    options: dict[str, Any] = {"k": k, "surrogates": 500, "scheme": "local", "scheme_size": 5}
    return partial(vicinal.permutation_test, x, y, z, **options)


def windowed(theiler: int) -> Call:
    return partial(vicinal.mutual_information, *gaussian(200_000, 2).T, theiler=theiler)


def many_columns(columns: int) -> Call:
    return partial(vicinal.knn, gaussian(100_000, columns, np.float32), 10, metric="euclidean")


def many_rows(reuse: bool) -> Call:
    points, shape = np.random.default_rng(0).random((10**6, 3), np.float32), (10**6, 30)
    out = (np.empty(shape, np.float32), np.empty(shape, np.int32)) if reuse else None
    return partial(vicinal.knn, points, 30, metric="euclidean", out=out)


FROM_PYTHON: dict[str, Callable[[], Call]] = {
    "large-k": partial(local_test, 1000, 100),
    "larger-k": partial(local_test, 5000, 500),
    "window-0": partial(windowed, 0),
    "window-500": partial(windowed, 500),
    "window-5000": partial(windowed, 5000),
    "knn-32": partial(many_columns, 32),
    "knn-128": partial(many_columns, 128),
    "knn-rows": partial(many_rows, reuse=False),
    "knn-rows-out": partial(many_rows, reuse=True),
}
JOBS = list(FROM_PYTHON | SEARCHES)


def time_from_python(name: str, given: argparse.Namespace) -> list[str]:
    call = partial(FROM_PYTHON[name](), device=given.device)
    times: list[float] = []
    while len(times) < 101 and sum(times) < given.budget:
        seconds = timeit.timeit(call, number=1)
        report = vicinal.last_report()
        assert report
        method = report.method
        if not report.compile_seconds:
            times.append(seconds)
    if given.validate:
        call(validate=True)
    return [method, duration(statistics.median(times)), ""]


def time_from_c(name: str, given: argparse.Namespace, passed_on: list[str]) -> list[str]:
    options = [f"--device={given.device or ''}", f"--budget={given.budget}", *passed_on]
    with Bench(given.bench, options if given.validate else [*options, "--no-validate"]) as bench:
        result = bench.measure(*SEARCHES[name])
    times = result["median_seconds"], seconds_without_transfers(result)
    return [result["method"], *map(duration, times)]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"by default all: {' '.join(JOBS)}")
    parser.add_argument("--device")
    parser.add_argument("--budget", type=float, default=1, help="seconds to repeat a job for (1)")
    parser.add_argument("--validate", action="store_true", help="validate one further call of each")
    given, passed_on = parser.parse_known_args()
    for name in set(given.jobs) - set(JOBS):
        parser.error(f"there is no job {name}")

    print(markdown_head(["job", "method", "time", "without transfers"]))
    for name in given.jobs or JOBS:
        cells = (
            time_from_python(name, given)
            if name in FROM_PYTHON
            else time_from_c(name, given, passed_on)
        )
        print(markdown_row([name, *cells]), flush=True)


if __name__ == "__main__":
    main()
