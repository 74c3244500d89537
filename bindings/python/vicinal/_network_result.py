"""The result of a network inference."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from ._analysis_job import Document
from ._chunks import Array
from ._recording import Channel
from ._results import ResultOfPairs, check_kind_of_plot
from ._text import counted, duration, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class _LinkFields(NamedTuple):
    source: Channel
    target: Channel
    lags: tuple[int, ...]  # the strongest first
    estimate: float  # its strength, in nats
    p_value: float


class Link(_LinkFields):
    """It unpacks to five values. The three below are attributes only."""

    statistic: str = "kraskov"  # that which found it
    directed: bool = True  # a mutual information at lag 0 is not
    seconds: float | None = None  # the strongest lag, if the sampling rate is known


class Variable(NamedTuple):
    """A source at one lag, with what it tells of a target given all else that is selected."""

    channel: Channel
    lag: int
    estimate: float
    p_value: float


@dataclass(frozen=True, kw_only=True)
class Target:
    """What was selected for one channel, before the correction."""

    channel: Channel
    significant: bool  # whether it has links after the correction
    past: tuple[int, ...]  # its own lags
    sources: tuple[Variable, ...]
    estimate: float  # of all sources together; NaN if there were none to test
    p_value: float
    schemes: tuple[str, ...]  # that its tests took


class Network(ResultOfPairs, kind="network"):
    """What `infer_network` has found.

    adjacency  [source, target]: True for a link, after the correction
    links      those links; an undirected one stands once
    p_values   [source, target], of every pair before the correction; NaN if it has none
    strengths  [source, target], of every pair, in nats. A file of the first release has these two
               only for its links.
    untested   the (source, target) pairs for which no valid test is known; they are no links
    targets    a `Target` for each channel that was analysed
    """

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        shape = (len(self.channels),) * 2
        self.adjacency: Array = np.zeros(shape, bool)
        self.p_values: Array = np.full(shape, document.get("p_values", np.nan))
        self.strengths: Array = np.full(shape, document.get("strengths", np.nan))
        for target in document["targets"]:
            for link in target["links"]:
                pair = link["channel"], target["channel"]
                self.adjacency[pair] = target["significant"]
                self.p_values[pair], self.strengths[pair] = link["p_value"], link["estimate"]
        self.links = [_link(**row) for row in self._rows()]
        targets = map(self._target, document["targets"])
        self.targets: dict[Channel, Target] = {target.channel: target for target in targets}

    def _target(self, record: Document) -> Target:
        return Target(
            channel=self.channels[record["channel"]],
            significant=record["significant"],
            past=tuple(record["past"].tolist()),
            sources=tuple(
                Variable(**{**source, "channel": self.channels[source["channel"]]})
                for source in record["sources"]
            ),
            estimate=record["estimate"],
            p_value=record["p_value"],
            schemes=tuple(record["schemes"]),
        )

    def __repr__(self) -> str:
        head = f"Network of {len(self.channels)} channels with {counted(len(self.links), 'link')}"
        return "\n".join([head + self._untested_text(), *map(_line_of, self.links)])

    def to_networkx(self) -> Any:
        """A DiGraph of all channels, or a Graph if no link can have a direction.

        Each link is one edge, with the other columns of `to_pandas`.
        """
        import networkx

        is_undirected = "directed" in self._table and self.options["max_lag"] == 0
        graph = networkx.Graph() if is_undirected else networkx.DiGraph()
        graph.add_nodes_from(self.channels)
        for link in self.links:
            graph.add_edge(*link[:2], **{name: getattr(link, name) for name in [*self._table][2:]})
        return graph

    def plot(
        self,
        kind: Literal["graph", "matrix", "strengths"] | None = None,
        *,
        positions: Any = None,
        limits: tuple[float, float] | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """The links: by default as a graph, or beyond 20 channels without positions as a matrix.

        kind       "matrix" colours the links by their lags, and "strengths" by their estimates
        positions  of a graph's channels: (x, y) for each, as an array or by name; or MNE's Epochs,
                   Raw, Info or montage, or a montage's name. By default they lie round a circle.
        limits     the values at the two ends of a matrix's colours, or of the arrows' widths, so
                   that several pictures can be compared
        """
        from ._plots import networks

        if kind is None:
            kind = "graph" if positions is not None or len(self.channels) <= 20 else "matrix"
        check_kind_of_plot(kind, graph={"positions": positions}, matrix={}, strengths={})
        if kind == "graph":
            return networks.graph(self, positions, limits, ax)
        draw = networks.lag_matrix if kind == "matrix" else networks.strength_matrix
        return draw(self, limits, ax)


def _link(**row: Any) -> Link:
    link = Link(*(row.pop(name) for name in Link._fields))
    vars(link).update(row)
    return link


def _line_of(link: Link) -> str:
    seconds = "" if link.seconds is None else f" ({duration(link.seconds)})"
    lags = ", ".join([f"{link.lags[0]}{seconds}", *map(str, link.lags[1:])])
    return (
        f"  {printable(link.source)} {'->' if link.directed else '--'} {printable(link.target)} "
        f"at lag {lags}: {link.estimate:.4f} nats, p = {link.p_value:.3g}"
    )
