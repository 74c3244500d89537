"""Data frames of pandas and polars that hold several trials, or a row for each channel's sample.

The *keys* of such a frame are the levels of its index, and the columns, that say to which subject,
trial, time or channel a row belongs.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._chunks import Array, Lengths, as_floats, find_missing
from .._classes import by_place, columns_of_frame, holds_words
from .._library import C
from .._options import Fields
from .._text import printable, some_names
from .._time_columns import note_left_out
from .._times import Times, as_times, holds_dates, role_of_column
from .form import Labelled, axis_named

# What a key runs along if it only times or counts the rows.
_COUNTING = "samples", "dates", "rows"


@dataclass(frozen=True)
class _Key:
    name: object
    values: Any
    axis: str | None
    column: int | None = None  # its place, unless it is a level of the index


def is_frame(data: object) -> bool:
    return hasattr(data, "iloc") or hasattr(data, "get_columns")


def read(
    name: str, data: Any, fields: Fields, key_columns: Container[object] | None
) -> Labelled | None:
    """Gives None for a frame that is one series, or whose trials the caller counts in rows."""
    trial_key = fields.get("trials") if isinstance(fields.get("trials"), str) else None
    if trial_key is None and (fields.get("trials") is not None or fields.get("as_given")):
        return None
    keys = _keys_of(data, trial_key, key_columns)
    if not len(data) or all(key.axis in _COUNTING for key in keys):
        return None
    frame = data.to_frame() if hasattr(data, "to_frame") else data
    times = _times_of(keys)
    outer = [key for key in keys if key.axis in ("trials", "subjects")]
    trial_numbers = _numbers_of(name, outer, len(frame))
    channel = next((key for key in keys if key.axis == "channels"), None)
    if channel and times:
        measured = _measured_columns(frame, keys)
        is_one_channel = len(measured) == 1 and not _numbers_of(name, [channel], len(frame)).any()
        # Otherwise the column is a channel itself, such as the region in which an animal is.
        if is_one_channel or _repeats_a_time(trial_numbers, times):
            return _pivoted(name, measured, channel, outer, trial_numbers, times)

    rows, trials = _grouped(trial_numbers, times)
    if trial_key and np.median(trials) == 1:  # The caller says that these rows are interleaved.
        rows, trials = np.argsort(trial_numbers, kind="stable"), np.bincount(trial_numbers)
    if np.median(trials) == 1:  # The trials are the samples, so only subjects can divide them.
        subjects = [key for key in outer if key.axis == "subjects"]
        rows, trials = _grouped(_numbers_of(name, subjects, len(frame)), times)
        outer = outer if subjects else []
    if not outer or np.median(trials) == 1:
        return None
    times = times and replace(times, values=times.values[rows])
    if (np.diff(rows) != 1).any():
        frame = by_place(frame)[rows]
    asides = {key.column for key in keys if key.column is not None and key.axis != "channels"}
    if key_columns is None:
        asides |= _labels_of_trials(frame, trials)
    if asides and trial_key is None:
        note_left_out(frame, sorted(asides))
    return Labelled(
        samples=frame,
        names=list(frame.columns),
        trials=trials,
        trial_labels=_labels_at(outer, rows[np.cumsum(trials) - trials]),
        rate=times.rate(trials) if times else None,
        times=times,
        asides=frozenset(asides),
        rows=rows,
    )


def split_subjects(name: str, data: Any) -> dict[object, Any] | None:
    """Each subject's rows, without the key that names it."""
    frame = data.to_frame() if hasattr(data, "to_frame") else data
    key = next((key for key in _keys_of(frame, None, None) if key.axis == "subjects"), None)
    if key is None:
        return None
    if key.column is not None:
        kept = [place for place in range(len(frame.columns)) if place != key.column]
        frame = by_place(frame)[:, kept]
    elif frame.index.nlevels > 1:
        frame = frame.droplevel(key.name)
    else:
        frame = frame.reset_index(drop=True)
    numbers, labels = _numbers_of(name, [key], len(frame)), np.asarray(key.values, object)
    subjects = (np.flatnonzero(numbers == number) for number in np.unique(numbers))
    return {labels[rows[0]]: by_place(frame)[rows] for rows in subjects}


# ---- Keys ----


def _keys_of(
    frame: Any, trial_key: str | None, key_columns: Container[object] | None
) -> list[_Key]:
    """A frame's only column is its data, whatever it is called."""
    keys = _levels_of(frame.index) if hasattr(frame, "iloc") else []
    is_series = hasattr(frame, "to_frame")
    columns = [] if is_series else columns_of_frame(frame) or []
    for place, (label, column) in enumerate(columns):
        if len(columns) > 1 and (label == trial_key or key_columns is None or label in key_columns):
            keys.append(_Key(label, column, _axis_of_column(label, column), place))
    keys = [
        replace(key, axis="trials") if trial_key and key.name == trial_key else key for key in keys
    ]
    return [key for key in keys if key.axis and (key.column is None or _may_be_key(key))]


def _axis_of_column(label: object, column: Any) -> str | None:
    role = role_of_column(label, column)
    return axis_named(label) or {C.COLUMN_TIME: "dates", C.COLUMN_COUNTER: "rows"}.get(role)


def _times_of(keys: Sequence[_Key]) -> Times | None:
    """Of several, those with a unit are the best, and then a column's. Dates come last."""
    named = [key for key in keys if key.axis == "samples"] or [
        key for key in keys if key.axis == "dates"
    ]
    found = [times for key in named if (times := as_times(key.values, key.name))]
    return next((times for times in found if times.unit), found[-1] if found else None)


def _may_be_key(key: _Key) -> bool:
    """A column of measurements may happen to have a key's name, as a reaction time does."""
    if key.axis == "channels":
        return holds_words(key.values) or np.asarray(key.values).dtype.kind in "iu"
    if key.axis not in _COUNTING or holds_dates(key.values):
        return True
    times = as_times(key.values, key.name)
    return times is not None and (times.runs_one_way() or times.is_shared())


def _levels_of(index: Any) -> list[_Key]:
    """Beside a level of the time, every level whose name says nothing else divides the trials.

    The time is the level that is named so, or that holds dates, or a last, unnamed one of numbers.
    """
    if index.nlevels == 1:
        return [_Key(index.name, index, axis_named(index.name))]
    levels = [
        _Key(label, index.get_level_values(place), axis_named(label))
        for place, label in enumerate(index.names)
    ]
    times = [level for level in levels if level.axis == "samples"]
    times += [
        level for level in levels if holds_dates(level.values) or level.values.dtype.kind == "m"
    ][-1:]
    times += [
        level for level in levels[-1:] if level.name is None and level.values.dtype.kind in "iuf"
    ]
    if not times:
        return levels
    return [
        replace(level, axis="samples" if level is times[0] else level.axis or "trials")
        for level in levels
    ]


def _numbers_of(name: str, keys: Sequence[_Key], rows: int) -> Array:
    """Numbers each row's combination of labels, in the order in which they first appear."""
    numbers = np.zeros(rows, np.int64)
    for key in keys:
        labels = np.asarray(key.values)
        is_missing = find_missing(labels) if labels.dtype == object else labels != labels
        for row in np.flatnonzero(is_missing)[:1]:
            raise ValueError(f"{name} has no {printable(key.name)} in row {row}; fill it in")
        codes = np.unique(labels.astype(str) if labels.dtype == object else labels, False, True)[1]
        _, firsts, numbers = np.unique(numbers * rows + codes, True, True)
        numbers = np.argsort(np.argsort(firsts))[numbers]
    return numbers


def _labels_at(keys: Sequence[_Key], rows: Array) -> list[object]:
    """A tuple of the keys' labels for each of those rows."""
    return list(zip(*(np.asarray(key.values)[rows].tolist() for key in keys), strict=True))


# ---- Rows ----


def _samples_of(trial_numbers: Array, times: Times) -> Array:
    """A number for each row that is the same for one time of one trial, and ascends with both."""
    time_numbers = np.unique(times.values, return_inverse=True)[1]
    return np.array(trial_numbers * len(trial_numbers) + time_numbers)


def _repeats_a_time(trial_numbers: Array, times: Times) -> bool:
    return len(np.unique(_samples_of(trial_numbers, times))) < len(trial_numbers)


def _grouped(trial_numbers: Array, times: Times | None) -> tuple[Array, Lengths]:
    """The rows in the order of their trials, and the trials' lengths.

    A trial ends where its label changes, since a later block may use the same labels again. Only
    times that the trials share, and that none has twice, show that their rows are interleaved.
    """
    rows = np.arange(len(trial_numbers))
    if times and times.is_shared() and not _repeats_a_time(trial_numbers, times):
        rows = np.argsort(trial_numbers, kind="stable")
    starts = np.flatnonzero(np.diff(trial_numbers[rows], prepend=-1))
    return rows, np.diff(starts, append=len(rows))


def _labels_of_trials(frame: Any, trials: Lengths) -> set[int]:
    """The columns of labels or codes, such as a condition, that change only between the trials."""
    first_rows = np.repeat(np.cumsum(trials) - trials, trials)
    columns = (np.asarray(column) for _, column in columns_of_frame(frame) or [])
    return {
        place
        for place, column in enumerate(columns)
        if column.dtype.kind != "f" and (column.astype(str) == column[first_rows].astype(str)).all()
    }


def _measured_columns(frame: Any, keys: Sequence[_Key]) -> dict[object, Any]:
    key_places = {key.column for key in keys}
    return {
        label: column
        for place, (label, column) in enumerate(columns_of_frame(frame) or [])
        if place not in key_places
        and np.asarray(column).dtype.kind in "iuf"
        and not holds_words(column)
    }


def _pivoted(
    name: str,
    measured: dict[object, Any],
    channel: _Key,
    outer: Sequence[_Key],
    trial_numbers: Array,
    times: Times,
) -> Labelled:
    """Of a frame that has a row for each trial, time and channel, in any order."""
    rows = len(trial_numbers)
    if len(measured) != 1:
        raise ValueError(
            f"{name} has a row for each {printable(channel.name)}, so beside its times it needs "
            f"one column of values, but it has {len(measured)}: {some_names(measured)}"
        )
    channel_numbers = _numbers_of(name, [channel], rows)
    names = np.asarray(channel.values, object)[np.unique(channel_numbers, True)[1]].tolist()
    _, firsts, samples = np.unique(_samples_of(trial_numbers, times), True, True)
    if len(np.unique(samples * len(names) + channel_numbers)) < rows:
        raise ValueError(
            f"{name} has several rows for one {printable(channel.name)} at the same time of a "
            "trial; name the column that tells them apart in trials"
        )
    values = np.full((len(firsts), len(names)), np.nan)
    values[samples, channel_numbers] = as_floats(name, *measured.values())
    trials = np.bincount(trial_numbers[firsts])
    times = replace(times, values=times.values[firsts])
    return Labelled(
        samples=values,
        names=names,
        trials=trials if len(trials) > 1 else None,
        trial_labels=_labels_at(outer, np.unique(trial_numbers, True)[1]),
        rate=times.rate(trials),
        times=times,
    )
