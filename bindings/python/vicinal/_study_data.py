"""The several recordings of a study, which must fit each other."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from ._options import Fields, listed
from ._recording import LONGEST_LIST, Recording, as_recording
from ._text import some_names
from ._times import check_same_rate

_ROLES = "targets", "sources", "conditional", "links"


def as_recordings(
    data: Mapping[str, Any], names: Iterable[object] | None, fields: Fields
) -> list[tuple[Recording, Any]]:
    """The recordings of a study, each with its trials. The library matches their channels by name.

    The fields get the rate and the discrete channels of the first, and no trials or times.
    """
    names = None if names is None else listed("names", iter(names), LONGEST_LIST)
    classes: dict[Hashable, int] = {}
    given = dict(fields)
    found: dict[str, tuple[Recording, Fields]] = {}
    for argument, container in data.items():
        options = dict(given)
        recording = as_recording(argument, container, names, options, classes)
        if not found:  # Places are those of the first recording, so the others get its names.
            given.update({role: options[role] for role in _ROLES if options.get(role) is not None})
            if "discrete" in options:
                given["discrete"] = [recording.names[place] for place in options["discrete"]]
            fields.update(options)
        found[argument] = recording, options
    for argument, (recording, options) in found.items():
        first_argument, (first, first_options) = next(iter(found.items()))
        check_same_rate(argument, options.get("rate"), first_argument, first_options.get("rate"))
        _check_alike(argument, recording, first_argument, first, fields.get("rate"))
        if names is not None and recording.labels and first.labels not in (None, recording.labels):
            raise ValueError(
                f"names goes by place, but {argument} has other channels than {first_argument} in "
                "those places; rename the channels in the data instead"
            )
        if "missing" in options:
            fields["missing"] = options["missing"]
    for name in "trials", "times", "axes":
        fields.pop(name, None)
    return [(recording, options.get("trials")) for recording, options in found.values()]


def _check_alike(
    argument: str, recording: Recording, first_argument: str, first: Recording, rate: Any
) -> None:
    for marker, bad_names, other, names in (
        (argument, recording.bad_names, first_argument, first.names),
        (first_argument, first.bad_names, argument, recording.names),
    ):
        if differing := [name for name in names if name in bad_names]:
            raise ValueError(
                f"{marker} marks {some_names(differing)} as bad, but {other} does not; repair "
                "such channels with interpolate_bads, or drop them from all recordings"
            )
    starts = [start for start in (recording.start_time, first.start_time) if start is not None]
    if rate and starts and abs(starts[0] - starts[-1]) * rate > 0.5:
        raise ValueError(
            f"the trials of {argument} begin at {starts[0]:g} s, but those of {first_argument} at "
            f"{starts[1]:g} s; crop them to the same times"
        )
