"""Labels, such as strings and pandas categoricals, as the numbers of their classes."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._chunks import Array, as_floats


@dataclass
class Encoder:
    """For one variable, so that a label has the same number in all of its chunks and trials."""

    name: str
    numbers: dict[Hashable, int] = field(default_factory=dict)
    columns: set[int] = field(default_factory=set)  # of a table, that held labels
    is_all_labels: bool = False

    def encode(self, data: Any) -> Any:
        """Data without labels keeps its form, but for data frames, which become arrays."""
        if isinstance(data, list) and data and all(getattr(each, "ndim", 0) for each in data):
            if all(isinstance(each, np.ndarray) or hasattr(each, "columns") for each in data):
                return [self.encode(each) for each in data]
            return data
        if hasattr(data, "columns") and hasattr(data, "items"):
            return self._encode_table(data, [(repr(name), each) for name, each in data.items()])
        if isinstance(data, (list, tuple)):
            data = _with_own_types(data)
        if getattr(data, "ndim", 0) == 2 and getattr(data, "dtype", None) == np.dtype(object):
            return self._encode_table(data, list(enumerate(data.T)))
        if not _holds_labels(data):
            return data
        self.is_all_labels = True
        return self._numbers_of(data)

    def discrete_columns(self, count: int) -> set[int]:
        return set(range(count)) if self.is_all_labels else self.columns

    def _encode_table(self, table: Any, columns: list[tuple[Any, Any]]) -> Array:
        encoded = []
        for place, (name, column) in enumerate(columns):
            if _holds_labels(column):
                self.columns.add(place)
                encoded.append(self._numbers_of(column))
            else:
                encoded.append(as_floats(f"the column {name} of {self.name}", column))
        return np.column_stack(encoded) if self.columns else as_floats(self.name, table)

    def _numbers_of(self, labels: Any) -> Array:
        values = np.asarray(labels, object)
        is_missing = _find_missing(labels, values)
        numbers = np.full(values.shape, np.nan)
        numbers[~is_missing] = [
            self.numbers.setdefault(each, len(self.numbers)) for each in values[~is_missing]
        ]
        return numbers


def _with_own_types(items: Any) -> Any:
    """NumPy would turn numbers that stand beside strings into strings."""
    try:
        array = np.asarray(items)
    except ValueError:  # ragged, which is reported when it is read as numbers
        return items
    return np.array(items, object) if array.dtype.kind in "US" else array


def _find_missing(labels: Any, values: Array) -> Array:
    if hasattr(labels, "isna"):
        return np.asarray(labels.isna())
    is_absent = [each is None or (isinstance(each, float) and each != each) for each in values.flat]
    return np.asarray(np.reshape(is_absent, values.shape) | np.ma.getmaskarray(labels))


def _holds_labels(data: Any) -> bool:
    """Strings that are all numbers, such as "0.5" in a column of objects, are numbers."""
    dtype = getattr(data, "dtype", None)
    kind = getattr(dtype, "kind", None)
    if kind != "O" or str(dtype) == "category":
        return kind in ("U", "S", "T") or str(dtype) == "category"
    values = np.asarray(data, object)
    present = values[~_find_missing(data, values)]
    if not all(isinstance(each, str) for each in present):
        return False
    try:
        present.astype(np.float64)
    except ValueError:
        return True
    return False
