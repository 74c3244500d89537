"""The caller's arrays for results (`out=`), which the library fills where they lie."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._chunks import Array


def checked_output(
    name: str, array: Any, shape: tuple[int, ...], types: Sequence[str], others: Mapping[str, Array]
) -> Array:
    """`array`, if the library can fill it as it is, and no byte of it belongs to the `others`."""
    if not isinstance(array, np.ndarray):
        raise ValueError(
            f"{name} is a {type(array).__name__}; it must be one NumPy array of shape {shape}"
        )
    if array.shape != shape:
        raise ValueError(f"{name} has shape {array.shape}; it must have {shape}")
    if array.dtype not in types:
        raise ValueError(f"{name} has type {array.dtype}; it must have {' or '.join(types)}")
    if not array.flags.writeable:
        raise ValueError(f"{name} is read-only")
    if not (array.flags.c_contiguous and array.flags.aligned):
        raise ValueError(f"{name} must be C-contiguous and aligned, as np.empty makes it")
    for other_name, other in others.items():
        if np.shares_memory(array, other):
            raise ValueError(f"{name} shares memory with {other_name}")
    return array


def knn_outputs(
    out: Any, shape: tuple[int, ...], precision: str, indices: bool, inputs: Mapping[str, Array]
) -> dict[str, Array]:
    """Those of "distances" and "indices" that the pair `out` has room for."""
    if not isinstance(out, (tuple, list)) or len(out) != 2:
        raise ValueError("out must be a pair (distances, indices); either may be None")
    others, given = dict(inputs), {}
    if out[0] is not None:
        types = ["float32", "float64"] if precision == "float32" else ["float64"]
        given["distances"] = checked_output("out[0]", out[0], shape, types, others)
        others["out[0]"] = out[0]
    if out[1] is not None:
        if not indices:
            raise ValueError("out[1] must be None, since indices is False")
        given["indices"] = checked_output("out[1]", out[1], shape, ["int32", "int64"], others)
    return given
