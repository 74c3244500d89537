#!/usr/bin/env python3
"""Runs Vicinal and the installed peers on the same arrays, and checks that the answers agree.

Prints a Markdown table. A time marked * was measured on the first chunks and scaled to all.
Needs NumPy, and Matplotlib for the plot. The peers are SciPy, scikit-learn and IDTxl.
"""

import argparse
import importlib
import json
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from driver import (
    WORKLOADS,
    Bench,
    Result,
    argument_parser,
    duration,
    markdown_head,
    markdown_row,
    significant,
)
from peers import PEERS, Problem, Solver

OURS = "Vicinal"


class Timing(NamedTuple):
    seconds: float  # for the whole workload
    scaled: bool = False
    difference: float = 0  # the largest, from Vicinal's result


Table = dict[str, dict[str, Timing]]  # [workload][tool]


def load_problem(folder: Path, shape: Result) -> Problem:
    arrays = (np.load(folder / f"{name}.npy") for name in "xyz"[: len(shape["dims"])])
    chunked = [array.reshape(-1, shape["chunk_points"], array.shape[1]) for array in arrays]
    return Problem(chunked, shape["k"])


def timed(solve: Solver, problem: Problem) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = solve(problem)
    return time.perf_counter() - start, answer


def time_in_full(solve: Solver, problem: Problem) -> tuple[float, int, Any]:
    answer = solve(problem)
    return statistics.median(timed(solve, problem)[0] for _ in range(5)), problem.chunks, answer


def time_sample(solve: Solver, problem: Problem, budget: float) -> tuple[float, int, Any]:
    """Take more chunks while they fit the budget, and repeat a call that is quick."""
    solve(Problem([array[:1, : problem.k + 100] for array in problem.variables], problem.k))
    chunks = 1
    seconds, answer = timed(solve, problem.first(chunks))
    while chunks < problem.chunks and seconds < budget / 2:
        chunks = min(problem.chunks, int(chunks * budget / seconds))
        seconds, answer = timed(solve, problem.first(chunks))
    repeats = min(9, int(budget / seconds) - 1)
    times = [seconds, *(timed(solve, problem.first(chunks))[0] for _ in range(repeats))]
    return statistics.median(times), chunks, answer


def run_peer(name: str, folder: Path, shape: Result, budget: float) -> None:
    """Leaves timing.json in the folder, unless the peer is missing or lacks the measure."""
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    problem = load_problem(folder, shape)
    try:
        solve = PEERS[name].prepare(problem)
    except (ImportError, NameError, RuntimeError) as error:
        print(f"{name} is left out: {error}")
        return
    if solve:
        seconds, chunks, answer = (
            time_in_full(solve, problem)
            if PEERS[name].in_full
            else time_sample(solve, problem, budget)
        )
        ours = np.load(folder / "result.npy").reshape(problem.chunks, -1)[:chunks]
        difference = float(np.abs(np.reshape(answer, ours.shape) - ours).max())
        timing = Timing(seconds * problem.chunks / chunks, chunks < problem.chunks, difference)
        (folder / "timing.json").write_text(json.dumps(timing))


def time_peer(name: str, folder: Path, shape: Result, options: argparse.Namespace) -> Timing | None:
    """Time a peer in its own process, which can hang or crash without ending the comparison."""
    report = folder / "timing.json"
    report.unlink(missing_ok=True)
    process = multiprocessing.get_context("spawn").Process(
        target=run_peer, args=(name, folder, shape, options.seconds)
    )
    process.start()
    process.join(options.limit)
    if process.exitcode != 0:
        outcome = "failed" if process.exitcode else f"took over {options.limit:g} s"
        print(f"{name} {outcome} on {shape['workload']}", file=sys.stderr)
        process.kill()
        process.join()
    return Timing(*json.loads(report.read_text())) if report.exists() else None


def compare(bench: Bench, workload: str, options: argparse.Namespace) -> dict[str, Timing]:
    shape = bench.measure(workload, "--no-profile")
    print(f"{workload} on {shape['device_name']}", file=sys.stderr)
    timings = {OURS: Timing(shape["median_seconds"])}
    with tempfile.TemporaryDirectory() as folder:
        exact = ("--precision=float64", "--repeats=1", "--no-profile", "--no-validate")
        bench.measure(workload, *exact, f"--save={folder}")
        for name in options.peers:
            if timing := time_peer(name, Path(folder), shape, options):
                timings[name] = timing
    return timings


def tools_in(table: Table) -> list[str]:
    return [tool for tool in (OURS, *PEERS) if any(tool in row for row in table.values())]


def cell_of(row: dict[str, Timing], tool: str) -> str:
    if tool not in row:
        return ""
    text = duration(row[tool].seconds) + "*" * row[tool].scaled
    if tool.startswith(OURS):
        return text
    return f"{text} ({significant(row[tool].seconds / row[OURS].seconds)}x)"


def print_table(table: Table) -> None:
    tools = tools_in(table)
    print(markdown_head(["workload", *tools]))
    for workload, row in table.items():
        print(markdown_row([workload, *(cell_of(row, tool) for tool in tools)]))
    worst = (max(row[t].difference for row in table.values() if t in row) for t in tools[1:])
    print(markdown_row(["largest difference", "", *(f"{value:.0e}" for value in worst)]))


def plot(table: Table, path: Path, title: str) -> None:
    figure = importlib.import_module("matplotlib.figure").Figure(
        figsize=(8, 1.6 + 0.42 * len(table)), layout="constrained"
    )
    axes = figure.subplots()
    tools = [tool for tool in tools_in(table) if tool == OURS or not tool.startswith(OURS)]
    for tool, marker in zip(tools, "osD^v", strict=False):
        points = [(row[tool].seconds, y) for y, row in enumerate(table.values()) if tool in row]
        axes.scatter(*zip(*points, strict=True), label=tool, marker=marker, s=45, zorder=2)
    axes.set(xscale="log", xlabel="time for the whole workload", title=title)
    axes.xaxis.set_major_formatter(lambda seconds, _: duration(seconds))
    axes.set_yticks(range(len(table)), list(table))
    axes.set_ylim(len(table) - 0.5, -0.5)
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(tools), frameon=False)
    figure.savefig(path, dpi=130)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--seconds", type=float, default=5, help="to fill with a peer's chunks (5)")
    parser.add_argument("--limit", type=float, default=120, help="seconds to wait for a peer (120)")
    parser.add_argument("--plot", type=Path, help="write a plot to this .png or .svg file")
    parser.add_argument("--title", default="", help="of the plot")
    options, passed_on = parser.parse_known_args()
    if options.plot:
        importlib.import_module("matplotlib")  # fail before the minutes of measuring

    with Bench(options.bench, passed_on) as bench:
        table = {workload: compare(bench, workload, options) for workload in options.workloads}
    print_table(table)
    if options.plot:
        plot(table, options.plot, options.title)
    disagreements = [
        f"{tool} differs from {OURS} by {timing.difference:.3g} on {workload}"
        for workload, row in table.items()
        for tool, timing in row.items()
        if tool != OURS and not timing.difference <= PEERS[tool].tolerance
    ]
    if disagreements:
        raise SystemExit("\n".join(disagreements))


if __name__ == "__main__":
    main()
