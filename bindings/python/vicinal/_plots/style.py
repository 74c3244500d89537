"""What all pictures share: their axes, texts and ranges."""

from typing import Any

import numpy as np
from matplotlib import pyplot, rcParams
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable

from .._recording import Channel
from .._text import printable

Limits = tuple[float, float] | None

MEASURES = {
    "te": "transfer entropy",
    "mi": "mutual information",
    "ais": "active information storage",
}

# At Matplotlib's 100 dots an inch, the names of many channels could not be read.
_LEAST_DOTS_AN_INCH = 150


def axes_or_new(ax: Axes | None, width: float, height: float) -> Axes:
    dots = max(rcParams["figure.dpi"], _LEAST_DOTS_AN_INCH)
    return ax or pyplot.subplots(figsize=(width, height), dpi=dots, layout="compressed")[1]


def side_in_points(ax: Axes) -> float:
    """The shorter side of the axes, by which texts are sized for the room that they have."""
    return float(min(ax.get_window_extent().size) * 72 / ax.figure.dpi)


def height_in_points(ax: Axes) -> float:
    return ax.get_window_extent().height * 72 / ax.figure.dpi


def label_of_measure(options: dict[str, Any]) -> str:
    return f"{MEASURES[options['measure']]} (nats)"


def checked_limits(limits: Any, default: tuple[float, float]) -> tuple[float, float]:
    if limits is None:
        return default
    if np.shape(limits) != (2,) or not -np.inf < limits[0] < limits[1] < np.inf:
        raise ValueError(f"limits is {limits!r}; it must be two numbers, the lower one first")
    return limits[0], limits[1]


def largest_of(values: Any) -> float:
    """It is positive even without any values, so that it can end a range that begins at 0."""
    return float(np.nanmax(np.asarray(values, float), initial=1e-3))


def literal(name: Channel) -> str:
    """The text that Matplotlib draws as this name, with its dollar signs and its lines."""
    text = "\n".join(map(printable, str(name).split("\n")))
    return text.replace("$", r"\$") if rcParams["text.parse_math"] else text


def name_of_link(source: Channel, target: Channel, is_directed: bool = True) -> str:
    sign = "\N{RIGHTWARDS ARROW}" if is_directed else "\N{EN DASH}"
    name = literal(source if source == target else f"{source} {sign} {target}")
    return f" {name}" if name.startswith("_") else name  # A legend leaves out what begins so.


def write(ax: Axes, where: tuple[float, float], text: str, **style: Any) -> None:
    ax.text(*where, text, **{"ha": "center", "va": "center", "fontsize": "small", **style})


def ink_on(colours: ScalarMappable, value: float) -> str:
    """Black or white, whichever can be read on the value's colour."""
    red, green, blue, _ = colours.to_rgba(np.array(value))
    return "black" if 0.3 * red + 0.59 * green + 0.11 * blue > 0.5 else "white"
