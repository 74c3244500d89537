#!/usr/bin/env python3
"""Times whole jobs through SciPy's and scikit-learn's classes and through ours of the same names.

A job is the same code for both, builds its own tree, and uses every core where it can. The script
fails if the answers differ.
"""

import argparse
import functools
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.spatial
import sklearn.neighbors
from driver import duration, markdown_head, markdown_row, significant

import vicinal.scipy
import vicinal.sklearn

Job = Callable[[Any], Any]  # takes the module that has the classes


@functools.cache
def uniform(rows: int, columns: int = 3, seed: int = 0) -> Any:
    return np.random.default_rng(seed).random((rows, columns))


@functools.cache
def clustered(rows: int) -> Any:
    """A hundred clusters, whose widths span a factor of 100."""
    rng = np.random.default_rng(0)
    cluster = rng.integers(100, size=rows)
    widths = np.geomspace(0.0005, 0.05, 100)[cluster, None]
    return rng.random((100, 3))[cluster] + widths * rng.standard_normal((rows, 3))


def nearest(points: Any, k: int, queries: Any = None, boxsize: Any = None, **options: Any) -> Job:
    asked = points if queries is None else queries
    return lambda module: module.KDTree(points, boxsize=boxsize).query(
        asked, k, workers=-1, **options
    )[0]


def one_by_one(method: str, *arguments: Any) -> Job:
    def job(module: Any) -> Any:
        search = getattr(module.KDTree(uniform(10**4)), method)
        return [np.sum(search(query, *arguments)) for query in uniform(10**4, seed=1)]

    return job


def small_trees(module: Any) -> Any:
    clouds = uniform(10**5).reshape(1000, 100, 3)
    return [module.KDTree(cloud).query(cloud, 4)[0] for cloud in clouds]


def registration(module: Any) -> Any:
    """The searches of an iterative closest point: one tree, and a cloud that moves."""
    tree, cloud = module.KDTree(uniform(10**5)), uniform(10**4, seed=1)
    return [tree.query(cloud + step / 1000, workers=-1)[0] for step in range(30)]


def ball_lists(module: Any) -> Any:
    points = uniform(10**5)
    return list(map(len, module.KDTree(points).query_ball_point(points, 0.04, workers=-1)))


def ball_counts(module: Any) -> Any:
    points = clustered(10**5)
    return module.KDTree(points).query_ball_point(points, 0.01, workers=-1, return_length=True)


def pairs(module: Any) -> Any:
    tree = module.KDTree(uniform(10**5), boxsize=1)
    return tree.query_pairs(0.04, output_type="ndarray").sum(axis=0)


def correlation(module: Any) -> Any:
    tree = module.KDTree(uniform(10**5), boxsize=1)
    return tree.count_neighbors(tree, np.geomspace(0.001, 0.1, 15))


def matrix(module: Any) -> Any:
    tree = module.KDTree(uniform(10**5))
    return tree.sparse_distance_matrix(tree, 0.04, output_type="coo_matrix").sum(axis=1)


def embedding(module: Any) -> Any:
    return (
        module.NearestNeighbors(n_neighbors=15, n_jobs=-1).fit(uniform(20_000, 50)).kneighbors()[0]
    )


def radius_graph(module: Any) -> Any:
    transformer = module.RadiusNeighborsTransformer(radius=0.04, n_jobs=-1)
    return transformer.fit_transform(uniform(10**5)).data


TREE_JOBS: dict[str, Callable[[], Job]] = {
    "own-10": lambda: nearest(uniform(10**6), 10),
    "own-10-clustered": lambda: nearest(clustered(10**6), 10),
    "own-10-box": lambda: nearest(uniform(10**6), 10, boxsize=1),
    "own-10-manhattan": lambda: nearest(uniform(10**6), 10, p=1),
    "own-10-wide": lambda: nearest(uniform(10**5, 8), 10),
    "own-200": lambda: nearest(uniform(10**5, 2), 200),
    "own-small": lambda: nearest(uniform(3000), 10),
    "match": lambda: nearest(uniform(10**6, 2), 1, uniform(10**5, 2, 1), distance_upper_bound=1e-4),
    "registration": lambda: registration,
    "small-trees": lambda: small_trees,
    "loop-query": lambda: one_by_one("query"),
    "loop-ball": lambda: one_by_one("query_ball_point", 0.05),
    "ball-lists": lambda: ball_lists,
    "ball-counts": lambda: ball_counts,
    "pairs": lambda: pairs,
    "correlation": lambda: correlation,
    "matrix": lambda: matrix,
}
LEARNING_JOBS: dict[str, Callable[[], Job]] = {
    "embedding": lambda: embedding,
    "radius-graph": lambda: radius_graph,
}
JOBS = TREE_JOBS | LEARNING_JOBS


def measure(job: Job, module: Any, least_runs: int, budget: float) -> tuple[float, Any]:
    times: list[float] = []
    while len(times) < least_runs or (sum(times) < budget and len(times) < 101):
        start = time.perf_counter()
        answer = job(module)
        times.append(time.perf_counter() - start)
    return statistics.median(times), answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"by default all: {' '.join(JOBS)}")
    parser.add_argument("--budget", type=float, default=1, help="seconds to repeat a job for (1)")
    parser.add_argument("--alone", action="store_true", help="leave the originals out")
    given = parser.parse_args()
    for name in set(given.jobs) - set(JOBS):
        parser.error(f"there is no job {name}")

    print(markdown_head(["job", "Vicinal", "the original", "ratio"]))
    for name in given.jobs or JOBS:
        is_tree = name in TREE_JOBS
        ours, theirs = (
            (vicinal.scipy, scipy.spatial) if is_tree else (vicinal.sklearn, sklearn.neighbors)
        )
        job = JOBS[name]()
        # The median of five leaves out the runs that open the device and compile kernels.
        our_seconds, our_answer = measure(job, ours, 5, given.budget)
        if given.alone:
            print(markdown_row([name, duration(our_seconds), "", ""]), flush=True)
            continue
        seconds, answer = measure(job, theirs, 1, given.budget)
        np.testing.assert_allclose(our_answer, answer, rtol=1e-12, atol=0, err_msg=name)
        ratio = significant(seconds / our_seconds)
        print(markdown_row([name, duration(our_seconds), duration(seconds), ratio]), flush=True)


if __name__ == "__main__":
    main()
