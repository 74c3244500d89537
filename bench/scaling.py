#!/usr/bin/env python3
"""Measures growth with size, the cost of the defaults, a small call and a process's start."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence

from driver import WORKLOADS, Result, argument_parser, duration, markdown_head, markdown_row

# A workload, the option that grows tenfold, and its first value: a tenth of the workload's own.
GROWTH = (
    ("long-mi", "points", 100_000),
    ("huge-knn", "points", 367_002),
    ("surrogates", "chunks", 20),
    ("trials", "chunks", 10),
)
SMALL_CALL = ("-p1000", "-d1,1,2")
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def measure_alone(command: Sequence[str], *arguments: str) -> Result:
    """Measure a workload in a new process, and add that process's time and peak memory."""
    start = time.perf_counter()
    with subprocess.Popen([*command, *arguments], stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"vicinal-bench failed on: {' '.join(arguments)}")
    result: Result = json.loads(output)[0]
    result["process_seconds"] = time.perf_counter() - start
    result["peak_host_bytes"] = usage.ru_maxrss * RSS_UNIT
    return result


def growth(command: Sequence[str]) -> None:
    print(markdown_head(["workload", "grows in", "time", "ratio", "device MiB", "process MiB"]))
    for workload, axis, size in GROWTH:
        measure_alone(command, workload, f"--{axis}={size}", "--repeats=1")  # compiles
        pair = [measure_alone(command, workload, f"--{axis}={n}") for n in (size, 10 * size)]
        small, large = (result["median_seconds"] for result in pair)
        memory = (
            " to ".join(f"{result[key] / 2**20:,.0f}" for result in pair)
            for key in ("peak_device_bytes", "peak_host_bytes")
        )
        sizes = f"{axis}, {size:,} to {10 * size:,}"
        times = f"{duration(small)} to {duration(large)}"
        print(markdown_row([workload, sizes, times, f"{large / small:.1f}", *memory]))


def defaults(command: Sequence[str]) -> None:
    print(markdown_head(["workload", "float32", "defaults", "ratio"]))
    for workload in WORKLOADS:
        plain = measure_alone(command, workload)["median_seconds"]
        full = measure_alone(command, workload, "--defaults")["median_seconds"]
        print(markdown_row([workload, duration(plain), duration(full), f"{full / plain:.2f}"]))


def latency(command: Sequence[str]) -> None:
    print(markdown_head(["one chunk of 1,000 points", "warm call", "whole later process"]))
    for title, options in (("float32", ()), ("defaults", ("--defaults",))):
        warm = measure_alone(command, *SMALL_CALL, *options)["median_seconds"]
        starts = [measure_alone(command, *SMALL_CALL, *options, "--repeats=1") for _ in range(3)]
        start = statistics.median(result["process_seconds"] for result in starts)
        print(markdown_row([title, duration(warm), duration(start)]))


def main() -> None:
    tables = {table.__name__: table for table in (growth, defaults, latency)}
    parser = argument_parser(__doc__)
    parser.add_argument("--tables", nargs="+", choices=tables, default=list(tables))
    options, passed_on = parser.parse_known_args()
    command = [options.bench, *passed_on, "--json", "--no-validate", "--no-profile"]
    for name in options.tables:
        tables[name](command)
        print(flush=True)


if __name__ == "__main__":
    main()
