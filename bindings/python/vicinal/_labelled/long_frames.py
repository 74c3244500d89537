"""Data frames of pandas and polars that hold several trials, or a row for each channel's sample.

The *keys* of such a frame are the levels of its index, and the columns, that say to which subject,
trial, time or channel a row belongs.
"""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._chunks import Array, Lengths, as_floats, find_missing
from .._classes import columns_of_frame, holds_words
from .._options import Fields
from .._text import printable, some_names
from .._times import Sampling, Times, as_times
from .._warnings import TimeColumnWarning, warn_caller
from .form import Labelled, axis_named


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
    frame = data.to_frame() if hasattr(data, "to_frame") else data
    keys = _keys_of(frame, trial_key, key_columns)
    time_keys = [key for key in keys if key.axis == "samples"]
    found = [times for key in time_keys if (times := as_times(key.values, key.name))]
    times = next((times for times in found if times.unit), found[-1] if found else None)
    channel = next((key for key in keys if key.axis == "channels" and times), None)
    outer = [key for key in keys if key.axis in ("trials", "subjects")]
    if not len(frame) or not (outer or channel):
        return None
    trial_numbers = _numbers_of(name, outer, len(frame))
    if channel and times:
        return _pivoted(name, frame, keys, channel, trial_numbers, times)

    rows, trials = _grouped(trial_numbers, times)
    if len(trials) == len(frame):  # Each row is a trial, so the rows are the samples.
        return None
    times = times and replace(times, values=times.values[rows])
    if (np.diff(rows) != 1).any():
        frame = getattr(frame, "iloc", frame)[rows]
    asides = {key.column for key in [*outer, *time_keys] if key.column is not None}
    if key_columns is None:
        asides |= _labels_of_trials(frame, trials)
    if asides and trial_key is None:
        warn_caller(
            f"{some_names([frame.columns[place] for place in sorted(asides)])}: such a column only "
            "says to which trial or time a row belongs, and is left out unless it is asked for; "
            "to do without this note, name the trials' column in trials",
            TimeColumnWarning,
        )
    return Labelled(
        samples=frame,
        names=list(frame.columns),
        trials=trials,
        sampling=times.sampling(trials) if times else Sampling(),
        times=times.values if times else None,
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
        frame = getattr(frame, "iloc", frame)[:, kept]
    elif frame.index.nlevels > 1:
        frame = frame.droplevel(key.name)
    else:
        frame = frame.reset_index(drop=True)
    numbers, labels = _numbers_of(name, [key], len(frame)), np.asarray(key.values, object)
    subjects = (np.flatnonzero(numbers == number) for number in np.unique(numbers))
    return {labels[rows[0]]: getattr(frame, "iloc", frame)[rows] for rows in subjects}


# ---- Keys ----


def _keys_of(
    frame: Any, trial_key: str | None, key_columns: Container[object] | None
) -> list[_Key]:
    """A frame's only column is its data, whatever it is called."""
    keys = _levels_of(frame.index) if hasattr(frame, "iloc") else []
    columns = columns_of_frame(frame) or []
    for place, (label, column) in enumerate(columns):
        if len(columns) > 1 and (label == trial_key or key_columns is None or label in key_columns):
            keys.append(_Key(label, column, axis_named(label), place))
    keys = [
        replace(key, axis="trials") if trial_key and key.name == trial_key else key for key in keys
    ]
    return [key for key in keys if key.axis and (key.column is None or _may_be_key(key))]


def _may_be_key(key: _Key) -> bool:
    """A column of measurements may happen to have a key's name, as a reaction time does."""
    if key.axis == "channels":
        return holds_words(key.values) or np.asarray(key.values).dtype.kind in "iu"
    if key.axis != "samples":
        return True
    times = as_times(key.values, key.name)
    return times is not None and (times.runs_one_way() or times.is_shared())


def _levels_of(index: Any) -> list[_Key]:
    """Beside a level of the time, every level whose name says nothing else divides the trials.

    The time is the level that is named so, or that holds dates, or else a last one without a name.
    """
    levels = [
        _Key(label, index.get_level_values(place), axis_named(label))
        for place, label in enumerate(index.names)
    ]
    times = [level for level in levels if level.axis == "samples"]
    times += [level for level in levels if level.values.dtype.kind in "Mm"][-1:]
    times += [level for level in levels[1:][-1:] if level.name is None]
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


# ---- Rows ----


def _grouped(trial_numbers: Array, times: Times | None) -> tuple[Array, Lengths]:
    """The rows in the order of their trials, and the trials' lengths.

    A trial ends where its label changes, since a later block may use the same labels again. Only
    times that the trials share, and that none has twice, show that their rows are interleaved.
    """
    rows = np.arange(len(trial_numbers))
    if times and times.is_shared():
        time_numbers = np.unique(times.values, return_inverse=True)[1]
        if len(np.unique(trial_numbers * len(rows) + time_numbers)) == len(rows):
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


def _pivoted(
    name: str,
    frame: Any,
    keys: Sequence[_Key],
    channel: _Key,
    trial_numbers: Array,
    times: Times,
) -> Labelled:
    """Of a frame that has a row for each trial, time and channel, in any order."""
    key_places = {key.column for key in keys}
    measured = {
        label: column
        for place, (label, column) in enumerate(columns_of_frame(frame) or [])
        if place not in key_places
        and np.asarray(column).dtype.kind in "iuf"
        and not holds_words(column)
    }
    if len(measured) != 1:
        raise ValueError(
            f"{name} has a row for each {printable(channel.name)}, so beside its times it needs "
            f"one column of values, but it has {len(measured)}: {some_names(measured)}"
        )
    channel_numbers = _numbers_of(name, [channel], len(frame))
    names = np.asarray(channel.values, object)[np.unique(channel_numbers, True)[1]].tolist()
    time_numbers = np.unique(times.values, return_inverse=True)[1]
    _, firsts, samples = np.unique(trial_numbers * len(frame) + time_numbers, True, True)
    if len(np.unique(samples * len(names) + channel_numbers)) < len(frame):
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
        sampling=times.sampling(trials),
        times=times.values,
    )
