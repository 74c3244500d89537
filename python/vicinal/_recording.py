"""The data of an analysis: channels with their names, and trials."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._chunks import Array, Chunks, Lengths, as_chunks, as_floats
from ._options import Fields, integer

Channel = int | str  # by its place, from 0, or by its name


@dataclass(frozen=True)
class Recording:
    samples: Chunks  # one chunk, with a column for each channel
    names: list[str]
    trials: Lengths | None  # if the data's shape gives them

    def places(self, argument: str, channels: Channel | Iterable[Channel]) -> Lengths:
        listed = channels if isinstance(channels, Iterable) else [channels]
        listed = [channels] if isinstance(channels, str) else listed
        return np.array([place_of(argument, each, self.names) for each in listed], np.int64)

    def with_trials(self, fields: Fields) -> Fields:
        if self.trials is None:
            return fields
        if "trials" in fields or "trial_lengths" in fields:
            raise ValueError("trials is given, but the shape of the data has trials already")
        return {**fields, "trial_lengths": self.trials}


def place_of(argument: str, channel: Channel, names: list[str]) -> int:
    """A place is not checked against the number of channels."""
    if isinstance(channel, (bool, np.bool_)):
        raise ValueError(f"{argument} holds {channel}; give names or places, not a mask")
    if isinstance(channel, str):
        if channel not in names:
            shown = ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")
            raise ValueError(f"{argument}: no channel is named {channel!r}; there are {shown}")
        return names.index(channel)
    place = integer(f"each of {argument}", channel)
    if str(place) in names and names.index(str(place)) != place:
        raise ValueError(
            f"{argument} holds {place}, which could be a place from 0 or the name of the channel "
            f"at place {names.index(str(place))}; give names as strings, such as '{place}'"
        )
    return place


def as_recording(argument: str, data: Any, names: Iterable[object] | None) -> Recording:
    """From [samples, channels], [trials, samples, channels], or a list of trials."""
    if isinstance(data, tuple) and all(getattr(each, "ndim", 0) == 2 for each in data):
        data = list(data)
    if names is None:
        names = _names_of(data)
    if isinstance(data, list) and data and all(hasattr(each, "columns") for each in data):
        if any(list(each.columns) != list(data[0].columns) for each in data):
            raise ValueError(f"the data frames in {argument} must all have the same columns")
        data = [_values_of(argument, each) for each in data]
    elif hasattr(data, "columns"):
        data = _values_of(argument, data)
    if getattr(data, "ndim", 0) > 3 or not getattr(data, "size", 1):
        raise ValueError(
            f"{argument} has shape {data.shape}; it must be [samples, channels] or "
            "[trials, samples, channels], and not empty"
        )
    chunks = as_chunks(argument, data)
    count = chunks.values.shape[2]
    trials = None if chunks.form == "one" else chunks.lengths_in(chunks.number)
    samples = Chunks(chunks.values.reshape(1, -1, count), None, "one")
    return Recording(samples, _checked(range(count) if names is None else names, count), trials)


def _values_of(argument: str, frame: Any) -> Array:
    for name, column in frame.items():
        as_floats(f"the column {name!r} of {argument}", column)
    return as_floats(argument, frame)


def _names_of(data: Any) -> Iterable[object] | None:
    """The columns of a data frame, or of the first in a list."""
    first = data[0] if isinstance(data, list) and data else data
    if hasattr(first, "to_frame"):
        first = first.to_frame()
    return getattr(first, "columns", None)


def _checked(names: Iterable[object], count: int) -> list[str]:
    texts = [str(name) for name in names]
    if len(texts) != count:
        raise ValueError(f"there are {len(texts)} names for {count} channels")
    if len(set(texts)) != count:
        twice = next(text for text in texts if texts.count(text) > 1)
        raise ValueError(f"two channels are named {twice!r}; give each a name of its own")
    return texts
