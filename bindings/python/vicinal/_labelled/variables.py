"""The labelled ones among the variables of an estimator."""

import itertools
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._local_values import TrialShape
from .._options import Fields
from .._times import joined
from . import read_labelled
from .form import Labelled
from .parts import add_options_for, check_agreement, rate_of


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
    found, trial_labels = LabelledVariables(), {}
    labels: dict[str, Fields] = {}
    for name, variable in data.items():
        parts = read_labelled(name, variable, axes, fields, shared_columns(data))
        if parts is None:
            continue
        first, is_list = parts[0], isinstance(variable, (list, tuple))
        kept = [_kept_places(name, part, discrete) for part in parts]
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
        labels[name] = {"rate": rate_of(name, parts)}
        if times := joined([part.times for part in parts]):
            labels[name]["times"] = fields["times"] = times.values * (times.unit or 1)
        if all(part.trial_labels for part in parts):
            trial_labels[name] = [label for part in parts for label in part.trial_labels or ()]
    check_agreement(labels)
    _check_same_trials(trial_labels)
    return found


def shared_columns(data: Mapping[str, Any]) -> Container[object] | None:
    """A column that only some variables have, such as a trial to condition on, is their data."""
    if len(data) == 1:
        return None
    return set.intersection(*(set(getattr(variable, "columns", ())) for variable in data.values()))


def _check_same_trials(trial_labels: Mapping[str, list[object]]) -> None:
    """Trials are paired by their places, also where each variable has lost other epochs."""
    for (first_name, first), (name, labels) in itertools.pairwise(trial_labels.items()):
        if len(first) == len(labels) and first != labels:
            raise ValueError(
                f"{first_name} and {name} have other trials or subjects, or in another order; "
                "select the same in both, or give plain numbers to pair them as they are"
            )


def _kept_places(name: str, part: Labelled, discrete: Sequence[Any]) -> list[int]:
    chosen = [place for place, label in enumerate(part.labels()) if label in discrete]
    kept = sorted({*part.usual_places(), *chosen})
    has_place = any(isinstance(entry, tuple) and entry[0] == name for entry in discrete)
    if has_place and kept != list(range(len(kept))):
        raise ValueError(
            f"discrete has a place in {name}, some of whose columns are left out; give the "
            "column's name instead"
        )
    return kept
