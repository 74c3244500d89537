"""SciPy's KDTree on Vicinal's index: `from vicinal.scipy import KDTree` is the only change."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._chunks import Array
from ._index import Index
from ._lists import query_rows
from ._options import choice, integer

__all__ = ["KDTree", "cKDTree"]

_METRICS = {1: "manhattan", 2: "euclidean", math.inf: "chebyshev"}
_LARGEST_RADIUS = float(np.finfo(np.float64).max)
_MATRIX_ENTRY = np.dtype([("i", np.intp), ("j", np.intp), ("v", np.float64)], align=True)
# A weighted count lists its pairs, about so many at a time.
_PAIRS_AT_ONCE = 1 << 23


class KDTree:
    """Has the arguments, defaults and results of `scipy.spatial.KDTree`, for p = 1, 2 and infinity.

    Every search is exact, which meets any `eps`. The library shapes the tree and shares out the
    work itself, so `leafsize`, `compact_nodes`, `balanced_tree` and `workers` change nothing.
    `device` is as in `vicinal.knn`.
    """

    _row_type: Any = np.intp  # of the answer to a single query

    def __init__(
        self,
        data: ArrayLike,
        leafsize: int = 10,
        compact_nodes: bool = True,
        copy_data: bool = False,
        balanced_tree: bool = True,
        boxsize: ArrayLike | None = None,
        *,
        device: int | str | None = None,
    ) -> None:
        self.data = _as_float64(data).copy() if copy_data else _as_float64(data)
        if self.data.ndim != 2:
            raise ValueError(f"data has shape {self.data.shape}; it must be [points, dims]")
        self.n, self.m = self.data.shape
        self.leafsize = integer("leafsize", leafsize, 1)
        self.boxsize = None if boxsize is None else _spread("boxsize", boxsize, (self.m,)).copy()
        self._device = device
        _require_finite("data", self.data)
        self._index = Index(self.data, box=self.boxsize, device=device) if self.n else None

    def __getattr__(self, name: str) -> Any:
        why = ", since it shows no nodes" if name in ("tree", "size", "indices") else ""
        raise AttributeError(f"Vicinal's KDTree has no attribute {name!r}{why}")

    @functools.cached_property
    def mins(self) -> Array:
        return self.data.min(axis=0) if self.n else np.zeros(self.m)

    @functools.cached_property
    def maxes(self) -> Array:
        return self.data.max(axis=0) if self.n else np.zeros(self.m)

    def query(
        self,
        x: ArrayLike,
        k: Any = 1,
        eps: float = 0.0,
        p: float = 2.0,
        distance_upper_bound: float = math.inf,
        workers: int = 1,
    ) -> tuple[Any, Any]:
        """The distances and rows of the k nearest, or of the ranks that `k` lists from 1.

        A neighbour that is missing has the distance inf and the row `n`.
        """
        metric = _metric(p, eps, workers)
        most, ranks = (k, None) if type(k) is int and k > 0 else _ranks(k)
        queries, shape = self._queries(x)
        bound = (
            None if distance_upper_bound == math.inf and most <= self.n else distance_upper_bound
        )
        if self._index is None or not len(queries):
            distances = np.full((len(queries), most), np.inf)
            rows = np.full(distances.shape, self.n)
        else:
            try:
                distances, rows = self._index.knn(most, queries, bound, metric=metric)
            except ValueError:
                _require_finite("x", queries)
                raise
            if bound is not None:
                rows[rows < 0] = self.n
        if ranks is not None:
            distances, rows, shape = distances[:, ranks], rows[:, ranks], (*shape, len(ranks))
        elif most > 1:
            shape = (*shape, most)
        elif not shape:
            return distances.item(), self._row_type(rows.item())
        return distances.reshape(shape), rows.reshape(shape)

    def query_ball_point(
        self,
        x: ArrayLike,
        r: ArrayLike,
        p: float = 2.0,
        eps: float = 0.0,
        workers: int = 1,
        return_sorted: bool | None = None,
        return_length: bool = False,
    ) -> Any:
        """The list of rows within `r`, always ascending. Many queries give an array of lists."""
        metric = _metric(p, eps, workers)
        queries, shape = self._queries(x)
        radii = r if isinstance(r, float) else _spread("r", r, shape if np.ndim(r) else ()).ravel()
        try:
            if return_length:
                return self._counts(queries, radii, metric).reshape(shape)[()]
            offsets, rows, _ = self._lists(queries, radii, metric)
        except ValueError:
            _require_finite("x", queries)
            raise
        if not shape:
            return rows.tolist()
        return np.fromiter(_python_lists(offsets, rows), object, len(queries)).reshape(shape)

    def query_ball_tree(
        self, other: "KDTree", r: float, p: float = 2.0, eps: float = 0.0
    ) -> list[list[int]]:
        """For each point of this tree, the rows of `other` within `r`."""
        offsets, rows, _ = self._in_my_box(other)._lists(self._points, float(r), _metric(p, eps))
        return list(_python_lists(offsets, rows))

    def query_pairs(
        self, r: float, p: float = 2.0, eps: float = 0.0, output_type: str = "set"
    ) -> Any:
        """The pairs (i, j) with i < j within `r`, as a "set" or as an "ndarray" in their order."""
        choice("output_type", output_type, {"set": 0, "ndarray": 0})
        offsets, rows, _ = self._lists(None, float(r), _metric(p, eps))
        own_rows = query_rows(offsets)
        if output_type == "set":
            return set(zip(own_rows.tolist(), rows.tolist(), strict=True))
        return np.column_stack([own_rows, rows])

    def count_neighbors(
        self,
        other: "KDTree",
        r: ArrayLike,
        p: float = 2.0,
        weights: Any = None,
        cumulative: bool = True,
    ) -> Any:
        """The number of pairs of a point of each tree within `r`, or the sum of their weights.

        If not `cumulative`, each radius counts only the pairs beyond the radius before it.
        """
        metric, radii = _metric(p), _as_float64(r)
        if radii.ndim > 1:
            raise ValueError(f"r has shape {radii.shape}; it must be one radius or a list of them")
        if not cumulative and (np.diff(radii.ravel()) < 0).any():
            raise ValueError("r must not decrease if cumulative is False")
        own_weights, other_weights = self._weights(other, weights)
        other = self._in_my_box(other)
        distinct, first_places, places = np.unique(radii.ravel(), True, True)
        if other_weights is None:
            shells = other._count_shells(self._points, own_weights, distinct, metric)
        else:
            shells = other._weigh_shells(self._points, own_weights, other_weights, distinct, metric)
        if cumulative:
            result = shells.cumsum()[places]
        else:
            result = np.zeros(radii.size, shells.dtype)
            result[first_places] = shells
        return result if radii.ndim else result.item()

    def sparse_distance_matrix(
        self,
        other: "KDTree",
        max_distance: float,
        p: float = 2.0,
        output_type: str = "dok_matrix",
    ) -> Any:
        """The distances up to `max_distance`, as [this tree's points, other's points].

        `output_type` is "dok_matrix" or "coo_matrix", which need SciPy, or "dict" or "ndarray".
        """
        kinds = ["dok_matrix", "coo_matrix", "dict", "ndarray"]
        choice("output_type", output_type, dict.fromkeys(kinds, 0))
        other = self._in_my_box(other)
        offsets, rows, distances = other._lists(self._points, float(max_distance), _metric(p), True)
        own_rows = query_rows(offsets)
        if output_type == "dict":
            pairs = zip(own_rows.tolist(), rows.tolist(), strict=True)
            return dict(zip(pairs, distances.tolist(), strict=True))
        if output_type == "ndarray":
            entries = np.empty(len(rows), _MATRIX_ENTRY)
            entries["i"], entries["j"], entries["v"] = own_rows, rows, distances
            return entries
        from scipy.sparse import coo_matrix

        matrix = coo_matrix((distances, (own_rows, rows)), shape=(self.n, other.n))
        matrix.has_canonical_format = True  # The entries are sorted, and none stands twice.
        return matrix.todok() if output_type == "dok_matrix" else matrix

    @property
    def _points(self) -> Array:
        """The points as they were when the tree was built."""
        return self.data if self._index is None else self._index.points

    def _queries(self, x: ArrayLike) -> tuple[Array, tuple[int, ...]]:
        """The queries as [queries, dims] within the box, and the shape that they had."""
        queries = _as_float64(x)
        shape = queries.shape or (1,)
        if shape[-1] != self.m:
            raise ValueError(f"x has shape {shape}; its last axis must have {self.m} columns")
        queries = queries.reshape(-1, self.m)
        return queries if self.boxsize is None else _wrapped(queries, self.boxsize), shape[:-1]

    def _in_my_box(self, other: "KDTree") -> "KDTree":
        """A search between two trees has the first one's box. The other may be SciPy's."""
        if other.m != self.m:
            raise ValueError(f"other has {other.m} columns, but this tree has {self.m}")
        if isinstance(other, KDTree) and np.array_equal(other.boxsize, self.boxsize):  # type: ignore[arg-type]
            return other
        return KDTree(self._queries(other.data)[0], boxsize=self.boxsize, device=self._device)

    def _counts(self, queries: Array, radii: Any, metric: str) -> Array:
        if self._index is None or not len(queries):
            return np.zeros(len(queries), np.intp)
        return self._index.range_count(_finite(radii), queries, True, metric=metric)

    def _lists(
        self, queries: Array | None, radii: Any, metric: str, distances: bool = False
    ) -> tuple[Array, Array, Any]:
        """Without queries, they are those of the tree's own pairs, each once."""
        count = self.n if queries is None else len(queries)
        if self._index is None or not count:
            return np.zeros(count + 1, np.intp), np.empty(0, np.intp), np.empty(0)
        return self._index.neighbours(
            _finite(radii),
            queries,
            True,
            0,
            distances,
            metric=metric,
            each_pair_once=queries is None,
        )

    def _weights(self, other: "KDTree", weights: Any) -> tuple[Any, Any]:
        """Those of this tree's points and of the other's. Either may be None."""
        if not isinstance(weights, tuple):
            if weights is not None and other is not self:
                raise ValueError("weights must be a tuple with an entry for each of the two trees")
            weights = weights, weights
        first, second = (None if given is None else _as_float64(given) for given in weights)
        for given, tree in ((first, self), (second, other)):
            if given is not None and given.shape != (tree.n,):
                raise ValueError(f"weights has shape {given.shape} for a tree of {tree.n} points")
        return first, second

    def _count_shells(self, queries: Array, weights: Any, radii: Array, metric: str) -> Array:
        """The pairs beyond each radius's predecessor and up to it, weighted by their queries."""
        shells = np.zeros(len(radii), np.intp if weights is None else np.float64)
        inner: Any = 0
        for place, radius in enumerate(radii.tolist()):
            counts = self._counts(queries, radius, metric)
            shells[place] = (
                (counts - inner).sum() if weights is None else (counts - inner) @ weights
            )
            inner = counts
        return shells

    def _weigh_shells(
        self, queries: Array, query_weights: Any, weights: Array, radii: Array, metric: str
    ) -> Array:
        """The same where this tree's points have weights, so that each pair has to be listed."""
        shells = np.zeros(len(radii))
        if not len(radii):
            return shells
        self._counts(queries[:1], float(radii[0]), metric)  # It refuses a negative radius.
        largest = float(radii[-1])
        blocks = self._counts(queries, largest, metric).cumsum() // _PAIRS_AT_ONCE
        starts = np.flatnonzero(np.diff(blocks, prepend=-1)).tolist()
        for start, stop in itertools.pairwise([*starts, len(queries)]):
            offsets, rows, distances = self._lists(queries[start:stop], largest, metric, True)
            products = weights[rows]
            if query_weights is not None:
                products *= np.repeat(query_weights[start:stop], np.diff(offsets))
            shells += np.bincount(np.searchsorted(radii, distances), products, len(radii))
        return shells


class cKDTree(KDTree):
    """The same, under SciPy's older name."""

    _row_type = int


def _as_float64(values: ArrayLike) -> Array:
    array = np.asarray(values)
    if array.dtype.kind == "c":
        raise TypeError("a KDTree cannot take complex data")
    return array.astype(np.float64, copy=False)


def _require_finite(name: str, values: Array) -> None:
    if not np.isfinite(values).all():
        row = np.flatnonzero(~np.isfinite(values).all(axis=1))[0]
        raise ValueError(f"{name} must be finite, but its row {row} is {values[row]}") from None


def _spread(name: str, values: ArrayLike, shape: tuple[int, ...]) -> Array:
    array = _as_float64(values)
    try:
        return np.broadcast_to(array, shape)
    except ValueError:
        raise ValueError(f"{name} has shape {array.shape}; it must fit {shape}") from None


def _wrapped(queries: Array, box: Array) -> Array:
    """A remainder is slow, so only the values outside the box get one."""
    is_outside = ((queries < 0) | (queries > box)) & (box > 0)
    if not is_outside.any():
        return queries
    _require_finite("x", queries)
    return np.mod(queries, box, out=queries.copy(), where=is_outside)


def _finite(radii: Any) -> Any:
    """The library takes no infinite radius, and the largest finite one holds every point too."""
    if isinstance(radii, float):
        return _LARGEST_RADIUS if radii == math.inf else radii
    return np.minimum(radii, _LARGEST_RADIUS)


def _metric(p: float, eps: float = 0, workers: int | None = 1) -> str:
    """Checks the arguments that all searches share."""
    if not eps >= 0:
        raise ValueError(f"eps is {eps}; it must not be negative")
    if workers != 1 and workers is not None and not integer("workers", workers, -1):
        raise ValueError("workers is 0; it must be -1 or positive")
    if p not in _METRICS:
        raise ValueError(f"p is {p}; Vicinal's KDTree has p = 1, 2 and infinity")
    return _METRICS[p]


def _ranks(k: Any) -> tuple[int, Array | None]:
    """The number of neighbours to find, and the places among them that `k` lists, if it does."""
    ranks = np.asarray(k)
    is_numbers = ranks.dtype.kind in "iuf" and ranks.ndim <= 1 and ranks.size
    if not is_numbers or not (np.isfinite(ranks) & (ranks >= 1) & (ranks == ranks.round())).all():
        raise ValueError(f"k must be an integer or a list of integers, each at least 1, not {k!r}")
    return int(ranks.max()), ranks.astype(np.intp) - 1 if ranks.ndim else None


def _python_lists(offsets: Array, rows: Array) -> Iterator[list[int]]:
    flat = rows.tolist()
    return (flat[start:stop] for start, stop in itertools.pairwise(offsets.tolist()))
