"""An index that is built once and searched often.

A search for one query takes about a microsecond in C, so each step of Python here shows in its
time. That is why these calls do not go through a Job.
"""

from __future__ import annotations

import ctypes
import functools
import weakref
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._chunks import Array, Chunks, address, as_chunks, as_floats, dense_view, into
from ._context import Progress, borrow
from ._library import C, library, sized
from ._lists import Lists, array_at
from ._options import Fields, Trials, add_common, integer
from ._outputs import checked_output, knn_outputs
from ._report import this_thread
from ._run import progress_function
from ._search_options import options_struct, real
from ._searches import as_queries, as_radii, check_column_order, column_names

if TYPE_CHECKING:
    from typing_extensions import Unpack


_NAMED = ("metric", "theiler", "upper_bound", "inclusive")


class Searching(TypedDict, total=False):
    """What every search of an index also takes."""

    trials: Trials
    validate: bool
    progress: bool | Progress | None
    memory_limit: int | None
    method: str | None


class Index:
    """A copy of the points, `[points, dims]`, arranged for many searches.

    The searches give what `knn`, `range_count` and `neighbours` give for the same points, and take
    their `trials`, `validate`, `progress`, `memory_limit` and `method` too. Each may name another
    `metric` than the index's, at no cost. Queries are rounded to the index's `precision`, which by
    default is that of the points.

    Any number of threads may search it at once. A pickle holds the points, and is built anew.

    points  the index's copy, which is read-only
    metric  that of a search which names none
    box     the periods, or None
    """

    def __init__(
        self,
        points: ArrayLike,
        *,
        metric: str = "chebyshev",
        box: ArrayLike | None = None,
        device: int | str | None = None,
        precision: DTypeLike | None = None,
    ) -> None:
        given = as_chunks("points", _one_chunk("points", points))
        options_struct({"metric": metric})  # A wrong one is refused now, and not by each search.
        fields = add_common({"box": box}, {"device": device, "precision": precision})
        options = options_struct(fields)
        self.metric = metric
        self._column_names = column_names(points)
        self.box: Array | None = None if box is None else fields["box"].copy()
        self._device: str | None = fields.get("device")
        self._library = library()
        self._handle = handle = _Handle()
        with borrow(self._device) as context:
            arguments = given.view(1), options, ctypes.pointer(handle)
            context.call(self._library.create_index, arguments, options)
        # At exit the driver may already be gone, or another thread still be in a call.
        weakref.finalize(handle, self._library.destroy_index, handle.value).atexit = False
        copy = self._library.index_points(handle)
        self._is_float32: bool = copy.type == C.FLOAT32
        self._dtype = np.float32 if self._is_float32 else np.float64
        values = array_at(
            copy.data, self._dtype, copy.rows * copy.columns, handle, is_writable=False
        )
        self.points: Array = values.reshape(copy.rows, copy.columns)
        self._rows, self._columns = self.points.shape

    def __len__(self) -> int:
        return int(self._rows)

    def __repr__(self) -> str:
        return f"<vicinal.Index of {self._rows} points in {self._columns} columns, {self.metric}>"

    def __getstate__(self) -> tuple[Array, Fields, list[Any]]:
        options = {"metric": self.metric, "box": self.box, "device": self._device}
        return self.points, options, self._column_names

    def __setstate__(self, state: tuple[Array, Fields, list[Any]]) -> None:
        points, options, names = state
        Index.__init__(self, points, **options)
        self._column_names = names

    def knn(
        self,
        k: int,
        queries: ArrayLike | None = None,
        upper_bound: float | None = None,
        theiler: int = 0,
        out: tuple[Array | None, Array | None] | None = None,
        *,
        metric: str | None = None,
        indices: bool = True,
        **searching: Unpack[Searching],
    ) -> tuple[Any, Any]:
        """`(distances, indices)`, each `[queries, k]`."""
        if type(k) is not int or not 0 < k <= self._rows:
            k = integer("k", k, 1)
        view, count, values = self._queries(queries)
        if upper_bound is not None:
            upper_bound = real("upper_bound", upper_bound)
        named = metric or self.metric, theiler, upper_bound, False
        # A k beyond the points should get the library's error, and not a MemoryError here.
        shape = count, 1 if k > self._rows and upper_bound is None else k
        if out is None and indices and not self._is_float32 and shape[1] == k:
            distances, rows = np.empty(shape), np.empty(shape, np.int64)
            before, after = (self._handle, view, k), (address(distances), address(rows))
            self._search(self._library.index_knn, before, after, named, searching, count)
            return distances, rows

        found: dict[str, Array] = {}
        if out is not None:
            precision = self.points.dtype.name
            found = knn_outputs(out, (count, k), precision, indices, {"queries": values})
        request = sized(C.request, index=self._handle, k=k)
        request.queries = view and ctypes.pointer(view)
        if "distances" not in found:
            found["distances"] = np.empty(shape, self._dtype)
        request.distances = into(found["distances"])
        if indices:
            if "indices" not in found:
                found["indices"] = np.empty(shape, np.int64)
            request.rows = into(found["indices"])
        self._search(self._library.search, (request,), (), named, searching, count)
        return found["distances"], found.get("indices")

    def range_count(
        self,
        radius: ArrayLike,
        queries: ArrayLike | None = None,
        inclusive: bool = False,
        theiler: int = 0,
        *,
        metric: str | None = None,
        out: Array | None = None,
        **searching: Unpack[Searching],
    ) -> Array:
        """Each query's number of neighbours below `radius`, or up to it if `inclusive`."""
        view, count, values = self._queries(queries)
        radii_view, radii = _radii(radius, values)
        if out is None:
            out = np.empty(count, np.int64)
        else:
            checked_output("out", out, (count,), ["int64"], {"queries": values, "radius": radii})
        named = metric or self.metric, theiler, None, bool(inclusive)
        before = self._handle, view, radii_view
        self._search(
            self._library.index_range_count, before, (address(out),), named, searching, count
        )
        return out

    def neighbours(
        self,
        radius: ArrayLike,
        queries: ArrayLike | None = None,
        inclusive: bool = False,
        theiler: int = 0,
        distances: bool = False,
        *,
        each_pair_once: bool = False,
        metric: str | None = None,
        **searching: Unpack[Searching],
    ) -> tuple[Array, Array, Any]:
        """`(offsets, rows, distances)`: query q has the rows[offsets[q]:offsets[q + 1]]."""
        view, count, values = self._queries(queries)
        radii_view, _radii_kept_alive = _radii(radius, values)
        lists = Lists(distances, each_pair_once, self._is_float32)
        named = metric or self.metric, theiler, None, bool(inclusive)
        before = self._handle, view, radii_view
        self._search(self._library.index_neighbours, before, (lists,), named, searching, count)
        return lists.arrays()

    def _queries(self, queries: Any) -> tuple[Any, int, Array]:
        """Their vicinal_array or None, their number, and the values, which keep the view valid."""
        if queries is None:
            return None, self._rows, self.points
        if type(queries) is np.ndarray and queries.size:
            shape = queries.shape
            if shape == (self._columns,):
                queries, shape = queries[None], (1, self._columns)
            if len(shape) == 2 and (view := dense_view(queries, shape[0], shape[1])):
                return view, shape[0], queries
        check_column_order(self._column_names, queries)
        chunk = as_queries(_one_chunk("queries", queries), self._columns)
        return chunk.view(1), chunk.values.shape[1], chunk.values[0]

    def _search(
        self,
        function: Any,
        before: tuple[object, ...],
        after: tuple[object, ...],
        named: tuple[Any, ...],
        searching: Searching,
        count: int,
    ) -> None:
        """Calls `function(context, *before, options, *after)` for `count` queries.

        `named` has the values of the options that _NAMED lists.
        """
        if count == 1 and not searching:  # There is no time for Ctrl-C, so nothing watches for it.
            options = _plain_options(self._device, *named)
            with borrow(self._device) as context:
                if status := function(context.handle, *before, options, *after):
                    context.check(status)
                this_thread.report = context.report()
            return
        fields = dict(zip(_NAMED, named, strict=True), trials=searching.pop("trials", None))
        add_common(fields, searching, Searching.__optional_keys__)
        options = options_struct(add_common(fields, {"device": self._device}))
        with (
            progress_function({"progress": searching.get("progress")}) as progress,
            borrow(self._device, 0, progress) as context,
        ):
            context.call(function, (*before, options, *after), options)
            this_thread.report = context.report()


class _Handle(ctypes.c_void_p):
    """A vicinal_index, which lives as long as the Index or any view of its points."""


def _one_chunk(name: str, data: ArrayLike) -> Array:
    """A list of arrays is a list of points here, since an index has no chunks."""
    values = as_floats(name, data)
    if values.ndim not in (1, 2) or not values.size:
        raise ValueError(
            f"{name} has shape {values.shape}; it must be [points, dims], and not empty"
        )
    return values


def _radii(radius: Any, queries: Array) -> tuple[Any, Array]:
    """The vicinal_array of one radius in all or one for each query, and its values."""
    if isinstance(radius, float):
        return _one_radius(radius)
    radii = as_radii(radius, Chunks(queries[None], None, "one"), 1, "one")
    return radii.view(1), radii.values


@functools.lru_cache(maxsize=256)
def _one_radius(radius: float) -> tuple[Any, Array]:
    values = np.array([radius])
    return dense_view(values, 1, 1), values


@functools.lru_cache(maxsize=256, typed=True)
def _plain_options(device: str | None, *named: Any) -> Any:
    """A reference to a vicinal_options, which all calls share and none changes."""
    fields = dict(zip(_NAMED, named, strict=True))
    return ctypes.byref(options_struct(add_common(fields, {"device": device})))
