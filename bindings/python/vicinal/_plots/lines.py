"""Values over delays, histories or times."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .._text import unit_of_time
from .style import Limits, axes_or_new, checked_limits


def axes_for_lines(ax: Axes | None) -> Axes:
    return axes_or_new(ax, 6.6, 3.6)


def finish_lines(
    ax: Axes, across: str, up: str, limits: Limits = None, keys: Sequence[Artist] = ()
) -> None:
    """The legend has the `keys`, or else all that has a label."""
    ax.set(xlabel=across, ylabel=up, ylim=checked_limits(limits, ax.get_ylim()))
    ax.spines[["top", "right"]].set_visible(False)
    if keys := keys or ax.get_legend_handles_labels()[0]:
        ax.legend(
            handles=keys, frameon=False, loc="upper left", bbox_to_anchor=(1, 1), fontsize="small"
        )


def count_in_samples(ax: Axes, quantity: str = "", rate: float | None = None) -> None:
    """With a rate, a second axis at the top gives the same quantity as a time."""
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if rate:
        unit, seconds = unit_of_time(ax.get_xlim()[1] / rate)
        samples = rate * seconds
        conversions = (lambda x: np.divide(x, samples), lambda x: np.multiply(x, samples))
        top = ax.secondary_xaxis("top", conversions)
        top.set_xlabel(f"{quantity} ({unit})")
