"""The DataArray and the Dataset of xarray."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .._times import as_times
from .form import Labelled, axis_named

_ORDER = "chunks", "trials", "samples", "channels"
_ATTRIBUTES_OF_RATE = "sfreq", "sampling_rate", "rate"


def is_xarray(data: object) -> bool:
    return type(data).__module__.startswith("xarray.")


def read(name: str, data: Any, axes: Sequence[str] | None) -> Labelled | None:
    """Gives None if no dimension has a known name, or if none runs along the samples."""
    if hasattr(data, "data_vars"):
        data = data.to_array("channel")
    for dim in () if axes else data.dims:  # One dimension may be a stack of the time and others.
        levels = data.indexes[dim].names if dim in data.indexes else ()
        if len(levels) > 1 and "samples" in map(axis_named, levels):
            data = data.unstack(dim)
    axes = axes or _axes_of(name, data.dims)
    if axes is None:
        return None
    if len(axes) - data.ndim not in (0, "channels" in axes) or not data.size:
        raise ValueError(f"{name} has shape {data.shape}, which does not fit the axes {axes}")
    present = [axis for axis in axes if axis != "channels" or data.ndim == len(axes)]
    dims = dict(zip(present, data.dims, strict=True))
    sizes = {axis: data.sizes[dims[axis]] if axis in dims else 1 for axis in _ORDER}
    values = data.transpose(*(dims[axis] for axis in _ORDER if axis in dims)).to_numpy()

    time = data.coords[dims["samples"]]
    times = as_times(time.to_numpy(), time.name, time.attrs.get("units"))
    times = times if time.name in data.coords else None
    labels = [_labels_along(data, dims.get(axis)) for axis in ("chunks", "trials")]
    repeats = sizes["chunks"] * sizes["trials"]
    stated = [data.attrs[key] for key in _ATTRIBUTES_OF_RATE if key in data.attrs]
    return Labelled(
        samples=values.reshape(-1, sizes["channels"]),
        names=_names_of(data, dims.get("channels")),
        trials=np.full(sizes["trials"], sizes["samples"]) if "trials" in dims else None,
        chunks=sizes["chunks"] if "chunks" in dims else None,
        trial_labels=list(itertools.product(*filter(None, labels))) if any(labels) else None,
        rate=stated[0] if stated else (times.rate(None) if times else None),
        times=times and replace(times, values=np.tile(times.values, repeats)),
    )


def _axes_of(name: str, dims: Sequence[Any]) -> Sequence[str] | None:
    """Dimensions of unknown names are what an array has in their places, if the others allow it."""
    known = ["chunks" if axis == "subjects" else axis for axis in map(axis_named, dims)]
    if "samples" not in known and not _needs_samples(known):
        return None
    by_place = ["samples"] if len(dims) == 1 else ["chunks", "samples", "channels"][-len(dims) :]
    if len(dims) <= len(by_place) and all(
        axis in (None, usual) for axis, usual in zip(known, by_place, strict=True)
    ):
        return by_place
    lacking = [axis for axis in ("trials", "samples", "channels") if axis not in known]
    axes = [axis or (lacking[0] if len(lacking) == 1 else "") for axis in known]
    if "" in axes or "samples" not in axes or len(set(axes)) < len(axes):
        raise ValueError(
            f"the dimensions {tuple(dims)} of {name} do not say which is which; rename them to "
            "trial, time and channel, or give axes"
        )
    return axes


def _needs_samples(known: Sequence[str | None]) -> bool:
    """Without a time, the trials or the subjects are the points, as in an array."""
    return None in known and (known[0] == "channels" or {"trials", "channels"} <= set(known))


def _labels_along(data: Any, dim: Any) -> list[object] | None:
    return list(data.coords[dim].to_numpy().tolist()) if dim in data.coords else None


def _names_of(data: Any, dim: Any) -> list[object] | None:
    """An array of one channel is named by the label that it was selected with, or by itself."""
    if dim is not None:
        return _labels_along(data, dim)
    labels = [value.item() for key, value in data.coords.items() if axis_named(key) == "channels"]
    return labels[:1] or (None if data.name is None else [data.name])


def split_subjects(data: Any) -> dict[object, Any] | None:
    dim = next((dim for dim in data.dims if axis_named(dim) == "subjects"), None)
    if dim is None:
        return None
    labels = _labels_along(data, dim) or []
    keys = labels if len(set(labels)) == data.sizes[dim] else range(data.sizes[dim])
    return {key: data.isel({dim: place}) for place, key in enumerate(keys)}
