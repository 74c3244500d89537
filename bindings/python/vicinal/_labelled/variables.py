"""The labelled ones among the variables of an estimator."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._local_values import TrialShape
from .._options import Fields
from .._times import check_same_rate
from . import read_labelled
from .form import Labelled
from .parts import add_options_for, times_of


@dataclass(frozen=True)
class LabelledVariables:
    """Each member goes by the variables' names."""

    samples: dict[str, Any] = field(default_factory=dict)  # in a form that needs no axes
    names: dict[str, list[object]] = field(default_factory=dict)  # of the columns
    shapes: dict[str, TrialShape] = field(default_factory=dict)
    discrete: set[tuple[str, int]] = field(default_factory=set)


def read_labelled_variables(
    data: Mapping[str, Any], axes: Sequence[str] | None, discrete: Sequence[Any], fields: Fields
) -> LabelledVariables:
    """A list of containers is chunks. A column that is named in `discrete` is never left out."""
    found, rates = LabelledVariables(), []
    for name, variable in data.items():
        parts = read_labelled(name, variable, axes, fields, _key_columns(data))
        if parts is None:
            continue
        first, is_list = parts[0], isinstance(variable, (list, tuple))
        kept = [_kept_places(part, discrete) for part in parts]
        tables = [part.columns_at(places) for part, places in zip(parts, kept, strict=True)]
        if is_list:
            found.samples[name] = tables
        elif first.chunks:
            found.samples[name] = tables[0].reshape(first.chunks, -1, len(kept[0]))
        else:
            found.samples[name] = tables[0]
        found.names[name] = [first.labels()[place] for place in kept[0]]
        found.discrete.update((name, kept[0].index(i)) for i in first.discrete & set(kept[0]))
        if is_list and any(part.trials is not None for part in parts):
            found.shapes[name] = TrialShape(np.concatenate([part.all_trials() for part in parts]))
        elif not is_list and (first.trials is not None or first.rows is not None):
            found.shapes[name] = TrialShape(first.trials, first.rows)

        add_options_for(fields, parts)
        if (times := times_of(parts)) is not None:
            fields["times"] = times
        rates += [(name, part.sampling.rate) for part in parts if part.sampling.rate]
    for name_and_rate in rates:
        check_same_rate(*name_and_rate, *rates[0])
    return found


def _key_columns(data: Mapping[str, Any]) -> Container[object] | None:
    """A column that only some variables have, such as a trial to condition on, is their data."""
    if len(data) == 1:
        return None
    return set.intersection(*(set(getattr(variable, "columns", ())) for variable in data.values()))


def _kept_places(part: Labelled, discrete: Sequence[Any]) -> list[int]:
    chosen = [place for place, label in enumerate(part.labels()) if label in discrete]
    return sorted({*part.usual_places(), *chosen})
