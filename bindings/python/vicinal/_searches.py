"""kNN searches, range counts and neighbour lists, without an index."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ._chunks import (
    Array,
    Chunks,
    Form,
    address,
    as_chunks,
    as_floats,
    broadcast,
    into,
    is_chunk_list,
    per_point,
)
from ._context import Context
from ._job import Job, Results
from ._library import C, library, sized
from ._lists import Lists
from ._options import Common, Trials, integer, named_options
from ._outputs import checked_output, knn_outputs
from ._run import run
from ._search_options import search_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

_COMMON = Common.__optional_keys__


def knn(
    points: ArrayLike,
    k: int,
    *,
    queries: ArrayLike | None = None,
    theiler: int = 0,
    trials: Trials = None,
    metric: str = "chebyshev",
    box: ArrayLike | None = None,
    upper_bound: float | None = None,
    indices: bool = True,
    out: tuple[Array | None, Array | None] | None = None,
    **common: Unpack[Common],
) -> tuple[Any, Any]:
    """Each query's k smallest distances, ascending, and its neighbours' rows within their chunk.

    Returns `(distances, indices)`, each `[queries, k]` for every chunk; `indices` is None unless
    asked for. Among equal distances the lower row wins. Without `queries` the points are the
    queries, and rows at most `theiler` apart in the same trial are no neighbours. `metric` is
    "chebyshev", "euclidean" or "manhattan". `box` has each column's period or 0 for none, or is one
    period for all. With an `upper_bound`, only points nearer than that are neighbours, and the
    places that stay empty have the distance inf and the row -1.

    `out` is a pair of arrays to fill and return in place of new ones; either may be None. Its
    indices may be int32. For a list of chunks each holds all the queries, chunk after chunk.
    """
    inputs = _inputs(points, queries)
    chunks, form = broadcast(inputs)
    fields = named_options(common, _COMMON, theiler=theiler, trials=trials, metric=metric, box=box)
    fields["upper_bound"] = upper_bound
    fields.setdefault("precision", _precision_of(inputs))
    job = Job(_find_nearest, inputs, chunks, form, fields, (integer("k", k, 1), indices))
    job.result_bytes_per_query *= int(k) * (2 if indices else 1)
    given = {}
    if out is not None:
        shape = (*_query_shape(job), int(k))
        given = knn_outputs(out, shape, fields["precision"], indices, _arrays(job))
    results = _search(job, common, given)
    return results["distances"], results.get("indices")


def kth_distances(points: Any, k: int, **common: Unpack[Common]) -> Any:
    """Only the last of `knn`'s distances, which for a large k is far quicker."""
    inputs = _inputs(points, None)
    chunks, form = broadcast(inputs)
    job = Job(_find_kth, inputs, chunks, form, named_options(common, _COMMON), integer("k", k, 1))
    return _search(job, common, {})["distances"]


def range_count(
    points: ArrayLike,
    radius: ArrayLike,
    *,
    queries: ArrayLike | None = None,
    theiler: int = 0,
    trials: Trials = None,
    metric: str = "chebyshev",
    box: ArrayLike | None = None,
    inclusive: bool = False,
    out: Array | None = None,
    **common: Unpack[Common],
) -> Any:
    """Each query's number of neighbours at a distance below `radius`, or up to it if `inclusive`.

    `radius` is one number, or one for each query in the shape of the result. `out` is an int64
    array for the counts. The other arguments are those of `knn`.
    """
    inputs = _inputs(points, queries)
    chunks, form = broadcast(inputs)
    inputs["radius"] = as_radii(radius, _queries(inputs), chunks, form)
    fields = named_options(
        common, _COMMON, theiler=theiler, trials=trials, metric=metric, box=box, inclusive=inclusive
    )
    job = Job(_count_in_range, inputs, chunks, form, fields)
    given = {}
    if out is not None:
        given["counts"] = checked_output("out", out, _query_shape(job), ["int64"], _arrays(job))
    return _search(job, common, given)["counts"]


def neighbours(
    points: ArrayLike,
    radius: ArrayLike,
    *,
    queries: ArrayLike | None = None,
    theiler: int = 0,
    trials: Trials = None,
    metric: str = "chebyshev",
    box: ArrayLike | None = None,
    inclusive: bool = False,
    distances: bool = False,
    each_pair_once: bool = False,
    **common: Unpack[Common],
) -> tuple[Any, Any, Any]:
    """The neighbours that `range_count` counts, as `(offsets, rows, distances)`.

    Query q's neighbours are `rows[offsets[q]:offsets[q + 1]]`, ascending. `distances` has theirs in
    the same places, and is None unless asked for. With `each_pair_once` a point lists only the rows
    above its own. For many chunks each of the three is a list, with an array for each chunk.
    """
    inputs = _inputs(points, queries)
    chunks, form = broadcast(inputs)
    inputs["radius"] = as_radii(radius, _queries(inputs), chunks, form)
    fields = named_options(
        common, _COMMON, theiler=theiler, trials=trials, metric=metric, box=box, inclusive=inclusive
    )
    fields.setdefault("precision", _precision_of(inputs))
    job = Job(_list_neighbours, inputs, chunks, form, fields, (distances, each_pair_once))
    results, _ = run(job, common)
    if form == "one":
        return results["offsets"], results["rows"], results.get("distances")
    counts = per_point(results["counts"], "list", _queries(inputs).lengths_in(chunks))
    offsets = [np.concatenate([[0], np.cumsum(chunk)]) for chunk in counts]
    pairs = np.array([chunk[-1] for chunk in offsets])
    rows = per_point(results["rows"], "list", pairs)
    return offsets, rows, per_point(results["distances"], "list", pairs) if distances else None


def _precision_of(inputs: dict[str, Chunks]) -> str:
    """The library's default, which the type of the distances has to follow before the call."""
    types = inputs["points"].values.dtype, _queries(inputs).values.dtype
    return "float32" if types[0] == types[1] == np.float32 else "float64"


def _search(job: Job, common: Common, given: Results) -> dict[str, Any]:
    """The results as the caller expects them, in the `given` arrays where there are any."""
    job.out = given
    if job.form == "stack":
        job.out = {name: each.reshape(-1, *each.shape[2:]) for name, each in given.items()}
    results, _ = run(job, common)
    if job.form == "one":
        return results
    lengths = _queries(job.inputs).lengths_in(job.chunks)
    divided = {name: per_point(each, job.form, lengths) for name, each in results.items()}
    return divided | given if job.form == "stack" else divided


def _query_shape(job: Job) -> tuple[int, ...]:
    """Of one array with a value for each query."""
    rows = _queries(job.inputs).rows_in(job.chunks)
    return (job.chunks, rows // job.chunks) if job.form == "stack" else (rows,)


def _arrays(job: Job) -> dict[str, Array]:
    return {name: each.values for name, each in job.inputs.items()}


def _inputs(points: ArrayLike, queries: ArrayLike | None) -> dict[str, Chunks]:
    inputs = {"points": as_chunks("points", points)}
    if queries is not None:
        check_column_order(column_names(points), queries)
        inputs["queries"] = as_queries(queries, inputs["points"].values.shape[2])
    return inputs


def column_names(data: object) -> list[Any]:
    """Those of a data frame, and none for an array."""
    return list(getattr(data, "columns", ()))


def check_column_order(names: list[Any], queries: Any) -> None:
    """Columns are paired by place, which cannot be meant if a name stands in another place."""
    query_names = column_names(queries)
    if len(names) > 1 and hasattr(queries, "iloc"):
        query_names = list(queries.axes[-1])  # A series is one query, whose labels name columns.
    pairs = zip(names, query_names, strict=False)
    if any(name != query_name and name in query_names for name, query_name in pairs):
        raise ValueError(
            f"queries has the columns {query_names}, but points has {names}; "
            "give them in the same order"
        )


def as_queries(queries: ArrayLike, columns: int) -> Chunks:
    found = as_chunks("queries", queries)
    if columns > 1 and found.values.shape == (1, columns, 1) and np.ndim(queries) == 1:
        found.values = found.values.transpose(0, 2, 1)  # It is a single query.
    return found


def _queries(inputs: dict[str, Chunks]) -> Chunks:
    return inputs.get("queries") or inputs["points"]


def as_radii(radius: Any, queries: Chunks, chunks: int, form: Form) -> Chunks:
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


def _room(results: Results, name: str, shape: tuple[int, ...], dtype: type) -> Array:
    """The caller's array for a result, or else a new one."""
    if name not in results:
        results[name] = np.empty(shape, dtype)
    room: Array = results[name]
    return room


def _find_nearest(job: Job, context: Context) -> Results:
    options, results = search_options(job), dict(job.out)
    k, indices = job.request
    points, queries = job.points, job.inputs.get("queries")
    # A k beyond the chunk's length should get the library's error, and not a MemoryError here.
    is_refused = k > points.values.shape[1] and job.fields["upper_bound"] is None
    shape = (queries or points).rows_in(job.chunks), 1 if is_refused else k
    real = np.float32 if options.precision == C.FLOAT32 else np.float64
    request = sized(
        C.request,
        variables=ctypes.pointer(points.view(job.chunks)),
        variable_count=1,
        k=k,
        distances=into(_room(results, "distances", shape, real)),
    )
    if queries:
        request.queries = ctypes.pointer(queries.view(job.chunks))
    if indices:
        request.rows = into(_room(results, "indices", shape, np.int64))
    context.call(library().search, (request, options), options)
    return results


def _find_kth(job: Job, context: Context) -> Results:
    options, distances = search_options(job), np.empty(job.points.rows_in(job.chunks))
    request = sized(
        C.request,
        variables=ctypes.pointer(job.points.view(job.chunks)),
        variable_count=1,
        k=job.request,
        kth_distances=into(distances),
    )
    context.call(library().search, (request, options), options)
    return {"distances": distances}


def _count_in_range(job: Job, context: Context) -> Results:
    options, results = search_options(job), dict(job.out)
    counts = _room(results, "counts", (_queries(job.inputs).rows_in(job.chunks),), np.int64)
    context.call(library().range_count, (*_range_views(job), options, address(counts)), options)
    return results


def _list_neighbours(job: Job, context: Context) -> Results:
    options = search_options(job)
    distances, each_pair_once = job.request
    lists = Lists(distances, each_pair_once, options.precision == C.FLOAT32)
    context.call(library().neighbours, (*_range_views(job), options, lists), options)
    offsets, rows, distances = lists.arrays()
    # An executor joins its workers' results end to end, which suits counts but not offsets.
    results = {"offsets": offsets} if job.form == "one" else {"counts": np.diff(offsets)}
    return results | {"rows": rows} | ({} if distances is None else {"distances": distances})


def _range_views(job: Job) -> tuple[object, ...]:
    """The points, the queries and the radii."""
    queries = job.inputs.get("queries")
    radii = job.inputs["radius"]
    return job.points.view(job.chunks), queries and queries.view(job.chunks), radii.view(1)
