"""The several recordings of a study. The library matches their channels, times and subjects."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

from ._labelled import subjects_of
from ._options import Fields, listed
from ._recording import LONGEST_LIST, Recording, as_recording
from ._text import some_names

_ROLES = "targets", "sources", "conditional", "links"


def as_groups(groups: Mapping[str, Any], fields: Fields) -> dict[str, list[Recording]]:
    """The recording of each subject of each group."""
    subjects = {name: subjects_of(name, group) for name, group in groups.items()}
    data = {
        f"{name}[{label!r}]": container
        for name in subjects
        for label, container in subjects[name].items()
    }
    recordings = iter(as_recordings(data, fields).values())
    return {
        name: [replace(next(recordings), subject=str(label)) for label in subjects[name]]
        for name in subjects
    }


def as_recordings(data: Mapping[str, Any], fields: Fields) -> dict[str, Recording]:
    """The fields give up `names`, and get the places and the discrete channels of the first."""
    names = fields.pop("names", None)
    names = None if names is None else listed("names", iter(names), LONGEST_LIST)
    classes: dict[Hashable, int] = {}
    given = dict(fields)
    found: dict[str, Recording] = {}
    for argument, container in data.items():
        options = dict(given)
        recording = as_recording(argument, container, names, options, classes)
        if not found:  # Places are those of the first recording, so the others get its names.
            given.update({role: options[role] for role in _ROLES if options.get(role) is not None})
            if "discrete" in options:
                given["discrete"] = [recording.names[place] for place in options["discrete"]]
            fields.update(options, times=None)
        found[argument] = replace(recording, name=argument)
        _check_same_channels(found[argument], next(iter(found.values())), names is not None)
        if "missing" in options:
            fields["missing"] = options["missing"]
    fields.pop("axes", None)
    fields["trials"] = None if isinstance(given.get("trials"), str) else given.get("trials")
    return found


def _check_same_channels(recording: Recording, first: Recording, is_renamed: bool) -> None:
    """The library sees neither the channels that were left out, nor the containers' own names."""
    for marker, other in (recording, first), (first, recording):
        if differing := [name for name in other.names if name in marker.bad_names]:
            raise ValueError(
                f"{marker.name} marks {some_names(differing)} as bad, but {other.name} does not; "
                "repair such channels with interpolate_bads, or drop them from all recordings"
            )
    if is_renamed and recording.labels and first.labels not in (None, recording.labels):
        raise ValueError(
            f"names goes by place, but {recording.name} has other channels than {first.name} in "
            "those places; rename the channels in the data instead"
        )
