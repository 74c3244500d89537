"""The definitions, by brute force in NumPy."""

import numpy as np
from scipy.special import digamma

NORMS = {"chebyshev": np.inf, "euclidean": 2, "manhattan": 1}


def distances(points, queries=None, theiler=0, trials=None, metric="chebyshev", box=None):
    """[query, point]; infinite for a point that is no neighbour."""
    points = points.reshape(len(points), -1)
    gaps = np.abs((points if queries is None else queries)[:, None] - points)
    if box is not None:
        gaps = np.where(np.array(box) > 0, np.minimum(gaps, np.array(box, gaps.dtype) - gaps), gaps)
    table = np.linalg.norm(gaps, NORMS[metric], axis=2)
    if queries is None:
        rows = np.arange(len(points))
        trial = np.repeat(np.arange(len(trials)), trials) if trials else 0 * rows
        table[(np.abs(rows[:, None] - rows) <= theiler) & (trial[:, None] == trial)] = np.inf
    return table


def knn(points, k, **arguments):
    table = distances(points, **arguments)
    rows = np.argsort(table, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(table, rows, axis=1), rows


def neighbours(points, radius, inclusive=False, **arguments):
    table = distances(points, **arguments)
    radii = np.reshape(radius, (-1, 1))
    is_near = table <= radii if inclusive else table < radii
    return np.append(0, is_near.sum(axis=1).cumsum()), is_near.nonzero()[1], table[is_near]


def counts(x, y, z=None, k=4, algorithm=1, **window):
    """nx and ny, or nxz, nyz and nz."""
    tables = [distances(each, **window) for each in (x, y, z) if each is not None]
    joint = np.maximum.reduce(tables)
    nearest = np.argsort(joint, axis=1, kind="stable")[:, :k]

    def radius(table):
        return np.take_along_axis(table, nearest, axis=1).max(axis=1, keepdims=True)

    inside = [each < radius(joint) if algorithm == 1 else each <= radius(each) for each in tables]
    if z is not None:
        inside = [inside[0] & inside[2], inside[1] & inside[2], inside[2]]
    return [each.sum(axis=1) for each in inside]


def local_information(x, y, z=None, k=4, algorithm=1, **window):
    nx, ny, *nz = counts(x, y, z, k, algorithm, **window)
    if algorithm == 1:
        whole = digamma(nz[0] + 1 if nz else len(x))
        return digamma(k) + whole - digamma(nx + 1) - digamma(ny + 1)
    whole = digamma(nz[0]) - 2 / k + 1 / nx + 1 / ny if nz else digamma(len(x)) - 1 / k
    return digamma(k) + whole - digamma(nx) - digamma(ny)


def information(*variables, **arguments):
    return local_information(*variables, **arguments).mean()


def past(series, lags, start):
    """series[t - lag] for t from `start`, a column a lag."""
    return np.hstack([series[start - lag : len(series) - lag] for lag in lags])
