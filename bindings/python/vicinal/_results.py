"""What the results of all analyses share. Each is a view of the document that `save` writes."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from ._analysis_job import Document
from ._context import borrow
from ._library import library
from ._notebook import html_table
from ._recording import Channel
from ._text import counted
from ._values import encode, encode_text

_CLASSES: dict[str, type[Result]] = {}


class Result:
    """channels  their names, or their places if they have none
    options   those in effect, with their defaults filled in
    rate      the samples a second, or None if that is not known
    warnings  the message of each warning that the analysis gave, by its name
    """

    def __init_subclass__(cls, kind: str | tuple[str, ...] = ()) -> None:
        """`load` gives this class for the documents of that kind."""
        _CLASSES.update(dict.fromkeys([kind] if isinstance(kind, str) else kind, cls))

    def __init__(self, document: Document) -> None:
        self._document = {key: value for key, value in document.items() if key != "table"}
        self._table: dict[str, Any] = document["table"]
        names = document["channels"]
        is_unnamed = names == [str(place) for place in range(len(names))]
        self.channels: list[Channel] = list(range(len(names)) if is_unnamed else names)
        self.options: dict[str, Any] = {
            name: value.tolist() if isinstance(value, np.ndarray) else value
            for name, value in document["options"].items()
        }
        self.rate: float | None = self.options.get("rate")
        self.warnings: dict[str, str] = {
            warning["name"]: warning["message"] for warning in document["warnings"]
        }

    def __eq__(self, other: object) -> bool:
        """Whether both have the same channels, options and findings, bit for bit."""
        if not isinstance(other, Result):
            return NotImplemented
        keys = (self._document.keys() | other._document.keys()) - {"written_by", "warnings"}
        return all(_are_same(self._document.get(key), other._document.get(key)) for key in keys)

    def save(self, path: str | os.PathLike[str]) -> None:
        """As JSON, for `vicinal.load`. An older file is replaced only by a whole new one."""
        kept: list[object] = []
        document = encode("result", self._document, kept)
        with borrow() as context:
            context.check(library().save(context.handle, document, _path(path), None))

    def to_pandas(self) -> Any:
        """The findings as a data frame; docs/reference/formats.md lists its rows and columns."""
        import pandas

        return pandas.DataFrame(self._columns())

    def _repr_html_(self) -> str:
        """A notebook shows this."""
        caption = repr(self).partition("\n")[0]
        return html_table(caption, self._columns(), self.warnings.values())

    def _columns(self) -> dict[str, Any]:
        """The library's table, with the channels by their names."""
        columns = dict(self._table)
        for name in columns.keys() & {"source", "target"}:
            columns[name] = [self.channels[place] for place in columns[name].tolist()]
        if "lags" in columns:
            columns["lags"] = [tuple(lags.tolist()) for lags in columns["lags"]]
        return columns

    def _rows(self) -> list[dict[str, Any]]:
        """The same table, with Python's own numbers."""
        columns = self._columns()
        lists = (
            column.tolist() if isinstance(column, np.ndarray) else column
            for column in columns.values()
        )
        return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


class ResultOfPairs(Result):
    """untested  the (source, target) pairs that have no p-value, and are no links"""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.untested: list[tuple[Channel, Channel]] = [
            (self.channels[source], self.channels[target])
            for source, target in np.argwhere(document.get("untested", [])).tolist()
        ]

    def _untested_text(self) -> str:
        return f", {counted(len(self.untested), 'pair')} untested" if self.untested else ""


def load(path: str | os.PathLike[str]) -> Any:
    """Reads what `save` has written, or a command with `-o NAME.json`."""
    with borrow() as context:
        document = context.load(_path(path)).whole()
    return _CLASSES[document["kind"]](document)


def check_kind_of_plot(kind: str, **kinds: dict[str, Any]) -> None:
    """Each of `kinds` has the arguments that only this kind of plot takes."""
    if kind not in kinds:
        raise ValueError(f"kind is {kind!r}; it must be one of {', '.join(kinds)}")
    for other_kind, arguments in kinds.items():
        for name, value in arguments.items():
            if value is not None and other_kind != kind:
                raise ValueError(f'{name} is for kind="{other_kind}"')


def _path(path: str | os.PathLike[str]) -> bytes:
    return encode_text(os.fsencode(path))


def _are_same(first: Any, second: Any) -> bool:
    """Here NaN, which stands for an absent number, equals itself."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(_are_same(first[k], second[k]) for k in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_are_same, first, second))
    if all(isinstance(value, (np.ndarray, float)) for value in (first, second)):
        return np.array_equal(first, second, equal_nan=True)
    return np.shape(first) == np.shape(second) and bool(np.all(first == second))
