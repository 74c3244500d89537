"""Channels as nodes, and links as arrows whose widths show their sizes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from .._chunks import Array
from .._recording import Channel
from .positions import Layout, lay_out
from .style import Limits, axes_or_new, checked_limits, largest_of, literal, side_in_points, write

_WIDTHS = 0.6, 3.6  # in points, at the two limits
_BENDS = 0.15, -0.15, 0.25, -0.25, 0.35, -0.35, 0.45, -0.45
_MOST_LABELLED_ARROWS = 20
_LEGEND_HEIGHT = 28  # in points
_HEAD_RADIUS = 1.2
_LEAST_FONT_SIZE = 4.5
_LETTER_WIDTH = 0.62  # of the font's size


@dataclass(frozen=True)
class Arrow:
    source: int
    target: int  # If it is the source too, the arrow is drawn as a ring round that node.
    size: float
    colour: Any
    is_directed: bool = True
    label: str = ""


def draw_graph(
    ax: Axes | None,
    channels: Sequence[Channel],
    arrows: Sequence[Arrow],
    positions: Any,
    limits: Limits,
    legend_title: str,
    colour_keys: Sequence[Line2D] = (),
) -> Axes:
    layout = lay_out(channels, positions)
    limits = checked_limits(limits, (0, largest_of([arrow.size for arrow in arrows])))
    side = float(np.clip(4.4 + 0.036 * len(channels), 4.8, 8))
    ax = axes_or_new(ax, side + 0.9, side + 0.4)
    linked = {place for arrow in arrows for place in (arrow.source, arrow.target)}
    nodes = _draw_nodes(ax, layout, [literal(channel) for channel in channels], linked)
    if layout.form == "head":
        _draw_head(ax)
    _draw_arrows(ax, layout, nodes, arrows, limits)
    if colour_keys:  # The axes keep only their last legend, so this one is added by itself.
        legend = _legend_below(ax, colour_keys, None, _LEGEND_HEIGHT)
        ax.add_artist(legend).set_clip_on(False)
    if arrows:
        _legend_below(ax, _width_keys(limits), legend_title, 0)
    ax.set_aspect("equal")
    ax.set_axis_off()
    return ax


def _legend_below(ax: Axes, keys: Sequence[Line2D], title: str | None, points: float) -> Legend:
    return ax.legend(
        handles=keys,
        title=title,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + ScaledTranslation(0, -points / 72, ax.figure.dpi_scale_trans),
        ncols=len(keys),
        columnspacing=1.2,
        fontsize="small",
        title_fontsize="small",
        frameon=False,
    )


# ---- Nodes ----


def _draw_nodes(ax: Axes, layout: Layout, names: list[str], linked: set[int]) -> list[Circle]:
    """Names stand in their nodes if all fit. Channels without a link are paler."""
    points, is_circle = layout.points, layout.form == "circle"
    spacing = _usual_spacing(points)
    points_a_unit = side_in_points(ax) / (2.7 if layout.form == "head" else 2.3)
    longest = max(map(len, names))
    radius = min(0.1, 0.32 * spacing)
    font_size = min(10, 1.8 * radius * points_a_unit / (_LETTER_WIDTH * max(longest, 2)))
    names_fit = font_size >= (7 if is_circle else _LEAST_FONT_SIZE)
    if not names_fit:
        radius = min(0.035, radius)
        room = spacing if is_circle else 2 * spacing / max(longest, 6)
        font_size = float(np.clip(0.9 * room * points_a_unit, _LEAST_FONT_SIZE, 9))

    halo = None if is_circle else [withStroke(linewidth=1.6, foreground="0.96")]
    nodes = []
    for place, (name, point) in enumerate(zip(names, points, strict=True)):
        ink = "0.1" if place in linked or not linked else "0.55"
        nodes.append(Circle(_xy(point), radius, fc="0.96", ec=ink, linewidth=0.7, zorder=3))
        ax.add_patch(nodes[-1])
        style = {"fontsize": font_size, "color": ink, "zorder": 5, "path_effects": halo}
        if names_fit:
            write(ax, _xy(point), name, **style)
        elif is_circle:
            write(ax, _xy(point * (1.02 + radius)), name, **style, **_pointing_out(point))
        else:
            write(ax, _xy(point + 1.2j * radius), name, **style, va="bottom")

    name_length = 0 if names_fit else _LETTER_WIDTH * longest * font_size / points_a_unit
    margin = radius + 0.05 + (name_length if is_circle else name_length / 2)
    corners = np.array([points.real, points.imag])
    ax.update_datalim([corners.min(axis=1) - margin, corners.max(axis=1) + margin])
    ax.margins(0.01)
    ax.autoscale_view()
    return nodes


def _usual_spacing(points: Array) -> float:
    """Channels in the same place, as MEG has them, do not count as neighbours."""
    distances = np.abs(points[:, None] - points)
    nearest = np.where(distances > 1e-3, distances, 2).min(axis=1)
    return float(np.quantile(nearest, 0.2))


def _pointing_out(point: complex) -> dict[str, Any]:
    """Turns a text along the circle's radius, but never upside down."""
    is_right = point.real > -1e-9
    angle = np.angle(point if is_right else -point, deg=True)
    return {"rotation": angle, "rotation_mode": "anchor", "ha": "left" if is_right else "right"}


def _draw_head(ax: Axes) -> None:
    """Its outline, its nose at the top, and its ears."""
    outline = np.exp(2j * np.pi * np.linspace(0, 1, 200))
    nose = 1j * np.exp(1j * np.array([-0.11, 0, 0.11])) * [1, 1.1, 1]
    half_turn = np.linspace(-np.pi / 2, np.pi / 2, 30)
    ear = 0.99 + 0.07 * np.cos(half_turn) + 0.15j * np.sin(half_turn)
    for line in outline, nose, ear, -ear:
        ax.plot(*_xy(_HEAD_RADIUS * line), color="0.6", linewidth=0.9, zorder=0)


# ---- Arrows ----


def _draw_arrows(
    ax: Axes,
    layout: Layout,
    nodes: Sequence[Circle],
    arrows: Sequence[Arrow],
    limits: tuple[float, float],
) -> None:
    pairs = {(arrow.source, arrow.target) for arrow in arrows}
    taken = list(layout.points)
    for arrow in arrows:
        start, end = layout.points[[arrow.source, arrow.target]]
        width = _width_of(arrow.size, limits)
        if abs(end - start) < nodes[0].radius:
            ring = Circle(_xy(end), 1.25 * nodes[0].radius, fill=False, lw=width, ec=arrow.colour)
            ax.add_patch(ring)
            continue
        is_returned = (arrow.target, arrow.source) in pairs
        if layout.form == "circle":
            bend = _bend_inwards(start, end, is_returned)
        else:
            others = np.delete(layout.points, [arrow.source, arrow.target])
            bend = _bend_round(others, nodes[0].radius, start, end, is_returned)
        patch = FancyArrowPatch(
            _xy(start),
            _xy(end),
            patchA=nodes[arrow.source],
            patchB=nodes[arrow.target],
            shrinkA=0,
            shrinkB=0.5,
            arrowstyle="-|>" if arrow.is_directed else "-",
            connectionstyle=f"arc3,rad={bend}",
            mutation_scale=7 + 2 * width,
            linewidth=width,
            joinstyle="miter",
            color=arrow.colour,
            # Over the nodes, since an arrow that came out from under one would seem to start there.
            # Thin arrows lie on top, where wide ones cannot hide them.
            zorder=4 - width / 10,
        )
        ax.add_patch(patch)
        has_room = abs(end - start) > 2 * nodes[0].radius + 0.25
        if arrow.label and has_room and len(arrows) <= _MOST_LABELLED_ARROWS:
            taken.append(_free_spot(start, end, bend, taken))
            box = {"boxstyle": "round,pad=0.12", "facecolor": "white", "edgecolor": "none"}
            write(ax, _xy(taken[-1]), arrow.label, bbox=box, zorder=4)


def _width_of(size: float, limits: tuple[float, float]) -> float:
    return float(np.interp(size, limits, _WIDTHS))


def _width_keys(limits: tuple[float, float]) -> list[Line2D]:
    ticks = np.array(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(*limits))
    sizes = ticks[(ticks > limits[0]) & (ticks <= limits[1] * (1 + 1e-9))]
    return [
        Line2D([], [], color="0.3", linewidth=_width_of(size, limits), label=f"{size:g}")
        for size in sizes
    ]


def _bend_inwards(start: complex, end: complex, is_returned: bool) -> float:
    """Towards the circle's centre: the more the nearer the ends, and of two opposite arrows one."""
    bend = 0.18 / abs(end - start) + 0.03
    if (end / start).imag > 1e-9:  # anticlockwise
        return -bend - (0.2 if is_returned else 0)
    return bend


def _bend_round(
    others: Array, radius: float, start: complex, end: complex, is_returned: bool
) -> float:
    """The least bend that touches the fewest other nodes. Opposite arrows keep to their sides."""

    def overlap(bend: float) -> float:
        curve = _curve(start, end, bend, np.linspace(0, 1, 40))
        distances = np.abs(curve[:, None] - others).min(axis=0)
        return float(np.maximum(1.4 * radius - distances, 0).sum())

    return min((bend for bend in _BENDS if bend > 0 or not is_returned), key=overlap)


def _curve(start: complex, end: complex, bend: float, along: Array) -> Array:
    """The points of Matplotlib's arc, from 0 at its start to 1 at its end."""
    control = (start + end) / 2 - 1j * bend * (end - start)
    points: Array = (1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * end
    return points


def _free_spot(start: complex, end: complex, bend: float, taken: Sequence[complex]) -> complex:
    """A point on an arrow for its label: near the middle, but clear of those that are taken."""
    spots = _curve(start, end, bend, np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74]))
    room = np.abs(spots[:, None] - np.array(taken)).min(axis=1)
    return complex(spots[np.minimum(room, 0.16).argmax()])


def _xy(point: Any) -> tuple[Any, Any]:
    return point.real, point.imag
