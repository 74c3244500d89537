"""Computes a workload's result with other tools, and with Vicinal's Python package."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Problem:
    """A workload's arrays, each [chunk][point][column]. Without Y it is a kNN search."""

    variables: list[Array]
    k: int

    @property
    def chunks(self) -> int:
        return len(self.variables[0])

    def first(self, chunks: int) -> "Problem":
        return replace(self, variables=[variable[:chunks] for variable in self.variables])

    def chunk(self, index: int) -> list[Array]:
        return [variable[index % len(variable)] for variable in self.variables]


Solver = Callable[[Problem], Any]  # gives an estimate, or [point][k] distances, for each chunk


def scipy_chunk(variables: list[Array], k: int) -> Any:
    """One query, and one ball count a sub-space, on every core."""
    tree = importlib.import_module("scipy.spatial").cKDTree
    digamma = importlib.import_module("scipy.special").digamma
    joint = np.hstack(variables)
    distances = tree(joint).query(joint, k + 1, p=np.inf, workers=-1)[0][:, 1:]
    if len(variables) == 1:
        return distances
    radii = np.nextafter(distances[:, -1], 0)

    def mean_digamma(*space: Array) -> Any:
        points = np.hstack(space)
        with_self = tree(points).query_ball_point(
            points, radii, p=np.inf, workers=-1, return_length=True
        )
        return digamma(with_self).mean()

    x, y, *z = variables
    base = mean_digamma(*z) if z else digamma(len(x))
    return digamma(k) + base - mean_digamma(x, *z) - mean_digamma(y, *z)


def scipy(_: Problem) -> Solver:
    importlib.import_module("scipy.spatial")
    return lambda problem: [scipy_chunk(problem.chunk(c), problem.k) for c in range(problem.chunks)]


def scikit_learn(whole: Problem) -> Solver | None:
    if [variable.shape[2] for variable in whole.variables] != [1, 1]:
        return None
    regression = importlib.import_module("sklearn.feature_selection").mutual_info_regression

    def solve(problem: Problem) -> Any:
        pairs = map(problem.chunk, range(problem.chunks))
        return [regression(x, y[:, 0], n_neighbors=problem.k, random_state=0) for x, y in pairs]

    return solve


def idtxl(whole: Problem, backend: str) -> Solver | None:
    if len(whole.variables) == 1:
        return None
    module = importlib.import_module(f"idtxl.estimators_{backend.lower()}")
    measure = "CMI" if len(whole.variables) == 3 else "MI"
    settings = {"kraskov_k": whole.k, "normalise": False, "noise_level": 0}
    estimator = getattr(module, f"{backend}Kraskov{measure}")(settings)

    def solve(problem: Problem) -> Any:
        given = dict(zip(("var1", "var2", "conditional"), problem.variables, strict=False))
        shared = [name for name, array in given.items() if len(array) < problem.chunks]
        tables = {name: array.reshape(-1, array.shape[2]) for name, array in given.items()}
        return estimator.estimate_parallel(n_chunks=problem.chunks, re_use=shared, **tables)

    return solve


def vicinal_package(whole: Problem) -> Solver:
    vicinal = importlib.import_module("vicinal")
    if len(whole.variables) == 1:
        return lambda problem: vicinal.knn(problem.variables[0], problem.k, indices=False)[0]

    def solve(problem: Problem) -> Any:
        x, *others = problem.variables
        others = [array[0] if len(array) == 1 else array for array in others]
        return vicinal.mutual_information(x, *others, k=problem.k, normalise=False, noise=0)

    return solve


@dataclass(frozen=True)
class Peer:
    """`prepare` gives None if the tool lacks the measure, and raises if it is not installed."""

    prepare: Callable[[Problem], Solver | None]
    tolerance: float  # against Vicinal in float64
    in_full: bool = False  # its time is not proportional to the chunks, and each shape compiles


# Rounding to float32, or scikit-learn's scaling and noise, moves a few neighbours across a radius.
PEERS = {
    "Vicinal from Python": Peer(vicinal_package, 1e-3, in_full=True),
    "SciPy": Peer(scipy, 1e-9),
    "scikit-learn": Peer(scikit_learn, 1e-3),
    "IDTxl OpenCL": Peer(lambda problem: idtxl(problem, "OpenCL"), 1e-3),
    "IDTxl JIDT": Peer(lambda problem: idtxl(problem, "Jidt"), 1e-9),
}
