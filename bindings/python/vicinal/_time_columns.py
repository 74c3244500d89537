"""The columns of a data frame that only date or number its rows, and so are no channels."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any

from ._classes import columns_of_frame
from ._library import C
from ._options import Fields
from ._text import printable
from ._times import Times, as_times, holds_dates, joined, role_of_column
from ._warnings import TimeColumnWarning, warn_caller


@dataclass(frozen=True)
class TimeColumns:
    places: list[int]
    times: Times | None  # of the rows, if one of the columns has them


def find_time_columns(
    data: Any, axes: Sequence[str] | None, fields: Fields, chosen: Container[object]
) -> TimeColumns | None:
    """Of a data frame or a list of them. `chosen` has the places and names that are to stay."""
    frames = data if isinstance(data, list) else [data]
    if fields.get("as_given") or (axes and axes[-1] != "channels") or not frames:
        return None
    tables = [columns_of_frame(frame) or [] for frame in frames]
    if any(len(table) != len(tables[0]) for table in tables):
        return None
    places, times = [], None
    for place, (name, column) in enumerate(tables[0]):
        role = C.COLUMN_TIME if holds_dates(column) else role_of_column(name)
        if place in chosen or str(name) in chosen or role == C.COLUMN_CHANNEL:
            continue
        found = [as_times(table[place][1], name) for table in tables]
        parts = [part for part in found if part and (holds_dates(column) or part.runs_one_way())]
        if len(parts) == len(tables):
            places.append(place)
            times = times or (joined(parts) if role == C.COLUMN_TIME else None)
    return TimeColumns(places, times) if 0 < len(places) < len(tables[0]) else None


def leave_out(found: TimeColumns, data: Any) -> Any:
    """Returns the data without those columns, and says so."""
    frames = data if isinstance(data, list) else [data]
    labels = list(frames[0].columns)
    shown = printable(", ".join(str(labels[place]) for place in found.places))
    warn_caller(
        f"a column only dates or counts the rows ({shown}), and is left out; to keep it, rename it "
        "or give the data as an array",
        TimeColumnWarning,
    )
    kept = [place for place in range(len(labels)) if place not in found.places]
    frames = [(frame.iloc if hasattr(frame, "iloc") else frame)[:, kept] for frame in frames]
    return frames if isinstance(data, list) else frames[0]
