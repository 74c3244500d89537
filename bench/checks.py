#!/usr/bin/env python3
"""Times estimates with the checks of the data, over the same with `as_given`."""

import argparse
import statistics
import time
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
from driver import duration, markdown_head, markdown_row

import vicinal

SHAPES = ((1, 1000), (1, 10_000), (1, 1_000_000), (200, 500), (1000, 1000), (10_000, 100))
STEPS = (0, 0.01, 0.1, 0.3)  # to which the values are rounded, in deviations
CORRELATION = 0.5


def cost_of_checks(
    call: Callable[..., object], seconds: float, timer: Callable[[], float]
) -> tuple[float, float]:
    """Gives the time with `as_given`, and the share that the checks add to it.

    The two calls take turns, so that a change in the machine's load touches both.
    """
    calls = partial(call, as_given=True), call
    for warming in calls:
        warming()
    pairs: list[tuple[float, float]] = []
    end = time.perf_counter() + seconds
    while len(pairs) < 3 or time.perf_counter() < end:
        unchecked, checked = (timeit.timeit(timed, timer=timer, number=1) for timed in calls)
        pairs.append((unchecked, checked / unchecked - 1))
    times, shares = zip(*pairs, strict=True)
    return statistics.median(times), statistics.median(shares)


def estimate(chunks: int, points: int, variables: int, step: float) -> Callable[..., object]:
    common, *separate = np.random.default_rng(0).normal(size=(1 + variables, chunks, points, 1))
    values = np.sqrt(CORRELATION) * common + np.sqrt(1 - CORRELATION) * np.array(separate)
    return partial(vicinal.mutual_information, *(np.round(values / step) if step else values))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1, help="spent on each figure")
    parser.add_argument("--cpu-time", action="store_true", help="for a CPU that others use too")
    given = parser.parse_args()
    timer = time.process_time if given.cpu_time else time.perf_counter

    rounded = (f"rounded to {step}" for step in STEPS[1:])
    print(markdown_head(["measure", "chunks", "points", "as given", "unrounded", *rounded]))
    for measure, variables in (("MI", 2), ("conditional MI", 3)):
        for shape in SHAPES:
            calls = (estimate(*shape, variables, step) for step in STEPS)
            costs = [cost_of_checks(call, given.seconds, timer) for call in calls]
            sizes = (f"{size:,}" for size in shape)
            shares = (f"{share:.1%}" for _, share in costs)
            print(markdown_row([measure, *sizes, duration(costs[0][0]), *shares]), flush=True)


if __name__ == "__main__":
    main()
