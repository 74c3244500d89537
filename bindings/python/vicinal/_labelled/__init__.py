"""Containers that know their own axes, names and times, read into one form.

Each library has a module whose `read` gives that form. None of them imports its library.
"""

from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np

from .._chunks import is_mne
from .._options import Fields
from . import long_frames, mne_objects, xarrays
from .form import Labelled


def read_labelled(
    name: str,
    data: Any,
    axes: Sequence[str] | None,
    fields: Fields,
    key_columns: Container[object] | None = None,
) -> list[Labelled] | None:
    """Reads one container, or each of a list. Gives None for data that is to be read as an array.

    Only the `key_columns` of a data frame may name its trials or times; by default all may.
    """
    is_list = isinstance(data, (list, tuple))
    found: list[Labelled | None] = []
    for place, part in enumerate(data if is_list else [data]):
        part_name = f"{name}[{place}]" if is_list else name
        if type(part).__name__ == "LazyFrame":
            raise ValueError(f"{part_name} is a LazyFrame; call its collect() first")
        if is_mne(part):
            found.append(mne_objects.read(part_name, part))
        elif xarrays.is_xarray(part) and not (is_list and axes):
            found.append(xarrays.read(part_name, part, axes))
        elif long_frames.is_frame(part) and not axes:
            found.append(long_frames.read(part_name, part, fields, key_columns))
        else:
            found.append(None)
        if found[0] is None:
            return None
        if found[-1] is None:
            raise ValueError(f"{part_name} is not labelled as {name}[0] is; give all in one form")
    return [part for part in found if part is not None] or None


def subjects_of(name: str, group: Any) -> Mapping[Any, Any]:
    """The recordings of a group, each under its subject's label."""
    subjects: Mapping[Any, Any] | None = None
    if xarrays.is_xarray(group):
        subjects = xarrays.split_subjects(group)
    elif long_frames.is_frame(group):
        subjects = long_frames.split_subjects(name, group)
    elif isinstance(group, Mapping):
        subjects = group
    elif isinstance(group, (list, tuple)) or (isinstance(group, np.ndarray) and group.ndim > 3):
        subjects = dict(enumerate(group))
    elif isinstance(group, np.ndarray) and group.ndim == 3:
        raise ValueError(
            f"{name} has three axes, as the trials of one subject have; if it is "
            f"[subjects, samples, channels], give list({name})"
        )
    if subjects is None:
        raise ValueError(
            f"{name} is one {type(group).__name__}, but it must hold a recording of each subject: "
            "as a list, a dictionary, or along an axis, level or column that is named subject"
        )
    if not subjects:
        raise ValueError(f"{name} has no recordings")
    return subjects
