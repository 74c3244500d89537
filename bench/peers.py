"""Computes a workload's result with other tools, and with Vicinal's Python package."""

import importlib
import os
import timeit
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Beyond these a peer takes minutes, and is not the one to beat.
MOST_TREE_COLUMNS = 20
MOST_SCANNED_POINTS = 200_000
# Those that this process may use. The peers would count all of the machine's.
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else -1


@dataclass(frozen=True)
class Problem:
    """A workload's arrays, each [chunk][point][column]. Without Y it is a kNN search."""

    variables: list[Array]
    k: int
    euclidean: bool = False
    with_rows: bool = False
    queries: Array | None = None  # With them, a tool builds its tree before it is timed.
    radius: float = 0  # Above 0, the neighbours within it are listed in place of the k nearest.

    @property
    def is_plain(self) -> bool:
        """Every point is a query, and the result has a fixed size."""
        return self.queries is None and not self.radius

    @property
    def is_search(self) -> bool:
        return len(self.variables) == 1

    @property
    def norm(self) -> float:
        return 2 if self.euclidean else np.inf

    @property
    def columns(self) -> int:
        return sum(variable.shape[2] for variable in self.variables)

    @property
    def chunks(self) -> int:
        return len(self.variables[0])

    def first(self, chunks: int) -> "Problem":
        return replace(self, variables=[variable[:chunks] for variable in self.variables])

    def chunk(self, index: int) -> list[Array]:
        return [variable[index % len(variable)] for variable in self.variables]


class Neighbours(NamedTuple):
    distances: Array  # [point][k]
    rows: Array | None


# Gives the queries and the rows of all listed pairs. It is called once the clock has stopped.
Pairs = Callable[[], tuple[Array, Array]]
Solver = Callable[[Problem], Any]  # gives an estimate, the Neighbours or the Pairs for each chunk


def without_self(distances: Array, rows: Array | None = None) -> Neighbours:
    """A peer finds each point itself first, so it is asked for k + 1."""
    return Neighbours(distances[:, 1:], None if rows is None else rows[:, 1:])


@dataclass(frozen=True)
class DeviceSearch:
    """A kNN search in three steps, so that it can also be timed without its transfers."""

    upload: Callable[[Array], Any]
    search: Callable[[Any], tuple[Any, Any]]  # returns once the device has finished
    download: Callable[[Any], Array]

    def __call__(self, problem: Problem) -> list[Neighbours]:
        wanted = 2 if problem.with_rows else 1
        found = (self.search(self.upload(chunk))[:wanted] for chunk in problem.variables[0])
        return [without_self(*map(self.download, each)) for each in found]


def on_kept_tree(whole: Problem, *searches: Callable[[Array, int], Any]) -> Solver | None:
    """Takes the quickest of the `searches`, which differ in their number of threads."""
    queries, k = whole.queries, whole.k
    if queries is None or whole.radius:
        return None
    search = min(
        searches, key=lambda way: min(timeit.repeat(partial(way, queries[:20_000], k), number=1))
    )
    return lambda _: [search(queries, k)]


def pairs_of_lists(lengths: Any, rows: Array) -> tuple[Array, Array]:
    """Without the pairs of a point with itself."""
    queries = np.repeat(np.arange(len(lengths)), lengths)
    return queries[queries != rows], rows[queries != rows]


def scipy_estimate(variables: list[Array], k: int) -> Any:
    """One query, and one ball count a sub-space, on every core."""
    tree = importlib.import_module("scipy.spatial").cKDTree
    digamma = importlib.import_module("scipy.special").digamma
    joint = np.hstack(variables)
    distances = tree(joint).query(joint, k + 1, p=np.inf, workers=-1)[0]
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


def scipy(whole: Problem) -> Solver | None:
    if whole.columns > MOST_TREE_COLUMNS:
        return None
    return like_scipy(whole, importlib.import_module("scipy.spatial").cKDTree)


def vicinal_tree(whole: Problem) -> Solver | None:
    if whole.is_plain:
        return None
    return like_scipy(whole, importlib.import_module("vicinal.scipy").KDTree)


def like_scipy(whole: Problem, tree: Any) -> Solver | None:
    if whole.queries is not None:
        query = partial(tree(whole.variables[0][0]).query, p=whole.norm)
        return on_kept_tree(whole, query, partial(query, workers=CORES))

    def solve(variables: list[Array]) -> Any:
        if not whole.is_search:
            return scipy_estimate(variables, whole.k)
        points = variables[0]
        if whole.radius:  # It lists each pair once, and has only one thread for that.
            pairs = tree(points).query_pairs(whole.radius, whole.norm, output_type="ndarray")
            return lambda: (pairs.ravel(), pairs[:, ::-1].ravel())
        return without_self(*tree(points).query(points, whole.k + 1, p=whole.norm, workers=-1))

    return lambda problem: [solve(problem.chunk(c)) for c in range(problem.chunks)]


def pykdtree(whole: Problem) -> Solver | None:
    if not whole.euclidean or whole.radius or whole.columns > MOST_TREE_COLUMNS:
        return None
    tree = importlib.import_module("pykdtree.kdtree").KDTree
    if whole.queries is not None:
        return on_kept_tree(whole, tree(whole.variables[0][0]).query)
    return lambda problem: [
        without_self(*tree(points).query(points, whole.k + 1)) for points in problem.variables[0]
    ]


def napf(whole: Problem) -> Solver | None:
    """It takes and gives squared distances, and its time includes their roots."""
    if not whole.euclidean or whole.columns > MOST_TREE_COLUMNS:
        return None
    tree = partial(importlib.import_module("napf").KDT, nthread=CORES)

    def nearest(built: Any, queries: Array, k: int, threads: int = CORES) -> tuple[Array, Array]:
        squares, rows = built.knn_search(queries, k, threads)
        return np.sqrt(squares, out=squares), rows

    def solve(points: Array) -> Any:
        if not whole.radius:
            return without_self(*nearest(tree(points), points, whole.k + 1))
        lists = tree(points).radius_search(points, whole.radius**2, False)[0]
        return lambda: pairs_of_lists(list(map(len, lists)), np.concatenate(list(lists)))

    if whole.queries is not None:
        search = partial(nearest, tree(whole.variables[0][0]))
        return on_kept_tree(whole, search, partial(search, threads=1))
    return lambda problem: list(map(solve, problem.variables[0]))


def jz_tree(whole: Problem) -> Solver | None:
    if not (whole.euclidean and whole.is_plain) or not 2 <= whole.columns <= 10:
        return None
    # Or JAX claims most of the GPU's memory, of which vicinal-bench still holds a part.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    knn = importlib.import_module("jztree.knn").knn
    jax = importlib.import_module("jax")
    gpu = jax.devices("gpu")[0]
    return DeviceSearch(
        lambda points: jax.device_put(points, gpu),
        lambda points: jax.block_until_ready(knn.jit(points, k=whole.k + 1)),
        np.asarray,
    )


def cupy_tree(whole: Problem) -> Solver | None:
    """Its range count takes one radius for all queries, so it cannot make an estimate."""
    if not (whole.is_search and whole.is_plain) or whole.columns > MOST_TREE_COLUMNS:
        return None
    cupy = importlib.import_module("cupy")
    tree = importlib.import_module("cupyx.scipy.spatial").KDTree
    device = cupy.cuda.Device()

    def search(points: Any) -> tuple[Any, Any]:
        distances, rows = tree(points).query(points, whole.k + 1, p=whole.norm)
        device.synchronize()
        return distances, rows

    return DeviceSearch(cupy.asarray, search, cupy.asnumpy)


def pytorch(whole: Problem) -> Solver | None:
    """Euclidean distances come from a matrix product, whose rounding can change a neighbour."""
    if not (whole.euclidean and whole.is_plain) or len(whole.variables[0][0]) > MOST_SCANNED_POINTS:
        return None
    torch = importlib.import_module("torch")
    on_gpu = torch.cuda.is_available()
    block_distances = 2**29 if on_gpu else 2**22  # fills a GPU, or stays in a CPU's cache

    def search(points: Any) -> tuple[Any, Any]:
        found = [
            torch.cdist(queries, points).topk(whole.k + 1, largest=False)
            for queries in points.split(block_distances // len(points))
        ]
        distances, rows = map(torch.cat, zip(*found, strict=True))
        if on_gpu:
            torch.cuda.synchronize()
        return distances, rows

    return DeviceSearch(
        lambda points: torch.from_numpy(points).to("cuda" if on_gpu else "cpu"),
        search,
        lambda result: result.cpu().numpy(),
    )


def scikit_learn(whole: Problem) -> Solver | None:
    if [variable.shape[2] for variable in whole.variables] != [1, 1]:
        return None
    regression = importlib.import_module("sklearn.feature_selection").mutual_info_regression

    def solve(problem: Problem) -> Any:
        pairs = map(problem.chunk, range(problem.chunks))
        return [regression(x, y[:, 0], n_neighbors=problem.k, random_state=0) for x, y in pairs]

    return solve


def idtxl(whole: Problem, backend: str) -> Solver | None:
    if whole.is_search:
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


def vicinal_package(whole: Problem) -> Solver | None:
    vicinal = importlib.import_module("vicinal")
    metric = "euclidean" if whole.euclidean else "chebyshev"
    if whole.queries is not None:
        index = vicinal.Index(whole.variables[0][0], metric=metric)
        return on_kept_tree(whole, lambda queries, k: index.knn(k, queries))

    def list_pairs(points: Array) -> Pairs:
        offsets, rows, _ = vicinal.neighbours(points, whole.radius, metric=metric)
        return lambda: pairs_of_lists(np.diff(offsets), rows)

    def search(problem: Problem) -> Any:
        if problem.radius:
            return list(map(list_pairs, problem.variables[0]))
        distances, rows = vicinal.knn(
            problem.variables[0], problem.k, metric=metric, indices=problem.with_rows
        )
        return list(map(Neighbours, distances, [None] * len(distances) if rows is None else rows))

    def estimate(problem: Problem) -> Any:
        x, *others = problem.variables
        others = [array[0] if len(array) == 1 else array for array in others]
        return vicinal.mutual_information(x, *others, k=problem.k, normalise=False, noise=0)

    return search if whole.is_search else estimate


@dataclass(frozen=True)
class Peer:
    """`prepare` gives None if the tool lacks the measure, and raises if it is not installed."""

    prepare: Callable[[Problem], Solver | None]
    tolerance: float  # against Vicinal in float64
    in_full: bool = False  # its time is not proportional to the chunks, and each shape compiles


# Rounding to float32, or scikit-learn's scaling and noise, moves a few neighbours across a radius.
PEERS = {
    "Vicinal from Python": Peer(vicinal_package, 1e-3, in_full=True),
    "Vicinal's KDTree": Peer(vicinal_tree, 1e-9, in_full=True),
    "SciPy": Peer(scipy, 1e-9),
    "pykdtree": Peer(pykdtree, 1e-6),
    "napf": Peer(napf, 1e-6),
    "jz-tree": Peer(jz_tree, 1e-6, in_full=True),
    "CuPy": Peer(cupy_tree, 1e-6),
    "PyTorch": Peer(pytorch, 1e-3),
    "scikit-learn": Peer(scikit_learn, 1e-3),
    "IDTxl OpenCL": Peer(lambda problem: idtxl(problem, "OpenCL"), 1e-3),
    "IDTxl JIDT": Peer(lambda problem: idtxl(problem, "Jidt"), 1e-9),
}
