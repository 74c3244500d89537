"""The pictures of a time course."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from .._chunks import Array
from .._options import listed
from .._recording import place_of
from .._study_results import TimeCourse
from .._text import unit_of_time
from .lines import axes_for_lines, finish_lines
from .matrix import add_colour_bar, ticks_for
from .style import (
    MEASURES,
    Limits,
    axes_or_new,
    checked_limits,
    height_in_points,
    label_of_measure,
    largest_of,
    name_of_link,
)

_MOST_LINES = 4
_MOST_ROWS = 100
_BAR_HEIGHT = 0.03  # of the axes


def lines(course: TimeCourse, links: Iterable[Any] | None, limits: Limits, ax: Axes | None) -> Axes:
    """Each link has its null band, and a bar below it where it is significant."""
    chosen = _strongest(course)[:_MOST_LINES] if links is None else _places(course, links)
    if links is None and course.significant.any():
        chosen = [link for link in chosen if course.significant[link].any()]
    ax = axes_for_lines(ax)
    middles, width, label = _time_axis(course)
    keys: list[Any] = []
    for row, link in enumerate(chosen):
        (line,) = ax.plot(middles, course.estimates[link], ".-", label=_name(course, link))
        keys.append(line)
        band = course.null_lows[link], course.null_highs[link]
        ax.fill_between(middles, *band, color="0.3", alpha=0.2 / len(chosen), linewidth=0)
        height = _BAR_HEIGHT * (len(chosen) - row - 0.3)
        for start, end in _significant_spans(course.significant[link], middles, width):
            bar = Line2D([start, end], [height] * 2, color=line.get_color(), linewidth=4)
            bar.set(transform=ax.get_xaxis_transform(), solid_capstyle="butt")
            ax.add_artist(bar)

    keys.append(Patch(color="0.85", linewidth=0, label="null (5 to 95%)"))
    if course.significant[chosen].any():
        what = "cluster, " if course.options["correction"] == "cluster" else ""
        meaning = f"{what}p \N{LESS-THAN OR EQUAL TO} {course.options['alpha']:g}"
        keys.append(Line2D([], [], color="0.3", linewidth=4, label=meaning))
        low, high = ax.get_ylim()
        ax.set_ylim(low - (high - low) * _BAR_HEIGHT * (len(chosen) + 1), high)
    _mark_event(ax, middles)
    finish_lines(ax, label, label_of_measure(course.options), limits, keys)
    count = course.significant.any(axis=1).sum()
    if links is None and count > len(chosen):
        ax.set_title(f"the strongest {len(chosen)} of {count} significant links", fontsize="small")
    return ax


def matrix(
    course: TimeCourse, links: Iterable[Any] | None, limits: Limits, ax: Axes | None
) -> Axes:
    """A row for each link, with a frame round its significant windows."""
    chosen = sorted(_strongest(course)[:_MOST_ROWS]) if links is None else _places(course, links)
    ax = axes_or_new(ax, 7, float(np.clip(1.6 + 0.13 * len(chosen), 2.6, 11)))
    middles, width, label = _time_axis(course)
    excesses = (course.estimates - course.null_means)[chosen]
    scale = Normalize(*checked_limits(limits, (0, largest_of(excesses))))
    palette = colormaps["Blues"].with_extremes(bad="0.85")
    extent = middles[0] - width / 2, middles[-1] + width / 2, len(chosen) - 0.5, -0.5
    ax.imshow(excesses, palette, scale, aspect="auto", interpolation="none", extent=extent)
    for row, link in enumerate(chosen):
        for start, end in _significant_spans(course.significant[link], middles, width):
            frame = Rectangle((start, row - 0.5), end - start, 1, fill=False, ec="#d95f02")
            ax.add_patch(frame).set(clip_on=False, zorder=3)

    row_height = height_in_points(ax) / len(chosen)
    rows, names, font_size = ticks_for([_name(course, link) for link in chosen], row_height)
    ax.set_yticks(rows, names, fontsize=font_size)
    ax.tick_params("y", length=0)
    is_cut = links is None and len(chosen) < len(course.links)
    which = f"the strongest {len(chosen)} of {len(course.links)} links; " if is_cut else ""
    ax.set_title(f"{which}frames: significant windows", fontsize="small")
    ax.set_xlabel(label)
    _mark_event(ax, middles)
    measure = MEASURES[course.options["measure"]]
    add_colour_bar(ax, ScalarMappable(scale, palette), f"{measure}\nabove its null (nats)")
    return ax


def _time_axis(course: TimeCourse) -> tuple[Array, float, str]:
    """The middles of the windows, how far they are apart, and the label of the axis."""
    hop = course.options["hop"]
    if course.seconds is None or course.rate is None:
        return course.times, hop, "time (samples)"
    unit, seconds = unit_of_time(np.abs(course.seconds).max())
    return course.seconds / seconds, hop / course.rate / seconds, f"time ({unit})"


def _mark_event(ax: Axes, middles: Array) -> None:
    if middles[0] < 0 < middles[-1]:
        ax.axvline(0, color="0.4", linewidth=0.7, linestyle=":")


def _significant_spans(is_significant: Array, middles: Array, width: float) -> Array:
    """The start and the end of each run of significant windows."""
    changes = np.flatnonzero(np.diff(is_significant, prepend=False, append=False)).reshape(-1, 2)
    return np.array(middles[0] + width * (changes - 0.5))


def _strongest(course: TimeCourse) -> list[int]:
    """The significant links come first, and each kind by how far it rises above its null."""
    excesses = np.nan_to_num(course.estimates - course.null_means)
    masses = (excesses * course.significant).sum(axis=1)
    return list(np.lexsort((-excesses.max(axis=1), -masses)).tolist())


def _places(course: TimeCourse, links: Iterable[Any]) -> list[int]:
    """A link is a source and a target, or for storage a channel."""
    channels = {str(name): place for place, name in enumerate(course.channels)}
    studied = [tuple(map(course.channels.index, link)) for link in course.links]
    places = []
    for link in links:
        ends = [place_of("links", end, channels) for end in listed("a link", link, 5)[:2]]
        ways = [(ends[0], ends[-1])] + [(ends[-1], ends[0])] * course.undirected
        if not set(ways) & set(studied):
            raise ValueError(f"links holds {link!r}, which is not among the time course's links")
        places.append(next(studied.index(way) for way in ways if way in studied))
    if not places:
        raise ValueError("links is empty")
    return places


def _name(course: TimeCourse, link: int) -> str:
    return name_of_link(*course.links[link], is_directed=not course.undirected)
