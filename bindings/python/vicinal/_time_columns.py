"""The columns of a data frame that only date or number its rows, and so are no channels."""

from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from ._classes import by_place, columns_of_frame, holds_words
from ._library import C
from ._options import Fields
from ._text import some_names
from ._times import Times, as_times, holds_dates, joined, role_of_column
from ._warnings import TimeColumnWarning, warn_caller


def without_time_columns(
    data: Any, axes: Sequence[str] | None, fields: Fields, chosen: Container[int]
) -> tuple[Any, list[int], Times | None]:
    """Of a data frame or a list of them, whose columns at the places `chosen` are to stay.

    Also gives the places of those that are left out, and the times if one of them has any.
    """
    frames = data if isinstance(data, list) else [data]
    tables = [columns_of_frame(frame) or [] for frame in frames]
    is_ragged = any(len(table) != len(tables[0]) for table in tables)
    if fields.get("as_given") or (axes and axes[-1] != "channels") or is_ragged:
        return data, [], None
    left_out, times = [], None
    for place, (name, column) in enumerate(tables[0]):
        role = role_of_column(name, column)
        if place in chosen or role == C.COLUMN_CHANNEL:
            continue
        parts = [as_times(table[place][1], name) for table in tables]
        if all(part and _only_times_rows(column, part) for part in parts):
            left_out.append(place)
            times = times or (joined(parts) if role == C.COLUMN_TIME else None)
    kept = [place for place in range(len(tables[0])) if place not in left_out]
    if not (left_out and kept):
        return data, [], None
    note_left_out(frames[0], left_out)
    frames = [by_place(frame)[:, kept] for frame in frames]
    return frames if isinstance(data, list) else frames[0], left_out, times


def _only_times_rows(column: Any, times: Times) -> bool:
    """Words that repeat are classes, even if they are dates."""
    if holds_words(column):
        return len(np.unique(times.values)) == len(times.values)
    return holds_dates(column) or times.runs_one_way()


def note_left_out(frame: Any, places: list[int]) -> None:
    shown = some_names([frame.columns[place] for place in places])
    warn_caller(
        f"a column only dates, counts or groups the rows ({shown}), and is left out; to keep it, "
        "rename it or give the data as an array",
        TimeColumnWarning,
    )
