"""The times of a recording's samples, and the sampling rate that they show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any

import numpy as np

from ._chunks import Array, Lengths, as_chunks
from ._library import C, library
from ._values import encode_text

_SECONDS_OF_UNITS = {
    **dict.fromkeys(["s", "sec", "second", "seconds"], 1.0),
    **dict.fromkeys(["ms", "msec", "millisecond", "milliseconds"], 1e-3),
}
_YEAR_AND_MONTH = re.compile(r"\d{4}-\d\d")
_UNIT_IN_A_NAME = re.compile(r"[ _(\[]+(\w+)[)\]]?$")
# Times without a unit are taken for seconds only if they are as fine as a signal's are.
_LONGEST_STEP_WITHOUT_UNIT = 0.1
# Times may have been rounded, so each may lie this part of a step from its even place.
_MOST_JITTER = 0.3


@dataclass(frozen=True)
class Times:
    values: Array  # one for each row
    unit: float | None  # in seconds, if it is known

    def runs_one_way(self) -> bool:
        """They may start anew with each trial. Numbers that go up and down are a measurement."""
        column = as_chunks("the times", self.values) if self.values.size else None
        return bool(library().role_of_column(b"time", column and column.view(1)) == C.COLUMN_TIME)

    def is_shared(self) -> bool:
        """Whether they are the even steps of one axis, which several trials or channels have."""
        distinct = np.unique(self.values)
        return 2 * len(distinct) <= len(self.values) + 1 and _even_step(distinct, None) is not None

    def rate(self, trials: Lengths | None) -> float | None:
        """Samples a second, if the steps are even and their unit is known."""
        step = _even_step(self.values, trials)
        if step is None or self.unit is None:
            return None
        # Rounding takes off what subtracting the times has added to a rate of 250, or to a day.
        seconds = step * self.unit
        return float(f"{1 / seconds:.9g}") if seconds < 1 else 1 / float(f"{seconds:.9g}")

    def start(self) -> float | None:
        """The seconds of the first sample."""
        return (
            float(self.values[0] * self.unit) if self.unit and np.isfinite(self.values[0]) else None
        )


def role_of_name(name: object) -> int:
    return int(library().role_of_column(encode_text(str(name)), None))


def role_of_column(name: object, column: Any) -> int:
    """Whether its name or its type makes it a channel, a counter or a time."""
    return int(C.COLUMN_TIME) if holds_dates(column) else role_of_name(name)


def holds_dates(column: Any) -> bool:
    """Durations are measurements. Text counts if it has the year first, and so is unambiguous."""
    kind = getattr(column.dtype, "kind", None)
    if kind == "M" or (not kind and str(column.dtype).startswith(("Date", "Time"))):
        return True
    return kind in (None, "O", "U") and not np.isnan(_seconds_of_text(next(iter(column), "")))


def _seconds_of_text(value: object) -> float:
    """Gives NaN unless it is a month, or a day with or without a time."""
    text = str(value).replace("/", "-").replace("Z", "+00:00")
    if not _YEAR_AND_MONTH.match(text):
        return np.nan
    try:
        date = datetime.fromisoformat(f"{text}-01" if _YEAR_AND_MONTH.fullmatch(text) else text)
    except ValueError:
        return np.nan
    return date.replace(tzinfo=date.tzinfo or timezone.utc).timestamp()


def as_times(column: Any, name: object = None, unit: object = None) -> Times | None:
    """Of dates, durations or numbers, whose unit may end their name; None for anything else."""
    if hasattr(column, "to_physical") and str(column.dtype).startswith("Time"):  # polars' clock
        return Times(column.to_physical().to_numpy() / 1e9, 1.0)
    if getattr(column.dtype, "tz", None):  # NumPy would make objects of dates with a time zone.
        column = column.array.tz_convert(None)
    values = np.asarray(column)
    if values.dtype.kind in "OU" and holds_dates(column):
        seconds = np.array([_seconds_of_text(value) for value in values])
        return Times(np.round(seconds - np.nanmin(seconds), 6), 1.0)
    if values.dtype.kind == "M":
        known = values[~np.isnat(values)]
        values = values - (known.min() if known.size else values)
    if values.dtype.kind == "m":
        return Times(values / np.timedelta64(1, "s"), 1.0)
    if values.dtype.kind not in "iuf":
        return None
    ending = _UNIT_IN_A_NAME.search(str(name))
    word = str(unit or (ending[1] if ending else "")).lower()
    numbers = values.astype(np.float64)
    if word:
        return Times(numbers, _SECONDS_OF_UNITS.get(word))
    steps = np.diff(np.unique(numbers))
    is_fine = steps.size and np.median(steps) <= _LONGEST_STEP_WITHOUT_UNIT * (1 + 1e-6)
    return Times(numbers, 1.0 if is_fine else None)


def joined(parts: Sequence[Times | None]) -> Times | None:
    """Gives None unless all parts have times. Those of other units than the first are converted."""
    known = [part for part in parts if part]
    if not known or len(known) < len(parts):
        return None
    unit = known[0].unit
    values = [part.values * (part.unit / unit if unit and part.unit else 1) for part in known]
    return Times(np.concatenate(values), unit)


def _even_step(values: Array, trials: Lengths | None) -> float | None:
    """The step by which the times go forward in every trial, if there is one."""
    lengths = np.array([len(values)]) if trials is None else trials
    if lengths.sum() != len(values) or lengths.min() < 1 or lengths.max() < 2:
        return None
    starts = np.cumsum(lengths) - lengths
    elapsed = values - np.repeat(values[starts], lengths)
    steps_taken = np.arange(len(values)) - np.repeat(starts, lengths)
    step = float(elapsed[starts + lengths - 1].sum() / (lengths - 1).sum())
    is_even = step > 0 and (np.abs(elapsed - step * steps_taken) <= _MOST_JITTER * step).all()
    return step if is_even else None
