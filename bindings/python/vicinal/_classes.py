"""Labels, such as strings, dates and categoricals, as the numbers of their classes."""

import datetime
from collections.abc import Container, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._axes import listed_axis
from ._chunks import Array, as_floats, find_missing

EVERY_COLUMN = range(2**62)

_LARGEST_EXACT_INTEGER = 2**53


@dataclass
class Encoder:
    """For one variable, so that a label has the same number in all of its chunks and trials.

    Words and categoricals are always labels. In the `named` columns, which the caller has called
    discrete, so is all else that float64 would not keep apart: dates, numerals such as "4.10", and
    integers beyond 2^53.
    """

    name: str
    axes: Sequence[str] | None = None  # checked
    named: Container[int] = ()
    numbers: dict[Hashable, int] = field(default_factory=dict)
    columns: set[int] = field(default_factory=set)  # of a table, that held labels
    is_all_labels: bool = False
    has_used_named: bool = False  # whether any column holds labels only because it is named

    def encode(self, data: Any) -> Any:
        """Data without labels keeps its form, but data frames and named parts become arrays."""
        if not self._has_parts(data):
            return self._encode_part(data, self.axes)
        axes = self.axes and [each for each in self.axes if each != listed_axis(self.axes)]
        parts = [self._encode_part(each, axes) for each in data]
        if self.numbers:  # a label such as "1" may have passed for a number in an earlier part
            parts = [self._encode_part(each, axes) for each in data]
        return parts if axes is None else [as_floats(self.name, each) for each in parts]

    def _has_parts(self, data: Any) -> bool:
        """Whether it is a list of chunks or trials, and not the rows of one array."""
        if not isinstance(data, (list, tuple)) or not data:
            return False
        listed = self.axes and listed_axis(self.axes)
        if listed and self.axes and self.axes[0] == listed:
            return all(getattr(each, "ndim", isinstance(each, (list, tuple))) for each in data)
        return (
            (self.axes is None or bool(listed))
            and isinstance(data, list)
            and all(isinstance(each, np.ndarray) or hasattr(each, "columns") for each in data)
            and all(each.shape for each in data)
        )

    def _encode_part(self, data: Any, axes: Sequence[str] | None) -> Any:
        columns = columns_of_frame(data)
        if columns is not None and (axes is None or axes[-1] == "channels"):
            return self._encode_table(data, columns)
        if columns is not None or isinstance(data, (list, tuple)):
            data = _with_own_types(data)
        dimensions = getattr(data, "ndim", 0)
        axes = axes or ["chunks", "samples", "channels"][-max(dimensions, 2) :]
        if "channels" in axes and dimensions == len(axes) and self._may_be_mixed(data):
            moved = np.moveaxis(data, axes.index("channels"), -1)
            table = moved.reshape(-1, moved.shape[-1] or 1)
            encoded = self._encode_table(table, list(enumerate(table.T)))
            return np.moveaxis(encoded.reshape(moved.shape), -1, axes.index("channels"))
        if not (self.is_all_labels or self._holds_labels(data, 0)):
            return _unlabelled(data)
        self.is_all_labels = True
        return self._numbers_of(data)

    def _may_be_mixed(self, array: Any) -> bool:
        """Whether some of an array's columns may hold labels, and others numbers."""
        are_objects = getattr(array, "dtype", None) == np.dtype(object)
        return are_objects or bool(self.columns) or (bool(self.named) and _is_inexact(array))

    def _holds_labels(self, column: Any, place: int) -> bool:
        if holds_words(column):
            return True
        is_inexact = place in self.named and _is_inexact(column)
        self.has_used_named |= is_inexact
        return is_inexact

    def discrete_columns(self, count: int) -> set[int]:
        return set(range(count)) if self.is_all_labels else self.columns

    def _encode_table(self, table: Any, columns: list[tuple[Any, Any]]) -> Array:
        encoded = []
        for place, (name, column) in enumerate(columns):
            if place in self.columns or self._holds_labels(column, place):
                self.columns.add(place)
                encoded.append(self._numbers_of(column))
            else:
                encoded.append(
                    as_floats(f"the column {name!r} of {self.name}", _unlabelled(column))
                )
        return np.column_stack(encoded) if self.columns else as_floats(self.name, table)

    def _numbers_of(self, labels: Any) -> Array:
        values = _as_objects(labels)
        is_missing = _find_missing(labels, values)
        numbers = np.full(values.shape, np.nan)
        numbers[~is_missing] = [
            self.numbers.setdefault(each, len(self.numbers)) for each in values[~is_missing]
        ]
        return numbers


def columns_of_frame(data: Any) -> list[tuple[Any, Any]] | None:
    """The names and the columns of a data frame of pandas or polars."""
    if hasattr(data, "get_columns"):
        return [(column.name, column) for column in data.get_columns()]
    return list(data.items()) if hasattr(data, "columns") and hasattr(data, "items") else None


def by_place(table: Any) -> Any:
    """What takes [rows, columns] by their places, of an array or a data frame."""
    return getattr(table, "iloc", table)


def _with_own_types(items: Any) -> Any:
    """NumPy would turn numbers that stand beside strings into strings, and round long integers."""
    try:
        array = np.asarray(items)
    except ValueError:  # ragged, which is reported when it is read as numbers
        return items
    may_be_rounded = array.dtype.kind == "f" and (np.abs(array) >= _LARGEST_EXACT_INTEGER).any()
    return np.array(items, object) if array.dtype.kind in "US" or may_be_rounded else array


def _is_polars(data: Any) -> bool:
    return type(data).__module__.startswith("polars.")


def _kind_of(data: Any) -> str | None:
    """NumPy's letter for the type. Polars' types have none, and count as objects but for floats."""
    if _is_polars(data):
        return "f" if data.dtype.is_float() else "O"
    return getattr(getattr(data, "dtype", None), "kind", None)


def _as_objects(data: Any) -> Array:
    return np.asarray(data.to_list() if _is_polars(data) else data, object)


def _unlabelled(data: Any) -> Any:
    """Polars' numerals become objects, as pandas' are, since NumPy's strings are always labels."""
    return _as_objects(data) if _is_polars(data) and not data.dtype.is_numeric() else data


def _find_missing(labels: Any, values: Array) -> Array:
    if hasattr(labels, "isna"):
        return np.asarray(labels.isna())
    return np.asarray(find_missing(values) | np.ma.getmask(labels))


def holds_words(data: Any) -> bool:
    """Strings that are all numbers, such as "0.5" in a column of objects, are numbers."""
    kind = _kind_of(data)
    if kind != "O" or (_is_polars(data) and data.dtype.is_numeric()):
        return kind in ("U", "S", "T")
    if str(data.dtype).startswith(("category", "Categorical", "Enum")):
        return True
    values = _as_objects(data)
    present = values[~_find_missing(data, values)]
    if not all(isinstance(each, (str, bytes)) for each in present):
        return False
    try:
        present.astype(np.float64)
    except ValueError:
        return True
    return False


def _is_inexact(data: Any) -> bool:
    """Whether float64 could join two of its values, or cannot hold them at all."""
    kind = _kind_of(data)
    if kind in ("i", "u") and isinstance(data.dtype, np.dtype):
        return bool(data.size and max(int(data.max()), -int(data.min())) > _LARGEST_EXACT_INTEGER)
    if kind not in ("O", "i", "u"):
        return kind in ("M", "m")
    return any(
        isinstance(each, (str, bytes, datetime.date, datetime.time, datetime.timedelta))
        or (isinstance(each, (int, np.integer)) and abs(int(each)) > _LARGEST_EXACT_INTEGER)
        for each in _as_objects(data).flat
    )
