"""The arguments of an estimator, with their axes, labels and discrete columns."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._axes import add_trials, arranged, take_axes, times_in_index
from ._chunks import Chunks, as_chunks
from ._classes import EVERY_COLUMN, Encoder
from ._labelled.variables import read_labelled_variables, shared_columns
from ._local_values import TrialShape
from ._options import Fields, integer
from ._time_columns import without_time_columns


def read_variables(
    data: Mapping[str, Any], fields: Fields
) -> tuple[dict[str, Chunks], TrialShape | None]:
    """Replaces `axes` and `discrete` among the fields by what the library takes.

    Also gives the shape of the trials, if the data has them by itself.
    """
    axes, named = take_axes(fields), fields.pop("discrete", None)
    if axes is None and named is None:
        inputs = {}
        for name, array in data.items():
            if type(array) is not np.ndarray or array.dtype.kind != "f":
                break
            inputs[name] = as_chunks(name, array)
        else:
            return inputs, None

    entries = _entries(named)
    labelled = read_labelled_variables(data, axes, entries, fields)
    data = {**data, **labelled.samples}
    _check_same_index(data, axes)
    if not labelled.samples:
        data = _without_time_columns(data, axes, entries, fields)
    axes_of = {name: None if name in labelled.samples else axes for name in data}
    # Which columns are named is known only once the data has been read, so all may be at first.
    every = () if named is None else EVERY_COLUMN
    encoders = {name: Encoder(name, axes_of[name], every) for name in data}
    inputs, trials = _read(data, encoders)
    columns = [(name, i) for name, chunks in inputs.items() for i in range(chunks.values.shape[2])]
    labels = {name: labelled.names.get(name) or _labels_of(data[name]) for name in data}
    discrete = {column for entry in entries for column in _columns_named(entry, columns, labels)}
    if any(encoder.has_used_named for encoder in encoders.values()):
        places = {name: {i for variable, i in discrete if variable == name} for name in data}
        encoders = {name: Encoder(name, axes_of[name], places[name]) for name in data}
        inputs, trials = _read(data, encoders)

    shape = _common_shape({**trials, **labelled.shapes}, inputs)
    add_trials(fields, shape.trials if shape else None, is_labelled=bool(labelled.samples))
    discrete |= labelled.discrete
    for name, chunks in inputs.items():
        discrete.update((name, i) for i in encoders[name].discrete_columns(chunks.values.shape[2]))
        times = times_in_index(data[name], axes_of[name], chunks.rows_in(chunks.number))
        if times is not None:
            fields["times"] = times.values
    if discrete:
        fields["discrete"] = np.flatnonzero([column in discrete for column in columns])
    return inputs, shape


def _without_time_columns(
    data: Mapping[str, Any], axes: Sequence[str] | None, discrete: list[Any], fields: Fields
) -> Mapping[str, Any]:
    """Whoever gives a column to only some variables, or names columns by place, has chosen them."""
    if not all(hasattr(frame, "columns") for frame in data.values()):
        return data
    labels = [label for frame in data.values() for label in frame.columns]
    if any(entry not in labels for entry in discrete):
        return data
    shared, frames = shared_columns(data), {}
    for name, frame in data.items():
        chosen = [
            place
            for place, label in enumerate(frame.columns)
            if label in discrete or (shared is not None and label not in shared)
        ]
        frames[name], _, times = without_time_columns(frame, axes, fields, chosen)
        if times:
            fields["times"] = times.values
    return frames


def _check_same_index(data: Mapping[str, Any], axes: Sequence[str] | None) -> None:
    """Rows are paired by position, which would be wrong for pandas objects with other labels."""
    if axes is not None and axes[0] != "samples":
        return
    indices = [(name, each.index) for name, each in data.items() if hasattr(each, "iloc")]
    for (first_name, first), (name, index) in itertools.pairwise(indices):
        if len(first) == len(index) and not first.equals(index):
            raise ValueError(
                f"{first_name} and {name} have different indices; join them on their index first, "
                "or to pair their rows by position, give them with .to_numpy()"
            )


def _read(
    data: Mapping[str, Any], encoders: Mapping[str, Encoder]
) -> tuple[dict[str, Chunks], dict[str, TrialShape]]:
    """The variables' chunks, and the trials of those that have an axis of them."""
    inputs, shapes = {}, {}
    for name, encoder in encoders.items():
        encoded = encoder.encode(data[name])
        if encoder.axes is None:
            inputs[name] = as_chunks(name, encoded)
            continue
        inputs[name], trials = arranged(name, encoded, encoder.axes)
        if trials is not None:
            shapes[name] = TrialShape(trials)
    return inputs, shapes


def _common_shape(
    shapes: Mapping[str, TrialShape], inputs: Mapping[str, Chunks]
) -> TrialShape | None:
    """A variable without trials of its own takes the others', if it has a row for each sample."""
    if not shapes:
        return None
    first_name = max(shapes, key=lambda name: len(shapes[name].lengths(inputs[name])))
    first = shapes[first_name]
    lengths = first.lengths(inputs[first_name])
    for name, chunks in inputs.items():
        has_chunks_for_trials = chunks.number == len(lengths) != inputs[first_name].number
        if name in shapes:
            other = shapes[name].lengths(chunks)
            repeats = len(lengths) // len(other) if chunks.number == 1 else 1
            if not np.array_equal(np.tile(other, repeats), lengths):
                raise ValueError(f"the trials of {name} differ from those of {first_name}")
        elif first.is_reordered() or has_chunks_for_trials:
            raise ValueError(
                f"{first_name} has labelled trials, but {name} has not; give it in the same form, "
                "or name its axes"
            )
    return first


def _labels_of(data: Any) -> list[object]:
    return list(getattr(data, "columns", [getattr(data, "name", None)]))


def _entries(named: Any) -> list[Any]:
    is_pair = (
        isinstance(named, tuple) and len(named) == 2 and isinstance(named[1], (int, np.integer))
    )
    if is_pair or not isinstance(named, (list, tuple, set)):
        return [] if named is None else [named]
    return list(named)


def _columns_named(
    entry: Any, columns: list[tuple[str, int]], labels: Mapping[str, list[object]]
) -> list[tuple[str, int]]:
    """By a variable's name, by that and a column's place, or by a column's own label."""
    name, *place = entry if isinstance(entry, tuple) else [entry]
    in_frames = [
        (variable, i)
        for variable in labels
        for i, label in enumerate(labels[variable])
        if label == name
    ]
    # permutation_test calls its arguments x, y and z whatever the measure is.
    names = [
        variable
        for i, variable in enumerate(labels)
        if name in (variable, variable.startswith("condition ") and "conditional")
        or (name == "xyz"[min(i, 2)] and not in_frames)
    ]
    found = [column for column in columns if column[0] in names]
    if found and place:
        return [found[integer(f"the column of {name} in discrete", place[0], 0, len(found) - 1)]]
    found = found or in_frames
    if not found:
        raise ValueError(
            f"discrete holds {entry!r}; give some of {', '.join(labels)}, a pair of one and its "
            "column, or the name of a data frame's column"
        )
    return found
