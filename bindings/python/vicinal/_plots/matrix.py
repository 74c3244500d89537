"""A cell for each source and target."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import Normalize

from .._chunks import Array
from .._recording import Channel
from .style import axes_or_new, height_in_points, ink_on, literal, side_in_points, write

MOST_WITH_TEXT = 24  # channels; the cells of a larger matrix are too small for it
DOT = "\N{BULLET}"

_MOST_WITH_TWO_SIDES_NAMED = 40
_CELLS_IN_A_BLOCK = 5
_LEAST_FONT_SIZE = 4.0


def draw_matrix(
    ax: Axes | None,
    channels: Sequence[Channel],
    values: Array,
    colours: ScalarMappable,
    marks: Mapping[tuple[int, int], str],
) -> Axes:
    """`values` is [source, target], and `marks` has the texts of some cells."""
    count = len(channels)
    side = float(np.clip(3 + 0.085 * count, 4, 12))
    ax = axes_or_new(ax, side + 1.2, side + 0.2)
    ax.imshow(
        np.ma.masked_invalid(values),
        colours.cmap,
        cast(Normalize, colours.norm),
        interpolation="none",
    )
    cell_size = side_in_points(ax) / count
    for (source, target), mark in marks.items():
        ink = ink_on(colours, values[source, target])
        if mark == DOT:
            ax.plot(target, source, "o", color=ink, markersize=min(4, 0.4 * cell_size), mew=0)
        else:
            font_size = min(9, 1.4 * cell_size / max(len(mark), 2))
            write(ax, (target, source), mark, color=ink, fontsize=font_size)
    _name_channels(ax, channels, cell_size)
    _draw_grid(ax, count)

    def pair_under_pointer(x: float, y: float) -> str:
        source, target = np.clip(np.round([y, x]), 0, count - 1).astype(int)
        return f"{channels[source]} \N{RIGHTWARDS ARROW} {channels[target]}"

    vars(ax)["format_coord"] = pair_under_pointer
    return ax


def add_colour_bar(ax: Axes, colours: ScalarMappable, label: str, **style: Any) -> Colorbar:
    """It has about the same size beside a picture of any size."""
    shrink = min(0.7, 190 / height_in_points(ax))
    return ax.figure.colorbar(colours, ax=ax, label=label, shrink=shrink, pad=0.03, **style)


def ticks_for(names: Sequence[str], cell_size: float) -> tuple[range, list[str], float]:
    """Their places, names and font size: every name, unless they would be too small to read."""
    step = int(np.ceil(_LEAST_FONT_SIZE / (0.85 * cell_size)))
    return range(0, len(names), step), list(names[::step]), min(10, 0.85 * cell_size * step)


def _name_channels(ax: Axes, channels: Sequence[Channel], cell_size: float) -> None:
    """A large matrix has the names on all four sides, so that no cell is far from them."""
    places, names, font_size = ticks_for([literal(channel) for channel in channels], cell_size)
    is_upright = 0.7 * font_size * max(map(len, names)) < cell_size
    ax.set_xticks(places, names, rotation=0 if is_upright else 90)
    ax.set_yticks(places, names)
    ax.tick_params(labelsize=font_size, length=0, pad=3)
    if len(channels) > _MOST_WITH_TWO_SIDES_NAMED:
        ax.tick_params(labeltop=True, labelright=True)
    ax.set(xlabel="target", ylabel="source")


def _draw_grid(ax: Axes, count: int) -> None:
    """Darker lines divide a large matrix into blocks, which lead the eye to the names."""
    grids = [(1, "0.88", 0.4)] + [(_CELLS_IN_A_BLOCK, "0.55", 0.5)] * (count > MOST_WITH_TEXT)
    for step, colour, width in grids:
        borders = np.arange(step, count, step) - 0.5
        ax.hlines(borders, -0.5, count - 0.5, colour, linewidth=width)
        ax.vlines(borders, -0.5, count - 0.5, colour, linewidth=width)
