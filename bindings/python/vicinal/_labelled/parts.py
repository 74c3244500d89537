"""Joins labelled containers that make up one recording, such as the runs of a session."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from .._chunks import Lengths
from .._context import borrow
from .._library import library
from .._options import Fields
from .._text import some_names
from .._values import encode_arguments
from .form import Labelled


def kept_places(parts: Sequence[Labelled], chosen: Collection[int]) -> list[int]:
    """The places in the first part of the channels that are used. None is bad in any part."""
    bad_names = frozenset().union(*(part.bad_names for part in parts))
    usual, labels = parts[0].usual_places(), parts[0].labels()
    good = [place for place in usual if labels[place] not in bad_names]
    return sorted({*(good or usual), *chosen})


def tables_of(name: str, parts: Sequence[Labelled], kept: list[int]) -> list[Any]:
    """Each part's samples of those channels, which are matched by name."""
    first_labels = parts[0].labels()
    tables = []
    for number, part in enumerate(parts):
        labels = part.labels()
        extra = [
            labels[place] for place in part.usual_places() if labels[place] not in first_labels
        ]
        lacking = [first_labels[place] for place in kept if first_labels[place] not in labels]
        if extra or lacking:
            shown = some_names(lacking + extra)
            raise ValueError(f"{name}[{number}] and {name}[0] differ in the channels {shown}")
        matching = [labels.index(first_labels[place]) for place in kept]
        tables.append(part.columns_at(kept if labels == first_labels else matching))
    return tables


def trials_of(parts: Sequence[Labelled]) -> Lengths | None:
    """Each part and each chunk is one trial or more. Gives None for one unbroken series."""
    if len(parts) == 1 and parts[0].trials is None and not parts[0].chunks:
        return None
    return np.concatenate([part.all_trials() for part in parts])


def check_agreement(labels: Mapping[str, Fields]) -> None:
    """Has the library compare the rates and times of containers that reach it as plain arrays.

    They are shown to it as the labelled arrays of an estimate, each beside the first.
    """
    records = [{"name": name, "data": None, **known} for name, known in labels.items()]
    for record in records[1:]:
        pair = encode_arguments({"x": records[0], "y": record}, {})
        with borrow() as context:
            context.check(library().check_options(context.handle, b"mi", pair, len(pair), None))


def rate_of(name: str, parts: Sequence[Labelled]) -> float | None:
    check_agreement(
        {f"{name}[{i}]": {"rate": part.rate} for i, part in enumerate(parts) if part.rate}
    )
    return parts[0].rate


def add_options_for(fields: Fields, parts: Sequence[Labelled]) -> None:
    """Tells the library that the axes are known, and has it leave out the spans marked as bad."""
    fields["axes_named"] = True
    if any(part.has_bad_spans for part in parts):
        fields.setdefault("missing", "drop")
