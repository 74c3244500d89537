"""The results of studies."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from ._analysis_job import Document
from ._chunks import Array
from ._recording import Channel
from ._results import Result, check_kind_of_plot
from ._text import counted, duration, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LINES = 20  # of the findings in a repr


class Cluster(NamedTuple):
    """A run of windows in which a link is there. Its p-value is of the run, not of its ends."""

    source: Channel
    target: Channel
    link: int  # this and the next two index the arrays of the time course
    first: int
    last: int
    start: int  # the first and the last sample of a trial that its windows cover
    end: int
    mass: float
    p_value: float
    seconds: tuple[float, float] | None = None  # of `start` and `end`, if the rate is known


class StudyResult(Result):
    """links                 the (source, target) pairs that were studied
    histories             [link]: how many past values of its target each estimate had
    p_values              corrected for the number of tests; NaN where there is no test
    uncorrected_p_values  of each test by itself
    significant           whether the corrected p-value is at most alpha
    null_lows, null_highs the band in which most of the arrangements lie
    untested              the links that have no p-value
    arrangements          how many the test took, the original included
    exhaustive            whether those are all that there are
    """

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        ends = zip(document["sources"].tolist(), document["targets"].tolist(), strict=True)
        self.links: list[tuple[Channel, Channel]] = [
            (self.channels[source], self.channels[target]) for source, target in ends
        ]
        self.histories: Array = document["histories"].copy()
        self.undirected: bool = document["undirected"]
        self.arrangements: int = document["arrangements"]
        self.exhaustive: bool = document["exhaustive"]
        self.p_values: Array = document["p_values"].copy()
        self.uncorrected_p_values: Array = document["uncorrected_p_values"].copy()
        self.significant: Array = document["significant"].copy()
        self.null_lows: Array = document["null_lows"].copy()
        self.null_highs: Array = document["null_highs"].copy()
        is_untested = np.isnan(self.p_values).reshape(len(self.links), -1).all(axis=1)
        self.untested = [self.links[link] for link in np.flatnonzero(is_untested)]

    def _name_link(self, link: int) -> str:
        source, target = map(printable, self.links[link])
        if self.options["measure"] == "ais":
            return target
        return f"{source} {'--' if self.undirected else '->'} {target}"

    def _describe(self, head: str, findings: list[str]) -> str:
        untested = f", {counted(len(self.untested), 'link')} untested" if self.untested else ""
        more = [f"and {len(findings) - _MOST_LINES} more"] if len(findings) > _MOST_LINES else []
        return "\n  ".join([head + untested, *findings[:_MOST_LINES], *more])


class TimeCourse(StudyResult, kind="time-course"):
    """What `time_course` has found. Its arrays are [link, window].

    links        the (source, target) pairs; for storage both are the channel
    times        [window]: its middle, in samples from the start of a trial
    starts       [window]: its first sample
    seconds      [window]: its middle in seconds; None unless the sampling rate is known
    estimates    in nats, each at the best of the delays, which `best_delays` has
    null_means   of the surrogates; `null_lows` and `null_highs` are their 5th and 95th percentile
    p_values     corrected over windows and links; a window has that of its cluster, or 1
    significant  whether that is at most alpha
    clusters     the significant ones, with correction="cluster"
    """

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.times: Array = document["times"].copy()
        self.starts: Array = document["starts"].copy()
        self.seconds: Array | None = copy.copy(document.get("seconds"))
        self.estimates: Array = document["estimates"].copy()
        self.best_delays: Array = document["best_delays"].copy()
        self.null_means: Array = document["null_means"].copy()
        self.clusters = [self._cluster(record) for record in document["clusters"]]

    def _cluster(self, record: Document) -> Cluster:
        start = int(self.starts[record["first"]])
        end = int(self.starts[record["last"]]) + self.options["window"] - 1
        cluster = Cluster(*self.links[record["link"]], start=start, end=end, **record)
        if self.rate is None:
            return cluster
        origin = self.options.get("start_time", 0)
        return cluster._replace(seconds=(origin + start / self.rate, origin + end / self.rate))

    def __repr__(self) -> str:
        head = (
            f"Time course of {counted(len(self.links), 'link')} "
            f"in {counted(len(self.times), 'window')}, "
        )
        if self.options["correction"] == "cluster":
            findings = [
                f"{self._name_link(cluster.link)} in samples {cluster.start} to {cluster.end}"
                f"{_span_in_seconds(cluster)}: p = {cluster.p_value:.3g}"
                for cluster in self.clusters
            ]
            return self._describe(head + counted(len(findings), "significant cluster"), findings)
        findings = [
            f"{self._name_link(link)} in {counted(count, 'window')}"
            for link, count in enumerate(self.significant.sum(axis=1).tolist())
            if count
        ]
        return self._describe(f"{head}{len(findings)} significant", findings)

    def plot(
        self,
        kind: Literal["lines", "matrix"] = "lines",
        *,
        links: Iterable[Any] | None = None,
        limits: tuple[float, float] | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """A few links with their null bands and clusters, or many as the rows of a matrix.

        links   those to draw; by default the strongest, and the significant ones first
        limits  the values at the two ends of the vertical axis, or of the colours
        """
        from ._plots import time_courses

        check_kind_of_plot(kind, lines={}, matrix={})
        draw = time_courses.lines if kind == "lines" else time_courses.matrix
        return draw(self, links, limits, ax)


def _span_in_seconds(cluster: Cluster) -> str:
    if cluster.seconds is None:
        return ""
    start, end = (duration(round(seconds, 9)) for seconds in cluster.seconds)
    return f" ({start} to {end})"


class Comparison(StudyResult, kind="comparison"):
    """What `compare_conditions`, `compare_groups` or `group_links` has found. Arrays are [link].

    design        "conditions", "groups" or "links"; in the last, b is each recording's own null
    links         the (source, target) pairs; for storage both are the channel
    estimates_a   in nats, and likewise `estimates_b`; for a group the mean of its recordings
    differences   a less b, and less the bias that unequal numbers of trials give
    null_lows     the 2.5th percentile of the arrangements' differences; `null_highs` the 97.5th
    p_values      corrected over the links
    significant   whether that is at most alpha
    recordings_a  [link, recording]: each one's estimate, and likewise `recordings_b`; NaN for one
                  that takes no part in the link, and None for two conditions
    """

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.design: str = document["design"]
        self.estimates_a: Array = document["estimates_a"].copy()
        self.estimates_b: Array = document["estimates_b"].copy()
        self.differences: Array = document["differences"].copy()
        self.recordings_a: Array | None = copy.copy(document.get("recordings_a"))
        self.recordings_b: Array | None = copy.copy(document.get("recordings_b"))

    def matrix(self, name: str = "differences") -> Array:
        """One of the arrays as [source, target], with NaN or False where there is no link."""
        values = getattr(self, name, None)
        if not isinstance(values, np.ndarray) or values.ndim != 1:
            raise ValueError(f"name is {name!r}; it must be that of an array, such as p_values")
        matrix = np.full((len(self.channels),) * 2, False if values.dtype == bool else np.nan)
        sources, targets = self._document["sources"], self._document["targets"]
        matrix[sources, targets] = values
        if self.undirected:
            matrix[targets, sources] = values
        return matrix

    def __repr__(self) -> str:
        in_a, in_b = self._document["count_a"], self._document["count_b"]
        compared = {
            "conditions": f"{in_a} against {in_b} trials",
            "groups": f"{in_a} against {in_b} recordings",
        }.get(self.design, f"{in_a} recordings against their nulls")
        findings = [
            f"{self._name_link(link)}: {self.differences[link]:+.4f} nats, "
            f"p = {self.p_values[link]:.3g}"
            for link in np.flatnonzero(self.significant).tolist()
        ]
        links = counted(len(self.links), "link")
        return self._describe(
            f"Comparison of {links} in {compared}, {len(findings)} significant", findings
        )

    def plot(
        self,
        kind: Literal["matrix", "graph"] | None = None,
        *,
        positions: Any = None,
        labels: tuple[str, str] | None = None,
        limits: tuple[float, float] | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """The matrix of all differences, or with positions the graph of the significant ones.

        positions  of a graph's channels, as in `Network.plot`
        labels     what to call a and b, such as ("patients", "controls")
        limits     the differences at the two ends of the colours, or of the arrows' widths
        """
        from ._plots import comparisons

        kind = kind or ("matrix" if positions is None else "graph")
        check_kind_of_plot(kind, matrix={}, graph={"positions": positions})
        if kind == "graph":
            return comparisons.graph(self, positions, labels, limits, ax)
        return comparisons.matrix(self, labels, limits, ax)
