"""The pictures of a comparison."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.lines import Line2D

from .._study_results import Comparison
from .graph import Arrow, draw_graph
from .matrix import DOT, add_colour_bar, draw_matrix
from .style import MEASURES, Limits, checked_limits, largest_of, literal

Labels = tuple[str, str] | None

_LARGER_IN_A, _LARGER_IN_B = "#b2182b", "#2166ac"  # the two ends of the matrix's colours


def matrix(comparison: Comparison, labels: Labels, limits: Limits, ax: Axes | None) -> Axes:
    """It has the channels that take part in some link. A pair that was not studied is grey."""
    ends = {channel for link in comparison.links for channel in link}
    shown = [place for place, channel in enumerate(comparison.channels) if channel in ends]
    channels, pairs = [comparison.channels[place] for place in shown], np.ix_(shown, shown)
    differences = comparison.matrix("differences")[pairs]
    largest = largest_of(np.abs(differences))
    low, high = checked_limits(limits, (-largest, largest))
    # White stays at 0 whatever the limits are, so the palette is cut to fit them.
    shades = 0.5 + 0.45 * np.linspace(low, high, 255) / max(abs(low), abs(high))
    palette = ListedColormap(colormaps["RdBu_r"](shades)).with_extremes(bad="0.8")
    colours = ScalarMappable(Normalize(low, high), palette)
    cells = zip(*np.nonzero(comparison.matrix("significant")[pairs]), strict=True)
    marks = {(int(source), int(target)): DOT for source, target in cells}
    ax = draw_matrix(ax, channels, differences, colours, marks)
    ax.set_title("dots: significant" if marks else "none is significant", fontsize="small")
    a, b = _labels_of(comparison, labels)
    measure = MEASURES[comparison.options["measure"]]
    add_colour_bar(ax, colours, f"{measure} (nats)\n{a} \N{MINUS SIGN} {b}")
    return ax


def graph(
    comparison: Comparison, positions: Any, labels: Labels, limits: Limits, ax: Axes | None
) -> Axes:
    """Only the significant links are drawn. A width shows the size of the difference."""
    arrows = [
        Arrow(
            source=comparison.channels.index(comparison.links[link][0]),
            target=comparison.channels.index(comparison.links[link][1]),
            size=abs(comparison.differences[link]),
            colour=_LARGER_IN_A if comparison.differences[link] > 0 else _LARGER_IN_B,
            is_directed=not comparison.undirected,
        )
        for link in np.flatnonzero(comparison.significant)
    ]
    a, b = _labels_of(comparison, labels)
    keys = [
        Line2D([], [], color=colour, linewidth=2.5, label=f" {larger} > {smaller}")
        for colour, larger, smaller in [(_LARGER_IN_A, a, b), (_LARGER_IN_B, b, a)]
        if any(arrow.colour == colour for arrow in arrows)
    ]
    title = f"difference in {MEASURES[comparison.options['measure']]} (nats)"
    ax = draw_graph(ax, comparison.channels, arrows, positions, limits, title, keys)
    if not arrows:
        ax.set_title("none is significant", fontsize="small")
    return ax


def _labels_of(comparison: Comparison, labels: Labels) -> list[str]:
    if labels is not None and (isinstance(labels, str) or len(labels) != 2):
        raise ValueError(f"labels is {labels!r}; it must be two names, of a and of b")
    usual = ("group", "null") if comparison.design == "links" else ("a", "b")
    return [literal(label) for label in labels or usual]
