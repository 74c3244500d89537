"""Where a graph's channels lie. Points are complex numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from .._chunks import Array, as_floats
from .._recording import Channel
from .._text import some_names

# In metres, in MNE's frame of the head, whose origin lies between the ears.
_USUAL_CENTRE_OF_HEAD = np.array([0, 0.01, 0.04])
# How hard a fitted centre is drawn towards the usual one. It matters only with few sensors.
_PULL = 0.02


@dataclass(frozen=True)
class Layout:
    points: Array  # [channel]; they reach about 1 from the origin
    form: Literal["circle", "head", "plane"]


def lay_out(channels: Sequence[Channel], positions: Any) -> Layout:
    if positions is None:
        turns = 0.25 - np.arange(len(channels)) / len(channels)  # clockwise from the top
        return Layout(np.exp(2j * np.pi * turns), "circle")
    if isinstance(positions, str) or type(positions).__module__.startswith("mne."):
        sensors = _positions_of_sensors(channels, positions)
        in_space = _in_order(channels, sensors, 3)
        centre = _centre_of(np.array(list(sensors.values())))
        return Layout(_seen_from_above(in_space - centre), "head")
    x, y = _in_order(channels, positions, 2).T
    points = x - (x.min() + x.max()) / 2 + 1j * (y - (y.min() + y.max()) / 2)
    return Layout(points / (max(np.ptp(x), np.ptp(y)) / 2 or 1), "plane")


def _in_order(channels: Sequence[Channel], positions: Any, coordinates: int) -> Array:
    if hasattr(positions, "iloc"):
        positions = dict(zip(positions.index, positions.to_numpy(), strict=True))
    if hasattr(positions, "keys"):
        by_name = {str(name): position for name, position in positions.items()}
        lacking = [channel for channel in channels if str(channel) not in by_name]
        if lacking:
            raise ValueError(f"positions has none for the channels {some_names(lacking)}")
        positions = [by_name[str(channel)] for channel in channels]
    array = as_floats("positions", positions)
    if array.shape != (len(channels), coordinates) or not np.isfinite(array).all():
        raise ValueError(
            f"positions has shape {array.shape}; it must have a finite x and y for each of the "
            f"{len(channels)} channels"
        )
    return array


def _positions_of_sensors(channels: Sequence[Channel], source: Any) -> dict[str, Array]:
    """In the frame of the head, for the channels that have one."""
    import mne

    if isinstance(source, (str, mne.channels.DigMontage)):
        info = mne.create_info(list(map(str, channels)), 1, "eeg")
        info.set_montage(source, match_case=False, on_missing="ignore", verbose="error")
    else:
        info = getattr(source, "info", source)
    positions = {}
    for sensor in info["chs"]:
        position = sensor["loc"][:3]
        if sensor["coord_frame"] == mne.io.constants.FIFF.FIFFV_COORD_DEVICE and info["dev_head_t"]:
            position = mne.transforms.apply_trans(info["dev_head_t"], position)
        if np.isfinite(position).all() and sensor["loc"][:3].any():
            positions[sensor["ch_name"]] = position
    return positions


def _centre_of(positions: Array) -> Array:
    """That of the sphere that fits them best."""
    offsets = positions - _USUAL_CENTRE_OF_HEAD
    equations = np.vstack(
        [np.column_stack([2 * offsets, np.ones(len(offsets))]), _PULL * np.eye(3, 4)]
    )
    squares = np.append((offsets**2).sum(axis=1), np.zeros(3))
    return np.array(_USUAL_CENTRE_OF_HEAD + np.linalg.lstsq(equations, squares, None)[0][:3])


def _seen_from_above(positions: Array) -> Array:
    """A point's distance from the middle is its angle from the top, and 1 on the equator."""
    across = positions[:, 0] + 1j * positions[:, 1]
    from_top = np.arctan2(np.abs(across), positions[:, 2])
    points: Array = from_top / (np.pi / 2) * np.exp(1j * np.angle(across))
    return points
