"""When a link is there, and whether it differs. docs/reference/studies.md describes the methods."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from ._analyses import Channels, Path, prepare_options
from ._analysis_job import AnalysisJob, Document, analyse
from ._options import Estimating, Fields, Trials, listed, named_options
from ._recording import Channel, Recording, as_recording
from ._results import Result
from ._study_data import as_groups, as_recordings
from ._study_results import Comparison, TimeCourse

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._network_result import Network

    Links = Iterable[tuple[Channel, Channel]] | Iterable[Channel] | Network | None

Measure = Literal["te", "mi", "ais"]
Correction = Literal["max", "fdr"] | None

_MOST_LINKS = 1 << 24


class Studying(Estimating, total=False):
    """What every study takes besides; `pairwise` and `transfer_entropy` explain them."""

    checkpoint: Path | None
    names: Iterable[object] | None
    rate: float | None
    trials: Trials
    instantaneous: bool
    step: int | None
    source_step: int | None
    k: float
    algorithm: int
    theiler: int
    normalise: bool
    noise: float | None
    seed: int


def time_course(
    data: Any,
    *,
    window: int,
    hop: int | None = None,
    correction: Literal["cluster", "max", "fdr"] | None = "cluster",
    start_time: float | None = None,
    links: Links = None,
    measure: Measure = "te",
    delays: int | Iterable[int] = (1,),
    history: int | None = None,
    source_history: int = 1,
    conditional: Channels = None,
    surrogates: int = 999,
    alpha: float = 0.05,
    **common: Unpack[Studying],
) -> TimeCourse:
    """Follows links through the time of the trials, and tests when they are there.

    data         [trials, samples, channels], a list of trials, MNE's Epochs or other labelled data
    window       how many present samples of each trial go into one estimate; pasts reach before it
    hop          samples from one window to the next; by default the window
    correction   over all windows and links. "cluster" finds lasting effects best, "max" and "fdr"
                 test each window by itself, and None corrects nothing.
    start_time   of each trial's first sample, in seconds; by default that of labelled data, or 0
    links        (source, target) pairs or a data frame with those columns, by default all; for
                 "ais" channels. A `Network` brings its links with their lags and conditions. Do not
                 choose them by what is then tested.
    measure      transfer entropy, mutual information, or active information storage
    delays       each estimate is the largest over these, and the test allows for that
    history      past values of the target. By default each target gets those that cover its memory,
                 which the result has as `histories`; storage then takes one.
    conditional  confounds, whose lags 0 to the longest of a source are always given
    surrogates   orders of the source's trials; where there are no more, all are taken
    """
    fields = _fields_of(**locals())
    recording = as_recording("data", fields.pop("data"), fields.pop("names", None), fields)
    return TimeCourse(_study("time-course", {"data": recording}, fields, common))


def compare_conditions(
    a: Any,
    b: Any,
    *,
    paired: bool = False,
    correction: Correction = "max",
    links: Links = None,
    measure: Measure = "te",
    delays: int | Iterable[int] = (1,),
    history: int | None = None,
    source_history: int = 1,
    conditional: Channels = None,
    surrogates: int = 999,
    alpha: float = 0.05,
    **common: Unpack[Studying],
) -> Comparison:
    """Tests whether links differ between two conditions of one subject, by exchanging trials.

    a, b        the trials of each condition, whose numbers and lengths may differ
    paired      trial i of a and trial i of b belong together, and only they are exchanged
    correction  over the links: "max", "fdr" or None

    The other arguments are those of `time_course`. The test is two-sided.
    """
    fields = _fields_of(**locals())
    conditions = as_recordings({name: fields.pop(name) for name in "ab"}, fields)
    return Comparison(_study("compare", conditions, fields, common))


def compare_groups(
    a: Any,
    b: Any,
    *,
    paired: bool = False,
    correction: Correction = "max",
    links: Links = None,
    measure: Measure = "te",
    delays: int | Iterable[int] = (1,),
    history: int | None = None,
    source_history: int = 1,
    conditional: Channels = None,
    surrogates: int = 999,
    alpha: float = 0.05,
    **common: Unpack[Studying],
) -> Comparison:
    """Tests whether links differ between two groups, by exchanging recordings.

    a, b    lists of recordings, one for each subject, whose lengths may differ
    paired  a and b hold the same subjects, as in two conditions. They are matched by their labels
            in a dictionary, an xarray or a table, and otherwise by their order.

    The other arguments are those of `compare_conditions`. The test is two-sided.
    """
    fields = _fields_of(**locals())
    groups = as_groups({name: fields.pop(name) for name in "ab"}, fields)
    return Comparison(_study("group", groups, fields, common))


def group_links(
    recordings: Any,
    *,
    correction: Correction = "max",
    scheme: str | None = None,
    scheme_size: int | None = None,
    links: Links = None,
    measure: Measure = "te",
    delays: int | Iterable[int] = (1,),
    history: int | None = None,
    source_history: int = 1,
    conditional: Channels = None,
    surrogates: int = 999,
    alpha: float = 0.05,
    **common: Unpack[Studying],
) -> Comparison:
    """Tests which links a group has: whether its estimates exceed each recording's own null.

    recordings  a list of them, one for each subject
    scheme      of each recording's null, as in `permutation_test`; by default one that suits it

    The other arguments are those of `compare_groups`. The test is one-sided.
    """
    fields = _fields_of(**locals())
    (group,) = as_groups({"recordings": fields.pop("recordings")}, fields).values()
    return Comparison(_study("group", {"a": group}, fields, common))


def _fields_of(common: Studying, **arguments: Any) -> Fields:
    """The data stays among them, until it is read."""
    others = {name: value for name, value in common.items() if name != "trials"}
    fields = named_options(
        others, Studying.__optional_keys__, trials=common.get("trials"), **arguments
    )
    if {"source", "target"} <= set(getattr(fields["links"], "columns", ())):
        fields["links"] = zip(fields["links"]["source"], fields["links"]["target"], strict=True)
    if fields["links"] is not None and not isinstance(fields["links"], Result):
        fields["links"] = listed("links", fields["links"], _MOST_LINKS)
    return fields


def _study(command: str, arrays: Mapping[str, Any], fields: Fields, common: Studying) -> Document:
    """Each of the arrays is a recording, or a list of them."""
    first = next(iter(arrays.values()))
    job = AnalysisJob(command, first[0] if isinstance(first, list) else first, fields, arrays)
    prepare_options(fields, job.recording)
    if isinstance(fields["links"], Result):
        fields["links"] = fields["links"]._document
    elif fields["links"] is not None:
        fields["links"] = [_places_of_link(job.recording, link) for link in fields["links"]]
    return analyse(job, common).document


def _places_of_link(recording: Recording, link: Any) -> Any:
    """A network's `Link` begins with its source and its target."""
    places = recording.places("links", link[:2] if hasattr(link, "lags") else link)
    return places[0] if len(places) == 1 else places
