"""kNN searches and range counts."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._chunks import (
    Array,
    Chunks,
    Form,
    as_chunks,
    as_floats,
    broadcast,
    into,
    is_chunk_list,
    per_point,
)
from ._job import Call, Job, Results
from ._library import C, library, sized
from ._options import METRICS, Common, Trials, choice, common_fields, integer
from ._run import run

if TYPE_CHECKING:
    from typing_extensions import Unpack


def knn(
    points: ArrayLike,
    k: int,
    *,
    queries: ArrayLike | None = None,
    theiler: int = 0,
    trials: Trials = None,
    metric: str = "chebyshev",
    indices: bool = True,
    **common: Unpack[Common],
) -> tuple[Any, Any]:
    """Each query's k smallest distances, ascending, and its neighbours' rows within their chunk.

    Returns `(distances, indices)`, each `[queries, k]` for every chunk; `indices` is None unless
    asked for. Among equal distances the lower row wins. Without `queries` the points are the
    queries, and rows at most `theiler` apart in the same trial are no neighbours. `metric` is
    "chebyshev" or "euclidean".
    """
    inputs = _inputs(points, queries)
    chunks, form = broadcast(inputs)
    fields = common_fields(common, theiler, trials)
    fields["metric"] = choice("metric", metric, METRICS)
    # The distances are allocated before the call, so the precision is set to the inputs' type.
    common_type = np.result_type(*(each.values for each in inputs.values()))
    fields.setdefault("precision", C.FLOAT32 if common_type == np.float32 else C.FLOAT64)
    job = Job(_bind_knn, inputs, chunks, form, fields, (integer("k", k, 1), indices))
    results, _ = run(job, common)
    return (
        _per_query(results["distances"], inputs, chunks, form),
        _per_query(results["indices"], inputs, chunks, form) if indices else None,
    )


def kth_distances(points: Any, k: int, **common: Unpack[Common]) -> Any:
    """Only the last of `knn`'s distances, which for a large k is far quicker."""
    inputs = _inputs(points, None)
    chunks, form = broadcast(inputs)
    job = Job(_bind_kth, inputs, chunks, form, common_fields(common, 0, None), integer("k", k, 1))
    return _per_query(run(job, common)[0]["distances"], inputs, chunks, form)


def range_count(
    points: ArrayLike,
    radius: ArrayLike,
    *,
    queries: ArrayLike | None = None,
    theiler: int = 0,
    trials: Trials = None,
    metric: str = "chebyshev",
    inclusive: bool = False,
    **common: Unpack[Common],
) -> Any:
    """Each query's number of neighbours at a distance below `radius`, or up to it if `inclusive`.

    `radius` is one number, or one for each query in the shape of the result. The other arguments
    are those of `knn`.
    """
    inputs = _inputs(points, queries)
    chunks, form = broadcast(inputs)
    inputs["radius"] = _radii(radius, _queries(inputs), chunks, form)
    fields = common_fields(common, theiler, trials)
    fields["metric"] = choice("metric", metric, METRICS)
    if inclusive:
        fields["flags"] |= C.INCLUSIVE
    results, _ = run(Job(_bind_range_count, inputs, chunks, form, fields), common)
    return _per_query(results["counts"], inputs, chunks, form)


def _inputs(points: ArrayLike, queries: ArrayLike | None) -> dict[str, Chunks]:
    inputs = {"points": as_chunks("points", points)}
    if queries is not None:
        inputs["queries"] = as_chunks("queries", queries)
    return inputs


def _queries(inputs: dict[str, Chunks]) -> Chunks:
    return inputs.get("queries") or inputs["points"]


def _per_query(values: Array, inputs: dict[str, Chunks], chunks: int, form: Form) -> Any:
    return values if form == "one" else per_point(values, form, _queries(inputs).lengths_in(chunks))


def _radii(radius: Any, queries: Chunks, chunks: int, form: Form) -> Chunks:
    """One radius in all, or a column with one for each query, divided as the queries are."""
    radii: Array
    if is_chunk_list(radius):
        if [each.shape for each in radius] != [(n,) for n in queries.lengths_in(chunks)]:
            raise ValueError("radius must have an array for each chunk, with one value a query")
        radii = as_floats("radius", np.concatenate(radius))
    else:
        radii = as_floats("radius", radius)
        if radii.size == 1:
            return Chunks(radii.reshape(1, 1, 1), None, "one")
        shape = (chunks, queries.values.shape[1])
        try:
            radii = np.broadcast_to(radii, shape if queries.lengths is None else ())
        except ValueError:
            expected = shape[form == "one" :] if queries.lengths is None else "a list of arrays"
            raise ValueError(
                f"radius has shape {radii.shape}; give one number, or one a query: {expected}"
            ) from None
    stacked = chunks if queries.lengths is None else 1
    return Chunks(np.ascontiguousarray(radii).reshape(stacked, -1, 1), queries.lengths, "stack")


def _bind_knn(job: Job, options: ctypes.Structure, results: Results) -> Call:
    k, indices = job.request
    points, queries = job.points, job.inputs.get("queries")
    # A k beyond the chunk's length should get the library's error, and not a MemoryError here.
    shape = (queries or points).rows_in(job.chunks), k if k <= points.values.shape[1] else 1
    results["distances"] = np.empty(
        shape, np.float32 if options.precision == C.FLOAT32 else np.float64
    )
    request = sized(
        C.request,
        variables=ctypes.pointer(points.view(job.chunks)),
        variable_count=1,
        k=k,
        distances=into(results["distances"]),
    )
    if queries:
        request.queries = ctypes.pointer(queries.view(job.chunks))
    if indices:
        results["indices"] = np.empty(shape, np.int64)
        request.rows = into(results["indices"])
    return library().search, (request, options)


def _bind_kth(job: Job, options: ctypes.Structure, results: Results) -> Call:
    results["distances"] = np.empty(job.points.rows_in(job.chunks))
    request = sized(
        C.request,
        variables=ctypes.pointer(job.points.view(job.chunks)),
        variable_count=1,
        k=job.request,
        kth_distances=into(results["distances"]),
    )
    return library().search, (request, options)


def _bind_range_count(job: Job, options: ctypes.Structure, results: Results) -> Call:
    points, queries, radii = job.points, job.inputs.get("queries"), job.inputs["radius"]
    counts = results["counts"] = np.empty((queries or points).rows_in(job.chunks), np.int64)
    return library().range_count, (
        points.view(job.chunks),
        queries.view(job.chunks) if queries else None,
        radii.view(1),
        options,
        counts.ctypes.data,
    )
