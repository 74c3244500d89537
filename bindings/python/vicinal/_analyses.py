"""Whole analyses of a recording. docs/reference/analyses.md describes their methods."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from ._analysis_job import AnalysisJob, Document, analyse
from ._embedding_result import Embedding
from ._library import C
from ._measures import array_names
from ._network_result import Network
from ._options import Estimating, Fields, Trials, listed, named_options
from ._pairwise_result import Pairwise
from ._recording import Channel, Recording, as_recording

if TYPE_CHECKING:
    from typing_extensions import Unpack

Correction = Literal["fdr", "fdr_bh", "fdr_by", "bonferroni"] | None
Channels = Channel | Iterable[Channel] | None
Path = str | os.PathLike[str]


def infer_network(
    data: Any,
    *,
    procedure: Literal["fitted", "idtxl"] | None = None,
    measure: Literal["te", "mi"] = "te",
    multivariate: bool = True,
    min_lag: int = 1,
    max_lag: int = 5,
    max_history: int | None = None,
    targets: Channels = None,
    sources: Channels = None,
    conditional: Channels = None,
    instantaneous: bool = False,
    alpha: float = 0.05,
    surrogates: int | None = None,
    scheme: str | None = None,
    correction: Correction = "fdr",
    checkpoint: Path | None = None,
    names: Iterable[object] | None = None,
    rate: float | None = None,
    step: int | None = None,
    source_step: int | None = None,
    scheme_size: int | None = None,
    k: float | None = None,
    algorithm: int = 1,
    theiler: int = 0,
    trials: Trials = None,
    normalise: bool = True,
    noise: float | None = None,
    seed: int = 0,
    **common: Unpack[Estimating],
) -> Network:
    """Finds which channel drives which, and at what lags.

    data              [samples, channels], [trials, samples, channels], a list of trials, or
                      labelled data: MNE's Raw or Epochs, xarray, or a data frame
    names, rate       the channels' names and the samples a second, by default those of labelled
                      data. With a rate, the result gives lags in seconds too.
    procedure         "fitted", the default, tests every pair against fitted nulls. "idtxl" is
                      IDTxl's algorithm. A checkpoint resumes under the one that began it.
    measure           "te" selects each target's own past first, "mi" leaves it out
    multivariate      test each source given the others; if False, each by itself
    min_lag, max_lag  the sources' lags that are tried, `source_step` apart
    max_history       a target's own lags are 1, 1 + step, ... up to this lag; default max_lag
    targets, sources  channels by name or by place; by default all
    conditional       confounds, such as head motion: channels whose lags 0 to max_lag are always
                      given, and which are neither sources nor targets
    instantaneous     test each source given its own lag 0, against volume conduction
    surrogates        of every fitted null, by default 1000; for "idtxl" of every test, by default
                      200 to include a variable, and 500 in the others
    scheme            as in `permutation_test`; by default one that is valid for the data
    correction        over the pairs, or for "idtxl" the targets: "fdr", "bonferroni" or None
    k                 by default 10, and for "idtxl" 4
    checkpoint        a file that the progress is saved in, and that the same call resumes from

    The other arguments are those of `mutual_information`.
    """
    return Network(_analyse("network", **locals()))


def pairwise(
    data: Any,
    *,
    measure: Literal["te", "mi"] = "te",
    delays: int | Iterable[int] = (1,),
    history: int | Literal["auto"] = 1,
    source_history: int = 1,
    targets: Channels = None,
    sources: Channels = None,
    conditional: Channels = None,
    instantaneous: bool = False,
    surrogates: int | Literal["auto"] = 0,
    scheme: str | None = None,
    alpha: float = 0.05,
    correction: Correction = "fdr",
    checkpoint: Path | None = None,
    names: Iterable[object] | None = None,
    rate: float | None = None,
    step: int | None = None,
    source_step: int | None = None,
    max_history: int | None = None,
    max_step: int | None = None,
    scheme_size: int | None = None,
    k: float = 4,
    algorithm: int = 1,
    theiler: int = 0,
    trials: Trials = None,
    normalise: bool = True,
    noise: float | None = None,
    seed: int = 0,
    **common: Unpack[Estimating],
) -> Pairwise:
    """Estimates every pair of channels at every delay, on the same samples of each target.

    With `missing="drop"`, each pair keeps all points that it has whole. A mutual information at
    delay 0 has no direction, and is one test.

    history     of each target; "auto" takes the embedding with the largest storage, up to
                `max_history` and `max_step`
    surrogates  "auto" tests each pair as `infer_network` does, finely enough for any number of
                pairs. With a number, each pair's largest estimate is tested against the largest
                of each surrogate, over all delays.
    correction  over the pairs: "fdr", "bonferroni" or None

    The other arguments are those of `infer_network` and `transfer_entropy`.
    """
    return Pairwise(_analyse("pairwise", **locals()))


def choose_embedding(
    series: Any,
    *,
    criterion: Literal["storage", "ragwitz"] = "storage",
    max_history: int = C.DEFAULT_MAX_HISTORY,
    max_step: int = C.DEFAULT_MAX_STEP,
    rate: float | None = None,
    k: float = 4,
    algorithm: int = 1,
    theiler: int = 0,
    trials: Trials = None,
    normalise: bool = True,
    noise: float | None = None,
    seed: int = 0,
    **common: Unpack[Estimating],
) -> Embedding:
    """Chooses the history and the step that describe the past of one channel best.

    series     [samples], [trials, samples, 1], or a list of trials
    criterion  "storage": the largest active information storage. "ragwitz": the least error in
               predicting each sample from those that follow the k nearest pasts.
    """
    return Embedding(_analyse("embedding", **locals()))


def _analyse(command: str, common: Estimating, names: Any = None, **arguments: Any) -> Document:
    (array_name,) = array_names(command)
    data = arguments.pop(array_name)
    fields = named_options(common, **arguments)
    recording = as_recording(array_name, data, names, fields)
    prepare_options(fields, recording)
    return analyse(AnalysisJob(command, recording, fields), common).document


def prepare_options(fields: Fields, recording: Recording) -> None:
    """Gives the options of an analysis or a study the forms that the library takes."""
    for role in "targets", "sources", "conditional":
        if fields.get(role) is not None:
            fields[role] = recording.places(role, fields[role])
    if "delays" in fields:
        fields["delays"] = listed("delays", fields["delays"], C.MAX_DELAYS)
    if fields.get("checkpoint") is not None:
        fields["checkpoint"] = os.fsencode(fields["checkpoint"])
    if fields.get("correction", "") is None:  # To the library, None is the default.
        fields["correction"] = "none"
