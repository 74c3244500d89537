#!/usr/bin/env python3
"""Times the automatic method against every forced one, over a grid of shapes.

Prints a row a shape: each method's median in ms (">" if over the time limit), and the
automatic time over the best forced one. Fails if two methods' results differ in any bit.
"""

import argparse
import csv
import itertools
import os
import random
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from driver import Bench, Result, argument_parser

FORCED = ("reference", "tree", "tiles", "walk")
COLUMNS = ("points", "chunks", "dims", "k", "shared", "pick", "auto", *FORCED, "ratio")
SLOW_RATIO = 1.5  # the summary counts the picks that are worse than this
BARE = ("--no-validate", "--no-profile")


class Shape(NamedTuple):
    points: int
    chunks: int
    dims: str
    k: int
    shared: bool

    def arguments(self) -> list[str]:
        sizes = [f"-p{self.points}", f"-c{self.chunks}", f"-d{self.dims}", f"-k{self.k}"]
        return sizes + ["--shared"] * self.shared

    def methods(self) -> Sequence[str]:
        return FORCED if self.shared else FORCED[:-1]

    def contains(self, other: "Shape") -> bool:
        return self[2:] == other[2:] and self.points >= other.points and self.chunks >= other.chunks


def grid(options: argparse.Namespace) -> list[Shape]:
    """The shapes by size, shuffled within a size, so that stopping early still covers many."""
    axes = (options.points, options.chunks, options.dims, options.k, (False, True))
    shapes = [
        shape
        for shape in itertools.starmap(Shape, itertools.product(*axes))
        if shape.k < shape.points
        and shape.points * shape.chunks <= options.most_rows
        and (not shape.shared or (shape.chunks > 1 and "," in shape.dims))
    ]
    random.Random(0).shuffle(shapes)
    return sorted(shapes, key=lambda shape: shape.points * shape.chunks)


def fill_driver_cache(shapes: Sequence[Shape], program: str, passed_on: Sequence[str]) -> None:
    """Fill the driver's kernel cache on every core; one process would mostly be compiling."""

    def compile_for(shape: Shape) -> None:
        with Bench(program, passed_on) as bench:
            for method in shape.methods():
                bench.measure(*shape.arguments(), f"--method={method}", "--repeats=1", *BARE)

    small = {shape._replace(points=shape.k + 100, chunks=2) for shape in shapes}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_for, small))


class Timer:
    """Times methods, and skips one that has run out of time on a smaller shape."""

    def __init__(self, bench: Bench, limit: float) -> None:
        self._bench = bench
        self._options = (f"--time-limit={limit}", f"--budget={limit / 10}", *BARE)
        self._too_slow: list[tuple[str, Shape]] = []

    def _measure(self, shape: Shape, method: str) -> Result | None:
        if any(method == slow and shape.contains(smaller) for slow, smaller in self._too_slow):
            return None
        # The first methods of a shape get a second try: a first large allocation, or a kernel's
        # first launch, can hold them up.
        for _ in range(2 if method in ("auto", "tree") else 1):
            result = self._bench.measure(*shape.arguments(), f"--method={method}", *self._options)
            if not result.get("timed_out"):
                return result
        self._too_slow.append((method, shape))
        return None

    def measure(self, shape: Shape) -> dict[str, Result]:
        results = {method: self._measure(shape, method) for method in ("auto", *shape.methods())}
        finished = {method: result for method, result in results.items() if result}
        if len({result["digest"] for result in finished.values()}) > 1:
            digests = {method: result["digest"] for method, result in finished.items()}
            raise SystemExit(f"The methods disagree on {' '.join(shape.arguments())}: {digests}")
        return finished


def ratio_to_best(results: dict[str, Result], limit: float) -> float | None:
    """The automatic method's time over the best forced one's.

    It is a lower bound if the automatic method ran out of time, and None if every forced one did.
    """
    forced = [results[method]["median_seconds"] for method in FORCED if method in results]
    automatic = results["auto"]["median_seconds"] if "auto" in results else limit
    return float(automatic / min(forced)) if forced else None


def cells_of(shape: Shape, results: dict[str, Result], limit: float) -> list[str]:
    times = dict.fromkeys(("auto", *shape.methods()), f">{1e3 * limit:g}")
    times |= {method: f"{1e3 * result['median_seconds']:.3f}" for method, result in results.items()}
    ratio = ratio_to_best(results, limit)
    return [
        *map(str, shape[:4]),
        "yes" if shape.shared else "no",
        results["auto"]["method"] if "auto" in results else "-",
        *(times.get(method, "-") for method in ("auto", *FORCED)),
        "-" if ratio is None else f"{'' if 'auto' in results else '>'}{ratio:.2f}",
    ]


def print_row(cells: Sequence[str], as_csv: bool) -> None:
    if as_csv:
        csv.writer(sys.stdout, lineterminator="\n").writerow(cells)
    else:
        print(*(f"{cell:>9}" for cell in cells))
    sys.stdout.flush()


def loses_to_reference(results: dict[str, Result]) -> bool:
    if "reference" not in results:
        return False
    if "auto" not in results:
        return True
    automatic, reference = results["auto"], results["reference"]
    slower = automatic["median_seconds"] > reference["median_seconds"]
    return bool(slower and automatic["method"] != "reference")


def summary(measured: Sequence[dict[str, Result]], shapes: int, limit: float) -> str:
    ratios = [ratio for results in measured if (ratio := ratio_to_best(results, limit))]
    return (
        f"{len(ratios)} of {shapes} shapes compared: {shapes - len(measured)} were not reached, "
        f"and on {len(measured) - len(ratios)} every forced method was over the limit.\n"
        f"The automatic method took more than {SLOW_RATIO} times the best on "
        f"{sum(ratio > SLOW_RATIO for ratio in ratios)} "
        f"(at worst {max(ratios, default=0):.2f} times), "
        f"and longer than the reference on {sum(map(loses_to_reference, measured))}."
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--points", type=int, nargs="+", default=[10**n for n in range(2, 7)])
    parser.add_argument("--chunks", type=int, nargs="+", default=[1, 20, 500])
    parser.add_argument("--dims", nargs="+", default=["1,1", "1,1,3", "1,1,10", "14,1,15"])
    parser.add_argument("-k", type=int, nargs="+", default=[4, 50])
    parser.add_argument("--most-rows", type=int, default=5_000_000, help="of all chunks together")
    parser.add_argument("--limit", type=float, default=0.2, help="seconds for one call (0.2)")
    parser.add_argument("--seconds", type=float, default=120, help="for the whole run (120)")
    parser.add_argument("--csv", action="store_true", help="write CSV, not a table")
    options, passed_on = parser.parse_known_args()

    # A few short calls would all go to the general programs, and hide the planner's choice.
    tuning = os.environ.get("VICINAL_TUNING")
    os.environ["VICINAL_TUNING"] = f"{tuning},patience=0" if tuning else "patience=0"
    deadline = time.monotonic() + options.seconds
    shapes = grid(options)
    fill_driver_cache(shapes, options.bench, passed_on)
    print_row(COLUMNS, options.csv)
    measured = []
    with Bench(options.bench, passed_on) as bench:
        timer = Timer(bench, options.limit)
        for shape in itertools.takewhile(lambda _: time.monotonic() < deadline, shapes):
            measured.append(timer.measure(shape))
            print_row(cells_of(shape, measured[-1], options.limit), options.csv)
    print(summary(measured, len(shapes), options.limit), file=sys.stderr)


if __name__ == "__main__":
    main()
