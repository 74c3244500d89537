"""The data of an analysis: channels with their names, and trials."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._axes import add_trials, arranged, take_axes, times_in_index
from ._chunks import Array, Chunks, Lengths, as_chunks
from ._classes import EVERY_COLUMN, Encoder
from ._labelled import read_labelled
from ._labelled.form import Labelled
from ._labelled.parts import add_options_for, kept_places, rate_of, tables_of, trials_of
from ._options import Fields, integer, listed
from ._text import some_names
from ._time_columns import without_time_columns
from ._times import Times, joined

# A list of channels may repeat some, so it may be longer than the recording is wide.
LONGEST_LIST = 65536

_CHANNEL_LISTS = "discrete", "targets", "sources", "conditional"

Channel = int | str  # by its place, from 0, or by its name


@dataclass(frozen=True)
class Recording:
    samples: Chunks  # one chunk, with a column for each channel
    names: list[str]
    labels: list[object] | None = None  # what the container itself calls those channels
    trials: Lengths | None = None  # those that the data has by itself
    rate: float | None = None
    start_time: float | None = None  # the seconds of the first sample
    times: Array | None = None  # of each sample, for the library to check
    bad_names: frozenset[str] = frozenset()  # of the channels that were left out as bad
    name: str = ""  # by which messages call it, if a study has several
    subject: str | None = None  # its label in a group, by which paired groups are matched

    def as_record(self) -> Fields:
        """The labelled array that a study takes."""
        labels = "names", "trials", "rate", "start_time", "times", "name", "subject"
        return {"data": self.samples.view(1), **{label: getattr(self, label) for label in labels}}

    def places(self, argument: str, channels: Channel | Iterable[Channel]) -> Lengths:
        entries = listed(argument, channels, max(len(self.names), LONGEST_LIST))
        places = {name: place for place, name in enumerate(self.names)}
        return np.array([place_of(argument, each, places) for each in entries], np.int64)


def place_of(argument: str, channel: Channel, places: Mapping[str, int]) -> int:
    """`places` has those of the names. A place is not checked against the number of channels."""
    if isinstance(channel, (bool, np.bool_)):
        raise ValueError(f"{argument} holds {channel}; give names or places, not a mask")
    if isinstance(channel, str):
        if channel not in places:
            shown = some_names(places)
            raise ValueError(f"{argument}: no channel is named {channel!r}; there are {shown}")
        return places[channel]
    place = integer(f"each of {argument}", channel)
    if places.get(str(place), place) != place:
        raise ValueError(
            f"{argument} holds {place}, which could be a place from 0 or the name of the channel "
            f"at place {places[str(place)]}; give names as strings, such as '{place}'"
        )
    return place


def as_recording(
    argument: str,
    data: Any,
    names: Iterable[object] | None,
    fields: Fields,
    classes: dict[Hashable, int] | None = None,
) -> Recording:
    """From [samples, channels], [trials, samples, channels], a list of trials, or labelled data.

    Gives the fields their trials, rate and discrete channels, as the library takes them. Recordings
    that share `classes` give a label the same number.
    """
    if isinstance(data, tuple) and all(getattr(part, "ndim", 0) == 2 for part in data):
        data = list(data)
    axes = take_axes(fields)
    names = None if names is None else listed("names", iter(names), LONGEST_LIST)
    parts = read_labelled(argument, data, axes, fields)
    if parts is not None:
        return _from_labelled(argument, parts, names, fields, classes)

    times = None
    if hasattr(data[0] if isinstance(data, list) and data else data, "columns"):
        data, names, times = _without_time_columns(data, names, axes, fields)
    frames = data if isinstance(data, list) and data else [data]
    labels = _labels_of(frames[0], axes)
    are_frames = all(hasattr(frame, "columns") for frame in frames)
    if are_frames and any(_labels_of(frame, axes) != labels for frame in frames):
        raise ValueError(f"the data frames in {argument} must all have the same columns")
    recording, trials = _encoded(argument, data, axes, names or labels, fields, classes)
    add_trials(fields, trials)
    times = times_in_index(data, axes, recording.samples.rows_in(1)) or times
    return _timed(replace(recording, labels=labels, trials=trials), times, fields)


def _from_labelled(
    argument: str,
    parts: list[Labelled],
    names: list[object] | None,
    fields: Fields,
    classes: dict[Hashable, int] | None,
) -> Recording:
    labels = parts[0].labels()
    names = names or labels
    if len(names) != len(labels):
        raise ValueError(f"there are {len(names)} names for {len(labels)} channels")
    kept = kept_places(parts, _name_chosen_channels(names, fields))
    if discrete := [str(names[place]) for place in parts[0].discrete.intersection(kept)]:
        fields["discrete"] = [*(fields.get("discrete") or ()), *discrete]
    tables = tables_of(argument, parts, kept)
    data = tables if len(parts) > 1 else tables[0]
    recording, _ = _encoded(argument, data, None, [names[i] for i in kept], fields, classes)
    add_options_for(fields, parts)
    recording = replace(
        recording,
        labels=parts[0].names and [labels[place] for place in kept],
        trials=trials_of(parts),
        rate=rate_of(argument, parts),
        bad_names=frozenset().union(*(part.bad_names for part in parts)) - set(recording.names),
    )
    add_trials(fields, recording.trials, is_labelled=True)
    return _timed(recording, joined([part.times for part in parts]), fields)


def _in_the_order_of_the_first(data: Any) -> Any:
    """Data frames that have the same columns in other orders are matched by name."""
    if not isinstance(data, list):
        return data
    first = list(data[0].columns)
    orders = (list(getattr(frame, "columns", ())) for frame in data)
    return [
        frame[first] if order != first and Counter(order) == Counter(set(first)) else frame
        for frame, order in zip(data, orders, strict=True)
    ]


def _encoded(
    argument: str,
    data: Any,
    axes: Sequence[str] | None,
    names: list[object] | None,
    fields: Fields,
    classes: dict[Hashable, int] | None,
) -> tuple[Recording, Lengths | None]:
    """The recording with its labels as numbers, and the trials that its shape has."""
    named = fields.pop("discrete", None)
    classes = {} if classes is None else classes
    # Which channels are named is known only once the data has been read, so all may be at first.
    encoder = Encoder(argument, axes, () if named is None else EVERY_COLUMN, dict(classes))
    samples, trials = _join_trials(argument, encoder.encode(data), axes)
    count = samples.values.shape[2]
    recording = Recording(samples, [str(name) for name in names or range(count)])
    discrete = set(recording.places("discrete", () if named is None else named).tolist())
    if encoder.has_used_named:
        encoder = Encoder(argument, axes, discrete, dict(classes))
        samples, _ = _join_trials(argument, encoder.encode(data), axes)
    classes.update(encoder.numbers)
    discrete |= encoder.discrete_columns(count)
    if discrete:
        fields["discrete"] = np.array(sorted(discrete), np.int64)
    return replace(recording, samples=samples), trials


def _timed(recording: Recording, times: Times | None, fields: Fields) -> Recording:
    """The caller's rate goes before the container's, and that before what the times show."""
    trials = _lengths_of(fields.get("trials"), recording.samples.rows_in(1))
    if fields.get("rate") is None:
        fields["rate"] = recording.rate or (times and times.rate(trials))
    recording = replace(recording, rate=fields["rate"])
    if times is None:
        return recording
    fields["times"] = times.values
    return replace(recording, times=times.values, start_time=times.start())


def _lengths_of(trials: Any, rows: int) -> Lengths | None:
    """The library refuses trials that do not fit the rows, so here they only give no rate."""
    if isinstance(trials, (int, np.integer)):
        return np.full(trials, rows // trials) if 0 < trials <= rows else None
    is_list = np.ndim(trials) == 1 and len(trials) and trials.dtype.kind == "i"
    return trials if is_list else None


def _name_chosen_channels(names: Sequence[object], fields: Fields) -> set[int]:
    """Returns the places of the channels that the options ask for, and puts names in their stead.

    The caller's places are those of the whole container, some of whose channels may be left out.
    """
    places = {str(name): place for place, name in enumerate(names)}
    chosen = set()

    def by_name(role: str, channel: Channel) -> Channel:
        place = place_of(role, channel, places)
        if not 0 <= place < len(names):
            return place
        chosen.add(place)
        return str(names[place]) if len(places) == len(names) else place

    longest = max(len(names), LONGEST_LIST)
    for role in _CHANNEL_LISTS:
        if fields.get(role) is not None:
            fields[role] = [by_name(role, entry) for entry in listed(role, fields[role], longest)]
    links = fields.get("links")
    if isinstance(links, list):  # A network's Link has more after its source and its target.
        pairs = (link[:2] if hasattr(link, "lags") else listed("a link", link, 2) for link in links)
        fields["links"] = [[by_name("links", end) for end in pair] for pair in pairs]
    for channel in getattr(links, "channels", ()):  # A network asks for all of its channels.
        if str(channel) in places:
            chosen.add(places[str(channel)])
    return chosen


def _without_time_columns(
    data: Any, names: list[object] | None, axes: Sequence[str] | None, fields: Fields
) -> tuple[Any, list[object] | None, Times | None]:
    if axes and axes[-1] != "channels":
        return data, names, None
    data = _in_the_order_of_the_first(data)
    labels = list((data[0] if isinstance(data, list) else data).columns)
    if len(set(map(str, names or labels))) != len(labels):
        return data, names, None
    chosen = _name_chosen_channels(names or labels, fields)
    data, left_out, times = without_time_columns(data, axes, fields, chosen)
    return data, names and [name for i, name in enumerate(names) if i not in left_out], times


def _join_trials(argument: str, data: Any, axes: Any) -> tuple[Chunks, Lengths | None]:
    if axes is not None:
        if "chunks" in axes:
            raise ValueError("axes names chunks, but an analysis takes one recording")
        return arranged(argument, data, axes)
    if getattr(data, "ndim", 0) > 3 or not getattr(data, "size", 1):
        raise ValueError(
            f"{argument} has shape {data.shape}; it must be [samples, channels] or "
            "[trials, samples, channels], and not empty"
        )
    chunks = as_chunks(argument, data)
    samples = Chunks(chunks.values.reshape(1, -1, chunks.values.shape[2]), None, "one")
    return samples, None if chunks.form == "one" else chunks.lengths_in(chunks.number)


def _labels_of(part: Any, axes: Sequence[str] | None) -> list[object] | None:
    """What a pandas object calls its channels."""
    if hasattr(part, "to_frame"):
        return list(part.to_frame().columns)
    if not hasattr(part, "columns") or (axes and "channels" not in axes):
        return None
    is_transposed = axes and axes.index("channels") < axes.index("samples")
    return list(part.index if is_transposed else part.columns)
