"""Arrays whose axes the caller has named, as chunks and trials."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._chunks import Array, Chunks, Lengths, as_chunks, as_floats, is_chunk_list
from ._options import Fields
from ._times import Times, as_times, holds_dates, joined

_ORDER = "chunks", "trials", "samples", "channels"


def take_axes(fields: Fields) -> tuple[str, ...] | None:
    """Checks `axes`, and in its place tells the library that they were named."""
    axes = fields.pop("axes", None)
    if axes is None:
        return None
    is_known = isinstance(axes, (list, tuple)) and all(each in _ORDER for each in axes)
    if not is_known or "samples" not in axes or len(set(axes)) != len(axes):
        raise ValueError(
            f"axes is {axes!r}; it must name samples, and may name chunks, trials and channels, "
            "each once"
        )
    fields["axes_named"] = True
    return tuple(axes)


def listed_axis(axes: Sequence[str]) -> str | None:
    """The axis that a list of arrays runs along."""
    return next((each for each in ("chunks", "trials") if each in axes), None)


def arranged(name: str, data: Any, axes: Sequence[str]) -> tuple[Chunks, Lengths | None]:
    """The chunks, and the lengths of their trials if there is an axis of those."""
    listed = listed_axis(axes)
    if listed and is_chunk_list(data):
        inner = [each for each in axes if each != listed]
        parts = [_four_axes(f"{name}[{i}]", each, inner)[0] for i, each in enumerate(data)]
        lengths = [part.shape[1] for part in parts for _ in part]
        chunks = as_chunks(name, [part.reshape(-1, part.shape[2]) for part in parts])
        if listed == "trials":
            chunks = as_chunks(name, chunks.values.reshape(-1, chunks.values.shape[2]))
    else:
        whole = _four_axes(name, data, axes)
        lengths = [whole.shape[2]] * whole.shape[1]
        stack = whole.reshape(len(whole), -1, whole.shape[3])
        chunks = as_chunks(name, stack if "chunks" in axes else stack[0])
    return chunks, np.array(lengths, np.int64) if "trials" in axes else None


def _four_axes(name: str, data: Any, axes: Sequence[str]) -> Array:
    """[chunks, trials, samples, channels]. An array of one channel need not have that axis."""
    array = as_floats(name, data)
    present = [each for each in axes if each != "channels" or array.ndim == len(axes)]
    if array.ndim != len(present) or not array.size:
        raise ValueError(
            f"{name} has shape {array.shape}, which does not fit the axes {tuple(axes)}"
        )
    array = array.transpose([present.index(each) for each in _ORDER if each in present])
    return np.expand_dims(array, [i for i, each in enumerate(_ORDER) if each not in present])


def times_in_index(data: Any, axes: Sequence[str] | None, rows: int) -> Times | None:
    """Of a pandas object, or a list of them, whose index holds dates or is named as the time."""
    parts = data if isinstance(data, (list, tuple)) else [data]
    if not parts or not all(hasattr(part, "iloc") for part in parts):
        return None
    inner = [axis for axis in axes or () if data is parts[0] or axis != listed_axis(axes or ())]
    is_transposed = bool(inner) and inner[0] != "samples"
    indices = [part.axes[-1 if is_transposed else 0] for part in parts]
    found = [
        as_times(index, index.name)
        for index in indices
        if holds_dates(index)
        or index.dtype.kind == "m"
        or str(index.name).lower().startswith("time")
    ]
    times = joined(found)
    return times if times and len(times.values) == rows else None


def add_trials(fields: Fields, lengths: Lengths | None, is_labelled: bool = False) -> None:
    """`lengths` are those that the data has by itself, or by the key that `trials` names."""
    given = fields.get("trials")
    if isinstance(given, str) and (lengths is None or not is_labelled):
        raise ValueError(
            f"trials is {given!r}, but the data is no data frame with such a column or level that "
            "several rows share; otherwise give the trials' lengths, or their number"
        )
    if lengths is not None and given is not None and not isinstance(given, str):
        raise ValueError("trials is given, but the shape of the data has trials already")
    if lengths is not None:
        fields["trials"] = lengths
