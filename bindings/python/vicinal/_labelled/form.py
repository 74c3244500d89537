"""The form into which all labelled containers are read, and the words by which they name axes."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._chunks import Array, Lengths
from .._classes import by_place
from .._library import C
from .._times import Times, role_of_name

_WORDS_OF_AXES = {
    "samples": ("time", "times", "time_s", "time_ms", "timestamp", "sample", "samples", "t"),
    "channels": (
        "channel",
        "channels",
        "ch_name",
        "sensor",
        "electrode",
        "roi",
        "region",
        "space",
        "variable",
    ),
}


def axis_named(label: object) -> str | None:
    """What a dimension, level or column of that name runs along. A unit or _id may follow."""
    word = re.split(r"[ (\[]|_id$", str(label).lower())[0]
    of_role = {C.COLUMN_TRIAL: "trials", C.COLUMN_SUBJECT: "subjects"}.get(role_of_name(label))
    return next((axis for axis, words in _WORDS_OF_AXES.items() if word in words), of_role)


@dataclass(frozen=True, kw_only=True)
class Labelled:
    samples: Any  # [the samples of all trials, channels], as an array or a data frame
    names: list[object] | None
    trials: Lengths | None = None
    chunks: int | None = None  # The samples are so many equal chunks, each of which has the trials.
    trial_labels: list[object] | None = None  # a tuple of each trial's labels, if it has any
    rate: float | None = None  # samples a second
    times: Times | None = None  # of each sample

    # The places of the channels that are left out, unless the caller asks for them.
    asides: frozenset[int] = frozenset()
    bad_names: frozenset[str] = frozenset()  # those of them that are marked as bad
    discrete: frozenset[int] = frozenset()
    has_bad_spans: bool = False  # Those samples are NaN, and are to be dropped.

    # The container's row of each sample, if it has one row a sample. Local values go back there.
    rows: Array | None = None

    def labels(self) -> list[object]:
        return self.names or list(range(self.samples.shape[1]))

    def all_trials(self) -> Lengths:
        """Those of all chunks. A chunk without trials is one."""
        chunks = self.chunks or 1
        return np.tile(len(self.samples) // chunks if self.trials is None else self.trials, chunks)

    def columns_at(self, places: list[int]) -> Any:
        if places == list(range(self.samples.shape[1])):
            return self.samples
        return by_place(self.samples)[:, places]

    def usual_places(self) -> list[int]:
        """A container that has nothing but asides has been picked for them."""
        places = range(self.samples.shape[1])
        return [place for place in places if place not in self.asides] or list(places)
