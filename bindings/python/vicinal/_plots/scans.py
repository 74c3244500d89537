"""The pictures of a pairwise scan."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from .._pairwise_result import Pairwise
from .._recording import Channel, place_of
from .lines import axes_for_lines, count_in_samples, finish_lines
from .matrix import DOT, MOST_WITH_TEXT, add_colour_bar, draw_matrix
from .style import Limits, checked_limits, label_of_measure, largest_of, name_of_link

_MOST_NAMED_PAIRS = 8
_BAND: dict[str, Any] = {"color": "0.88", "linewidth": 0, "zorder": 0}


def estimate_matrix(scan: Pairwise, limits: Limits, ax: Axes | None) -> Axes:
    """A significant pair is marked, by its best delay if there is room."""
    largest = scan.estimates.max(axis=2)
    scale = Normalize(*checked_limits(limits, (0, largest_of(largest))))
    colours = ScalarMappable(scale, colormaps["Blues"].with_extremes(bad="0.85"))
    has_text = len(largest) <= MOST_WITH_TEXT and len(scan.delays) > 1
    marks = {
        (source, target): str(scan.best_delays[source, target]) if has_text else DOT
        for source, target in np.argwhere([] if scan.adjacency is None else scan.adjacency)
    }
    ax = draw_matrix(ax, scan.channels, largest, colours, marks)
    if scan.adjacency is not None:
        meaning = "numbers: the best delay of" if has_text else "dots:"
        ax.set_title(f"{meaning} significant pairs", fontsize="small")
    add_colour_bar(ax, colours, label_of_measure(scan.options))
    return ax


def delay_profiles(
    scan: Pairwise, pairs: Iterable[tuple[Channel, Channel]] | None, limits: Limits, ax: Axes | None
) -> Axes:
    if pairs is None:
        named = _strongest_pairs(scan)
    else:
        named = [(_place(scan, source), _place(scan, target)) for source, target in pairs]
    ax = axes_for_lines(ax)
    order = np.argsort(scan.delays)
    delays, estimates = scan.delays[order], scan.estimates[:, :, order]
    for source, target in named:
        is_directed = not scan._document.get("undirected") or scan.best_delays[source, target] != 0
        label = name_of_link(scan.channels[source], scan.channels[target], is_directed)
        ax.plot(delays, estimates[source, target], "o-", markersize=3.5, label=label)
    if not (_draw_band_of_surrogates(ax, scan, named) or _draw_band_of_unlinked_pairs(ax, scan)):
        ax.plot(delays, estimates[scan.best_delays >= 0].T, color="0.82", linewidth=0.7, zorder=1)
    finish_lines(ax, "delay (samples)", label_of_measure(scan.options), limits)
    count_in_samples(ax, "delay", scan.rate)
    return ax


def _draw_band_of_surrogates(ax: Axes, scan: Pairwise, pairs: list[tuple[int, int]]) -> bool:
    """It reaches up to the highest null limit of those pairs, so each that leaves it passes."""
    limits = [] if scan.null_limits is None else [scan.null_limits[pair] for pair in pairs]
    if not np.isfinite(limits).any():
        return False
    limit = float(np.nanmax(limits))
    bottom, top = ax.get_ylim()
    margin = 0.05 * (max(top, limit) - bottom)
    ax.set_ylim(min(bottom, limit - margin), max(top, limit + margin))
    label = f"null: p > {scan.options['alpha']:g}\nover all delays"
    ax.axhspan(ax.get_ylim()[0], limit, label=label, **_BAND)
    return True


def _draw_band_of_unlinked_pairs(ax: Axes, scan: Pairwise) -> bool:
    """A fitted null has no surrogates of the estimates, so the pairs without a link stand in."""
    if scan.adjacency is None or scan.p_values is None:
        return False
    unlinked = scan.estimates[~scan.adjacency & np.isfinite(scan.p_values)]
    alpha = scan.options["alpha"]
    if unlinked.size * alpha < 1:
        return False
    low, high = np.nanquantile(unlinked, [alpha / 2, 1 - alpha / 2])
    ax.axhspan(low, high, label=f"null: {1 - alpha:.0%} of the\npairs without a link", **_BAND)
    return True


def _place(scan: Pairwise, channel: Channel) -> int:
    place = place_of("pairs", channel, {str(name): i for i, name in enumerate(scan.channels)})
    if not 0 <= place < len(scan.channels):
        raise ValueError(f"pairs holds {channel}, but the scan has {len(scan.channels)} channels")
    return place


def _strongest_pairs(scan: Pairwise) -> list[tuple[int, int]]:
    """Those among the significant ones, if there are any."""
    table = scan._table
    is_significant = table.get("significant", np.zeros(0))
    rows = np.flatnonzero(
        is_significant if is_significant.any() else np.isfinite(table["estimate"])
    )
    rows = rows[np.argsort(-table["estimate"][rows])[:_MOST_NAMED_PAIRS]]
    return list(zip(table["source"][rows], table["target"][rows], strict=True))
