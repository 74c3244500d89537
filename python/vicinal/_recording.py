"""The data of an analysis: channels with their names, and trials."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._chunks import Chunks, Lengths, as_chunks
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
        return np.array([self._place(argument, each) for each in listed], np.int64)

    def _place(self, argument: str, channel: Channel) -> int:
        if isinstance(channel, (bool, np.bool_)):
            raise ValueError(f"{argument} holds {channel}; give names or places, not a mask")
        if not isinstance(channel, str):
            return integer(f"each of {argument}", channel)
        if channel not in self.names:
            shown = ", ".join(self.names[:20]) + (", ..." if len(self.names) > 20 else "")
            raise ValueError(f"{argument}: no channel is named {channel!r}; there are {shown}")
        return self.names.index(channel)

    def with_trials(self, fields: Fields) -> Fields:
        if self.trials is None:
            return fields
        if "trials" in fields or "trial_lengths" in fields:
            raise ValueError("trials is given, but the shape of the data has trials already")
        return {**fields, "trial_lengths": self.trials}


def as_recording(argument: str, data: Any, names: Iterable[object] | None) -> Recording:
    """From [samples, channels], [trials, samples, channels], or a list of trials."""
    if names is None:
        names = _names_of(data)
    if isinstance(data, list) and data and all(hasattr(each, "columns") for each in data):
        if any(list(each.columns) != list(data[0].columns) for each in data):
            raise ValueError(f"the data frames in {argument} must all have the same columns")
        data = [np.asarray(each) for each in data]
    chunks = as_chunks(argument, data)
    count = chunks.values.shape[2]
    trials = None if chunks.form == "one" else chunks.lengths_in(chunks.number)
    samples = Chunks(chunks.values.reshape(1, -1, count), None, "one")
    return Recording(samples, _checked(range(count) if names is None else names, count), trials)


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
