"""Neighbour lists, which the library allocates and NumPy reads where they lie."""

import ctypes
import sys
from typing import Any

import numpy as np

from ._chunks import Array
from ._library import C, library

_SIZE = ctypes.sizeof(C.lists)


class _Memory(ctypes.c_char * (sys.maxsize // 2)):  # type: ignore[misc]
    """The bytes from some address on. One type serves all lengths, since a new type is slow."""

    owner: object


def array_at(
    address: int, dtype: type, count: int, owner: object, is_writable: bool = True
) -> Array:
    """A view of the library's memory, which keeps its `owner` alive."""
    if not count:
        return np.empty(0, dtype)
    memory = _Memory.from_address(address)
    memory.owner = owner
    return np.frombuffer(memory if is_writable else memoryview(memory).toreadonly(), dtype, count)


class Lists(C.lists):  # type: ignore[misc, name-defined]
    """A vicinal_lists, which frees its arrays once NumPy has let go of them all."""

    def __init__(self, distances: bool, each_pair_once: bool, float32: bool) -> None:
        self.size, self.flags = _SIZE, C.EACH_PAIR_ONCE if each_pair_once else 0
        self._free = library().free_lists  # At exit, this module's names may be gone first.
        if distances:
            self.flags |= C.WITH_DISTANCES
            self.distance_type = C.FLOAT32 if float32 else C.FLOAT64

    def __del__(self) -> None:
        self._free(self)

    def arrays(self) -> tuple[Array, Array, Any]:
        """The offsets, the rows, and the distances or None."""
        offsets = array_at(self.offsets, np.int64, self.query_count + 1, self)
        rows = array_at(self.rows, np.int64, self.pair_count, self)
        if not self.distance_type:
            return offsets, rows, None
        real = np.float32 if self.distance_type == C.FLOAT32 else np.float64
        return offsets, rows, array_at(self.distances, real, self.pair_count, self)


def query_rows(offsets: Array) -> Array:
    """For each place in the lists, the row of its query."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def sort_by_distance(offsets: Array, rows: Array, distances: Array) -> None:
    """Sorts each list in place. Lists of one length are sorted together, as a matrix's rows."""
    lengths = np.diff(offsets)
    by_length = np.argsort(lengths)
    for queries in np.split(by_length, np.flatnonzero(np.diff(lengths[by_length])) + 1):
        starts = offsets[queries, None]
        places = starts + np.arange(lengths[queries[0]])
        order = starts + np.argsort(distances[places], axis=1, kind="stable")
        rows[places], distances[places] = rows[order], distances[order]
