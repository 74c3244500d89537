#!/usr/bin/env python3
"""Runs Vicinal and the installed peers on the same arrays, and checks that the answers agree.

Prints Markdown tables. A time marked * was measured on the first chunks and scaled to all.
Needs NumPy, and Matplotlib for the plot. The peers are SciPy, pykdtree, napf, jz-tree, CuPy,
PyTorch, scikit-learn and IDTxl.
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
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from driver import (
    INDEX_SEARCHES,
    SEARCHES,
    WORKLOADS,
    Bench,
    Result,
    argument_parser,
    duration,
    markdown_head,
    markdown_row,
    seconds_without_transfers,
    significant,
)
from peers import PEERS, Array, DeviceSearch, Neighbours, Pairs, Problem, Solver

OURS = "Vicinal"
CHECKED_QUERIES = 20_000  # of each chunk, whose rows are measured again
MOST_REPEATS = 1000


class Timing(NamedTuple):
    seconds: float  # for the whole workload
    scaled: bool = False
    difference: float = 0  # the largest, from Vicinal's result
    missed: float = 0  # the part of a search's rows that are not among the k nearest
    on_device: float = 0  # a search's seconds without transfers


Table = dict[str, dict[str, Timing]]  # [workload][tool]


def load_problem(folder: Path, shape: Result) -> Problem:
    arrays = (np.load(folder / f"{name}.npy") for name in "xyz"[: len(shape["dims"])])
    chunked = [array.reshape(-1, shape["chunk_points"], array.shape[1]) for array in arrays]
    return Problem(
        chunked,
        shape["k"],
        shape.get("metric") == "euclidean",
        shape.get("indices", False),
        np.load(folder / "queries.npy") if shape.get("queries") else None,
        shape.get("radius", 0),
    )


def timed(solve: Solver, problem: Problem) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = solve(problem)
    return time.perf_counter() - start, answer


def time_in_full(solve: Solver, problem: Problem) -> tuple[float, int, Any]:
    solve(problem)
    seconds, answer = timed(solve, problem)
    times = [seconds, *(timed(solve, problem)[0] for _ in range(more_repeats(seconds, 4)))]
    return statistics.median(times), problem.chunks, answer


def more_repeats(seconds: float, usual: int) -> int:
    """A quick call is repeated for a twentieth of a second, since its first times scatter."""
    return max(usual, min(MOST_REPEATS, int(0.05 / seconds)))


def time_sample(solve: Solver, problem: Problem, budget: float) -> tuple[float, int, Any]:
    """Take more chunks while they fit the budget, and repeat a call that is quick."""
    solve(replace(problem, variables=[each[:1, : problem.k + 100] for each in problem.variables]))
    chunks = 1
    seconds, answer = timed(solve, problem.first(chunks))
    while chunks < problem.chunks and seconds < budget / 2:
        chunks = min(problem.chunks, int(chunks * budget / seconds))
        seconds, answer = timed(solve, problem.first(chunks))
    repeats = min(more_repeats(seconds, 9), int(budget / seconds) - 1)
    times = [seconds, *(timed(solve, problem.first(chunks))[0] for _ in range(repeats))]
    return statistics.median(times), chunks, answer


def time_on_device(peer: DeviceSearch, problem: Problem, repeats: int) -> float:
    uploaded = [peer.upload(chunk) for chunk in problem.variables[0]]
    return statistics.median(
        timed(lambda _: list(map(peer.search, uploaded)), problem)[0] for _ in range(repeats)
    )


def check_neighbours(
    points: Array, queries: Array, norm: float, found: Neighbours, ours: Array
) -> tuple[float, float]:
    """The largest error of a distance, given or to a given row, and the part of rows too far."""
    difference = np.abs(found.distances - ours).max()
    if found.rows is None:
        return difference, 0
    sample = slice(None, None, 1 + len(queries) // CHECKED_QUERIES)
    steps = points[found.rows[sample]] - queries[sample, None].astype(np.float64)
    distances = np.linalg.norm(steps, norm, axis=2)
    too_far = distances > ours[sample, -1:] * (1 + 1e-12)  # NumPy sums in another order
    return np.maximum(difference, np.abs(distances - ours[sample]).max()), too_far.mean()


def check_pairs(found: Pairs, folder: Path) -> tuple[float, float]:
    """The number and the part of the queries whose lists differ in their length or their sum."""
    offsets, our_rows = (np.load(folder / f"{name}.npy").ravel() for name in ("offsets", "rows"))
    our_sums = np.diff(np.concatenate([[0], np.cumsum(our_rows)])[offsets])
    queries, rows = found()
    differs = np.bincount(queries, minlength=len(our_sums)) != np.diff(offsets)
    differs |= np.bincount(queries, rows, len(our_sums)) != our_sums
    return float(differs.sum()), float(differs.mean())


def check(problem: Problem, answers: Any, folder: Path) -> tuple[float, float]:
    """A Timing's `difference` and `missed`, for the first chunks of a problem."""
    if problem.radius:
        return check_pairs(answers[0], folder)
    ours = np.load(folder / "result.npy", mmap_mode="r")
    if problem.queries is not None:
        found = Neighbours(*(np.reshape(part, ours.shape) for part in answers[0]))
        points = problem.variables[0][0]
        return check_neighbours(points, problem.queries, problem.norm, found, ours)
    if not problem.is_search:
        return float(np.abs(np.ravel(answers) - ours[: problem.chunks, 0]).max()), 0
    chunks = zip(
        problem.variables[0],
        answers,
        ours.reshape(-1, problem.variables[0].shape[1], problem.k),
        strict=False,
    )
    checks = [check_neighbours(points, points, problem.norm, *rest) for points, *rest in chunks]
    differences, missed = np.transpose(checks)
    return float(differences.max()), float(missed.mean())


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
        done, scale = problem.first(chunks), problem.chunks / chunks
        agreement = check(done, answer, folder)
        timing = Timing(seconds * scale, scale > 1, *agreement)
        if isinstance(solve, DeviceSearch):
            repeats = 5 if seconds < budget / 5 else 1
            timing = timing._replace(on_device=scale * time_on_device(solve, done, repeats))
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
    arguments = SEARCHES.get(workload, [workload])
    shape = bench.measure(*arguments)
    shape["workload"] = workload
    if shape.get("metric") == "manhattan" or shape.get("box") or shape.get("upper_bound"):
        raise SystemExit("the peers are not given a box, a bound or the Manhattan metric")
    print(f"{workload} on {shape['device_name']}", file=sys.stderr)
    timings = {OURS: Timing(shape["median_seconds"], on_device=seconds_without_transfers(shape))}
    with tempfile.TemporaryDirectory() as folder:
        exact = ("--precision=float64", "--repeats=1", "--no-profile", "--no-validate")
        bench.measure(*arguments, *exact, f"--save={folder}")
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


def print_times(title: str, table: Table) -> None:
    tools = tools_in(table)
    print(markdown_head([title, *tools]))
    for workload, row in table.items():
        print(markdown_row([workload, *(cell_of(row, tool) for tool in tools)]))


def print_agreement(table: Table) -> None:
    """Further rows for the table of times."""
    tools = tools_in(table)
    worst = (max(row[t].difference for row in table.values() if t in row) for t in tools[1:])
    print(markdown_row(["largest difference", "", *(f"{value:.0e}" for value in worst)]))
    if any(workload not in WORKLOADS for workload in table):
        most = (max(row[t].missed for row in table.values() if t in row) for t in tools[1:])
        print(markdown_row(["neighbours missed", "", *(f"{part:.4%}" for part in most)]))


def print_times_on_device(table: Table) -> None:
    rows = {
        workload: {tool: t._replace(seconds=t.on_device) for tool, t in row.items() if t.on_device}
        for workload, row in table.items()
    }
    if contested := {workload: row for workload, row in rows.items() if len(row) > 1}:
        print()
        print_times("without transfers", contested)


def plot(table: Table, path: Path, title: str) -> None:
    figure = importlib.import_module("matplotlib.figure").Figure(
        figsize=(8, 1.6 + 0.42 * len(table)), layout="constrained"
    )
    axes = figure.subplots()
    tools = [tool for tool in tools_in(table) if tool == OURS or not tool.startswith(OURS)]
    for tool, marker in zip(tools, "osD^vP<X>*", strict=False):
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
    workloads = [*WORKLOADS, *SEARCHES, *INDEX_SEARCHES]
    parser.add_argument("--workloads", nargs="+", choices=workloads, default=workloads)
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
    print_times("workload", table)
    print_agreement(table)
    print_times_on_device(table)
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
