"""The result of a pairwise scan."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from ._analysis_job import Document
from ._chunks import Array
from ._recording import Channel
from ._results import ResultOfPairs, check_kind_of_plot
from ._text import counted

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Pairwise(ResultOfPairs, kind="pairwise"):
    """What `pairwise` has found. A channel is not paired with itself or a copy of it.

    estimates    [source, target, delay], in nats; NaN for channels that are not paired
    delays       those of the last axis
    seconds      the same delays in seconds; None unless the sampling rate is known
    best_delays  [source, target]: that of the largest estimate, or with surrogates="auto" the one
                 that the test found; -1 if not paired
    p_values     [source, target], corrected for the scan over delays; None without surrogates
    adjacency    [source, target]: True if significant after the correction over pairs; likewise
    null_limits  [source, target]: what the largest estimate must exceed for a p-value of at most
                 alpha; None without a number of surrogates
    pasts        for each target, the lags of its embedding
    untested     the (source, target) pairs that have no valid test, or too few whole points
    """

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.delays: Array = document["delays"].copy()
        self.seconds: Array | None = None if self.rate is None else self.delays / self.rate
        self.estimates: Array = document["estimates"].copy()
        self.best_delays: Array = document["best_delays"].copy()
        self.p_values: Array | None = copy.copy(document["p_values"])
        self.adjacency: Array | None = copy.copy(document["adjacency"])
        self.null_limits: Array | None = copy.copy(document.get("null_limits"))
        pasts = (tuple(past.tolist()) for past in document["pasts"])
        self.pasts = dict(zip(self.channels, pasts, strict=True))

    def __repr__(self) -> str:
        found = self._untested_text()
        if self.adjacency is not None:
            found = f", {counted(self._table['significant'].sum(), 'pair')} significant{found}"
        delays = counted(len(self.delays), "delay")
        return f"Pairwise scan of {len(self.channels)} channels at {delays}{found}"

    def plot(
        self,
        kind: Literal["matrix", "delays"] = "matrix",
        *,
        pairs: Iterable[tuple[Channel, Channel]] | None = None,
        limits: tuple[float, float] | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """The matrix of each pair's largest estimate, or the estimates over the delays.

        pairs   those to draw over the delays; by default the strongest significant ones
        limits  the estimates at the two ends of the colours, or of the vertical axis
        """
        from ._plots import scans

        check_kind_of_plot(kind, matrix={}, delays={"pairs": pairs})
        if kind == "delays":
            return scans.delay_profiles(self, pairs, limits, ax)
        return scans.estimate_matrix(self, limits, ax)
