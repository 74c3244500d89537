"""scikit-learn's classes for neighbour searches, on Vicinal's index. They need scikit-learn.

Each is a subclass of scikit-learn's class of its name, and takes dense data.

metric, p  "euclidean", "sqeuclidean", "manhattan", "chebyshev", their other names in
           scikit-learn, or "minkowski" with a `p` of 1, 2 or infinity
device     as in `vicinal.knn`

`algorithm`, `leaf_size` and `n_jobs` change nothing: the library plans the search itself.
"""

import contextlib
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from ._chunks import Array, as_floats
from ._index import Index
from ._lists import query_rows, sort_by_distance
from ._options import integer

try:
    from scipy import sparse
    from sklearn import get_config, neighbors
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "vicinal.sklearn needs scikit-learn 1.6 or later: `pip install 'vicinal[sklearn]'`"
    ) from error

__all__ = ["KNeighborsTransformer", "NearestNeighbors", "RadiusNeighborsTransformer"]

_MINKOWSKI = {1: "manhattan", 2: "euclidean", np.inf: "chebyshev"}
_METRICS = {
    **dict.fromkeys(["euclidean", "l2", "sqeuclidean"], "euclidean"),
    **dict.fromkeys(["manhattan", "l1", "cityblock"], "manhattan"),
    **dict.fromkeys(["chebyshev", "infinity"], "chebyshev"),
}
_FLOATS = [np.float64, np.float32]
_LARGEST_RADIUS = np.finfo(np.float64).max


class _Fitting:
    """Takes the place of scikit-learn's own fit, which would build its tree."""

    device: int | str | None

    def fit(self: Any, X: Any, y: object = None) -> Any:
        self._validate_params()
        parameters = dict(self.metric_params or {})
        metric, p = self.metric, parameters.pop("p", self.p)
        if any(value is not None for value in parameters.values()):
            raise ValueError(f"metric_params has {', '.join(parameters)}; it may only have p")
        if metric in ("minkowski", "p"):
            if p not in _MINKOWSKI:
                raise ValueError(f"p is {p}; Vicinal has p = 1, 2 and infinity")
            metric = _MINKOWSKI[p]
        if metric not in _METRICS:
            raise ValueError(f"metric is {metric!r}; Vicinal has minkowski, {', '.join(_METRICS)}")
        points = validate_data(self, X, dtype=_FLOATS)
        self._index = Index(points, metric=_METRICS[metric], device=self.device)
        self._wider: list[Index] = []  # The same in float64, once a search has needed it.
        self.effective_metric_ = metric
        self.effective_metric_params_: dict[str, Any] = {}
        self.n_samples_fit_ = self._n_features_out = len(points)
        return self

    @property
    def _fit_X(self: Any) -> Any:
        """scikit-learn's graph functions read this of a fitted estimator that they are given."""
        return self._index.points

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.sparse = False
        return tags

    def _queries(self, X: Any) -> Any:
        check_is_fitted(self)
        return None if X is None else validate_data(self, X, dtype=_FLOATS, reset=False)

    def _search(self, queries: Array | None, search: Callable[[Index], Any]) -> Any:
        """Float32 points are searched in float64 if the queries or the distances need that."""
        index = self._index
        if index.points.dtype == np.float64:
            return search(index)
        if queries is None or queries.dtype == np.float32:
            # Squares may underflow or overflow. Any other error comes again below.
            with contextlib.suppress(ValueError):
                return search(index)
        if not self._wider:
            self._wider.append(
                Index(index.points, metric=index.metric, device=self.device, precision=float)
            )
        return search(self._wider[0])

    def _squares(self, queries: Array | None, offsets: Array, rows: Array) -> Array:
        """The listed pairs' squared distances, which the square of a rounded root would miss."""
        points, own_rows = self._index.points, query_rows(offsets)
        squares = np.zeros(len(rows))
        for theirs, own in zip(points.T, (points if queries is None else queries).T, strict=True):
            squares += np.subtract(own[own_rows], theirs[rows], dtype=np.float64) ** 2
        return squares


class _Nearest(_Fitting):
    def kneighbors(
        self: Any, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """Distances and indices, nearest first. Without `X`, of each fitted point's others."""
        queries, fitted = self._queries(X), self.n_samples_fit_
        k = integer("n_neighbors", self.n_neighbors if n_neighbors is None else n_neighbors, 1)
        if k + (X is None) > fitted:
            raise ValueError(f"n_neighbors is {k}, which is too many for n_samples = {fitted}")
        distances, indices = self._search(queries, lambda index: index.knn(k, queries))
        if self.effective_metric_ == "sqeuclidean":
            offsets, rows = np.arange(0, indices.size + 1, k), indices.ravel()
            squares = self._squares(queries, offsets, rows)
            sort_by_distance(offsets, rows, squares)  # Different squares can have the same root.
            distances, indices = squares.reshape(-1, k), rows.reshape(-1, k)
        return (distances.astype(np.float64, copy=False), indices) if return_distance else indices


class _WithinRadius(_Fitting):
    def radius_neighbors(
        self,
        X: Any = None,
        radius: Any = None,
        return_distance: bool = True,
        sort_results: bool = False,
    ) -> Any:
        """Arrays of arrays: the distances and indices up to `radius`, which may be one a query."""
        if sort_results and not return_distance:
            raise ValueError("return_distance must be True to sort the results")
        offsets, rows, distances = self._lists(X, radius, return_distance, sort_results)
        borders = list(itertools.pairwise(offsets.tolist()))

        def split(values: Array) -> Array:
            return np.fromiter(
                (values[start:stop] for start, stop in borders), object, len(borders)
            )

        return (split(distances), split(rows)) if return_distance else split(rows)

    def radius_neighbors_graph(
        self: Any,
        X: Any = None,
        radius: Any = None,
        mode: str = "connectivity",
        sort_results: bool = False,
    ) -> Any:
        """The same as a sparse matrix of [rows of X, fitted points]."""
        if mode not in ("connectivity", "distance"):
            # scikit-learn's method has the error for it.
            return super().radius_neighbors_graph(X, radius, mode)  # type: ignore[misc]
        has_distances = mode == "distance"
        offsets, rows, values = self._lists(
            X, radius, has_distances, has_distances and sort_results
        )
        wants_array = get_config().get("sparse_interface") == "sparray"
        return (sparse.csr_array if wants_array else sparse.csr_matrix)(
            (values if has_distances else np.ones(len(rows)), rows, offsets),
            shape=(len(offsets) - 1, self.n_samples_fit_),
        )

    def _lists(
        self: Any, X: Any, radius: Any, has_distances: bool, is_sorted: bool
    ) -> tuple[Array, Array, Any]:
        queries, is_squared = self._queries(X), self.effective_metric_ == "sqeuclidean"
        radii = as_floats("radius", self.radius if radius is None else radius).astype(np.float64)
        reach = radii
        if is_squared:
            # The search reaches beyond all rounding, and the squares then decide.
            margin = 1 + (self.n_features_in_ + 4) * float(np.finfo(self._fit_X.dtype).eps)
            reach = np.copysign(
                np.sqrt(np.abs(radii)) * margin, radii
            )  # A negative one is refused.
        reach = np.minimum(reach, _LARGEST_RADIUS)
        offsets, rows, distances = self._search(
            queries,
            lambda index: index.neighbours(
                reach, queries, True, 0, has_distances and not is_squared
            ),
        )
        if is_squared:
            squares = self._squares(queries, offsets, rows)
            limits = np.repeat(np.broadcast_to(radii.ravel(), len(offsets) - 1), np.diff(offsets))
            kept = np.flatnonzero(squares <= limits)
            offsets, rows, distances = np.searchsorted(kept, offsets), rows[kept], squares[kept]
        if is_sorted:
            sort_by_distance(offsets, rows, distances)
        return offsets, rows, distances.astype(np.float64, copy=False) if has_distances else None


class NearestNeighbors(_Nearest, _WithinRadius, neighbors.NearestNeighbors):  # type: ignore[misc]
    """The nearest neighbours, and those within a radius, as arrays or as sparse graphs."""

    def __init__(
        self,
        *,
        n_neighbors: int = 5,
        radius: float = 1.0,
        algorithm: str = "auto",
        leaf_size: int = 30,
        metric: str = "minkowski",
        p: float = 2,
        metric_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        device: int | str | None = None,
    ) -> None:
        super().__init__(
            n_neighbors=n_neighbors,
            radius=radius,
            algorithm=algorithm,
            leaf_size=leaf_size,
            metric=metric,
            p=p,
            metric_params=metric_params,
            n_jobs=n_jobs,
        )
        self.device = device


class KNeighborsTransformer(_Nearest, neighbors.KNeighborsTransformer):  # type: ignore[misc]
    """A graph of the nearest neighbours, for estimators with metric="precomputed"."""

    def __init__(
        self,
        *,
        mode: str = "distance",
        n_neighbors: int = 5,
        algorithm: str = "auto",
        leaf_size: int = 30,
        metric: str = "minkowski",
        p: float = 2,
        metric_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        device: int | str | None = None,
    ) -> None:
        super().__init__(
            mode=mode,
            n_neighbors=n_neighbors,
            algorithm=algorithm,
            leaf_size=leaf_size,
            metric=metric,
            p=p,
            metric_params=metric_params,
            n_jobs=n_jobs,
        )
        self.device = device


class RadiusNeighborsTransformer(_WithinRadius, neighbors.RadiusNeighborsTransformer):  # type: ignore[misc]
    """A graph of the neighbours within a radius, for estimators with metric="precomputed"."""

    def __init__(
        self,
        *,
        mode: str = "distance",
        radius: float = 1.0,
        algorithm: str = "auto",
        leaf_size: int = 30,
        metric: str = "minkowski",
        p: float = 2,
        metric_params: dict[str, Any] | None = None,
        n_jobs: int | None = None,
        device: int | str | None = None,
    ) -> None:
        super().__init__(
            mode=mode,
            radius=radius,
            algorithm=algorithm,
            leaf_size=leaf_size,
            metric=metric,
            p=p,
            metric_params=metric_params,
            n_jobs=n_jobs,
        )
        self.device = device
