"""The caller's arrays as chunks of points, and results in the same shape."""

import ctypes
import functools
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import C

Array = NDArray[Any]
Lengths = NDArray[np.int64]
Form = Literal["one", "stack", "list"]

_FLOATS = {np.dtype(np.float64): C.FLOAT64, np.dtype(np.float32): C.FLOAT32}
_TYPES = {**_FLOATS, np.dtype(np.int64): C.INT64, np.dtype(np.int32): C.INT32}
_pack_array = struct.Struct("".join(kind._type_ for _, kind in C.array._fields_) + "0q").pack


@dataclass(slots=True)
class Chunks:
    """One variable's chunks, as a view of the caller's memory where that is possible."""

    values: Array  # [chunks, points, dims]; [1, all points, dims] if there are lengths
    lengths: Lengths | None  # of the chunks; None if all are equal
    form: Form  # how the caller gave them

    @property
    def number(self) -> int:
        return len(self.values if self.lengths is None else self.lengths)

    def lengths_in(self, chunks: int) -> Lengths:
        """The length of each chunk in a call of `chunks` chunks."""
        return np.full(chunks, self.values.shape[1]) if self.lengths is None else self.lengths

    def rows_in(self, chunks: int) -> int:
        return int(self.values.shape[1]) * (chunks if self.lengths is None else 1)

    def part(self, start: int, stop: int) -> "Chunks":
        """What chunks `start` to `stop` of a call need of this variable."""
        if self.lengths is not None:
            first, last = self.lengths[:start].sum(), self.lengths[:stop].sum()
            return Chunks(self.values[:, first:last], self.lengths[start:stop], self.form)
        is_shared = len(self.values) == 1 or self.values.strides[0] == 0
        return Chunks(self.values[:1] if is_shared else self.values[start:stop], None, self.form)

    def view(self, chunks: int) -> ctypes.Structure:
        """The vicinal_array, for a call of `chunks` chunks. It does not keep `self` alive."""
        values = self.values
        may_be_shared = chunks > 1 and self.lengths is None
        layout = _layout(values.dtype, values.shape, values.strides, may_be_shared)
        view: ctypes.Structure = C.array.from_buffer_copy(layout)
        view.data = address(values)
        return view


@functools.lru_cache(maxsize=256)
def _layout(
    dtype: np.dtype[Any], shape: tuple[int, ...], strides: tuple[int, ...], may_be_shared: bool
) -> bytes:
    """A vicinal_array without its data."""
    chunks, rows, columns = shape
    chunk_stride, row_stride, column_stride = strides
    is_shared = may_be_shared and (chunks == 1 or chunk_stride == 0)
    is_one_run = chunks == 1 or is_shared or chunk_stride == rows * row_stride
    return bytes(
        C.array(
            type=_TYPES[dtype],
            flags=C.SHARED if is_shared else 0,
            rows=rows if is_shared else chunks * rows,
            columns=columns,
            row_stride=row_stride,
            column_stride=column_stride,
            chunk_stride=0 if is_one_run else chunk_stride,
        )
    )


def dense_view(values: Array, rows: int, columns: int) -> ctypes.Structure | None:
    """The vicinal_array of dense floats, made in a fraction of the time of `Chunks.view`."""
    kind, flags, width = _FLOATS.get(values.dtype), values.flags, values.itemsize
    if not (kind and flags.c_contiguous and flags.aligned):
        return None
    packed = _pack_array(kind, 0, rows, columns, columns * width, width, 0, address(values))
    view: ctypes.Structure = C.array.from_buffer_copy(packed)
    return view


def into(array: Array) -> ctypes.Structure:
    """The vicinal_output that fills a dense array."""
    output: ctypes.Structure = C.output(_TYPES[array.dtype], array.size, address(array))
    return output


def address(array: Array) -> int:
    """`array.ctypes.data`, which alone would take longer than the search for one query."""
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # type: ignore[arg-type]
    except (TypeError, ValueError):  # The array is read-only, strided or empty.
        return array.ctypes.data


def is_mne(data: object) -> bool:
    return any(base.__module__.startswith("mne.") for base in type(data).__mro__)


def as_floats(name: str, data: ArrayLike) -> Array:
    """Native float32 or float64, copied only if it is neither."""
    if type(data) is not np.ndarray and is_mne(data):
        raise ValueError(
            f"{name} is MNE's {type(data).__name__}, which only estimators and analyses read; give "
            "an array with a row for each point, such as np.hstack(epochs.get_data()).T"
        )
    try:
        if hasattr(data, "_mask") and np.ma.isMaskedArray(data):
            # As NaN, a masked value is refused with its row and not used as if it were data.
            data = np.where(np.ma.getmaskarray(data), np.nan, np.asarray(data))
        array = np.asarray(data)
        if array.dtype in _FLOATS:
            return array
        if array.dtype.kind not in "biufO":
            raise TypeError(f"its type is {array.dtype}")
        if array.dtype.kind == "O":
            array = np.where(find_missing(array), np.nan, array)
        return array.astype(np.float32 if array.dtype.char == "f" else np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} is not a dense array of real numbers: {error}") from None


def find_missing(objects: Array) -> Array:
    """Where an array of objects holds None, NaN or pandas' NA."""
    found = [
        each is None
        or type(each).__name__ == "NAType"
        or (isinstance(each, float) and each != each)
        for each in objects.flat
    ]
    return np.array(found, bool).reshape(objects.shape)


def is_chunk_list(data: object) -> bool:
    return (
        isinstance(data, list)
        and bool(data)
        and all(isinstance(each, np.ndarray) and each.ndim > 0 for each in data)
    )


def as_chunks(name: str, data: Any) -> Chunks:
    if type(data) is not np.ndarray or data.dtype not in _FLOATS:
        if is_chunk_list(data):
            return _join(name, [as_chunks(f"{name}[{i}]", each) for i, each in enumerate(data)])
        data = as_floats(name, data)
    axes = data.ndim
    if not 1 <= axes <= 3 or not data.size:
        raise ValueError(
            f"{name} has shape {data.shape}; it must be [points], [points, dims] or "
            "[chunks, points, dims], and not empty"
        )
    if 0 in data.strides[-2:] or not data.flags.aligned:
        data = _steppable(data)
    if axes == 3:
        return Chunks(data, None, "stack")
    return Chunks(data[None] if axes == 2 else data[None, :, None], None, "one")


def _steppable(array: Array) -> Array:
    """A copy, if the array is unaligned, or a stride of 0 repeats a row or a column."""
    steps = zip(array.shape[-2:], array.strides[-2:], strict=True)
    repeats = any(length > 1 and stride == 0 for length, stride in steps)
    return array.copy() if repeats or not array.flags.aligned else array


def _join(name: str, chunks: list[Chunks]) -> Chunks:
    columns = chunks[0].values.shape[2]
    for i, chunk in enumerate(chunks):
        if chunk.form != "one":
            raise ValueError(f"{name}[{i}] has three axes; an entry of a list has one or two")
        if chunk.values.shape[2] != columns:
            raise ValueError(
                f"{name}[{i}] has {chunk.values.shape[2]} columns, but {name}[0] has {columns}"
            )
    values = np.concatenate([chunk.values for chunk in chunks], axis=1)
    lengths = np.array([chunk.values.shape[1] for chunk in chunks], np.int64)
    if (lengths == lengths[0]).all():
        return Chunks(values.reshape(len(chunks), -1, columns), None, "list")
    return Chunks(values, lengths, "list")


def broadcast(variables: Mapping[str, Chunks]) -> tuple[int, Form]:
    """The number of chunks of a call, and the form of its results."""
    chunks = 1
    form: Form = "one"
    for variable in variables.values():
        if variable.form == "one":
            continue
        number = variable.number
        if number != 1 and chunks not in (1, number):
            numbers = ", ".join(f"{name} has {each.number}" for name, each in variables.items())
            raise ValueError(f"the numbers of chunks must be equal or 1, but {numbers}")
        chunks = max(chunks, number)
        if form != "list":
            form = variable.form
    return chunks, form


def check_same_lengths(variables: Mapping[str, Chunks], chunks: int) -> None:
    pairs = iter(variables.items())
    first_name, first = next(pairs)
    for name, other in pairs:
        if first.lengths is other.lengths and first.values.shape[1] == other.values.shape[1]:
            continue
        expected, found = first.lengths_in(chunks), other.lengths_in(chunks)
        for chunk in np.flatnonzero(expected != found)[:1]:
            sideways = any(each.values.shape[2] > each.values.shape[1] for each in (first, other))
            raise ValueError(
                f"{first_name} has {expected[chunk]} rows and {name} has {found[chunk]}"
                + (f" in chunk {chunk}" if chunks > 1 else "")
                + "; every variable needs one row a point"
                + (", so transpose the one with more columns than rows" if sideways else "")
            )


def per_chunk(values: Array, form: Form) -> Any:
    """A result with one entry a chunk, as the caller expects it."""
    if form != "one":
        return values
    return values.item() if values.ndim == 1 else values[0]


def per_point(values: Array, form: Form, lengths: Lengths) -> Any:
    """A result with one entry a point, chunk after chunk, as the caller expects it."""
    if form == "one":
        return values
    if form == "stack" and (lengths == lengths[0]).all():
        return values.reshape(len(lengths), -1, *values.shape[1:])
    return np.split(values, np.cumsum(lengths[:-1]))
