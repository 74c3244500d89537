"""A class for each of the library's warnings, named after its flag in vicinal.h."""

import sys
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from types import FrameType


class MisleadingResultWarning(RuntimeWarning):
    """Something in the data needs to be known. Every warning of the package is one of these."""


class ZeroRadiusWarning(MisleadingResultWarning):
    """Some points coincide with their k-th neighbour, which spoils an estimate."""


class ConstantDataWarning(MisleadingResultWarning):
    """A variable is constant, so its information is 0."""


class OutlierWarning(MisleadingResultWarning):
    """A few far values inflate their column's deviation, so it is normalised without them."""


class QuantisedDataWarning(MisleadingResultWarning):
    """The values of an entropy are rounded, so they are spread over their steps."""


class SidewaysDataWarning(MisleadingResultWarning):
    """It is never issued, since an array that seems to lie sideways is refused."""


class FewSurrogatesWarning(MisleadingResultWarning):
    """A permutation test has too few distinct surrogates to give a small p-value."""


class NonstationaryDataWarning(MisleadingResultWarning):
    """A permutation test is misled by drifts, trends, sorted rows or long blocks."""


class ImperfectConditioningWarning(MisleadingResultWarning):
    """No surrogates keep all that x and y owe to the condition, so a p-value can be too small."""


class DuplicateChannelWarning(MisleadingResultWarning):
    """A channel of an analysis is a copy of another."""


class LonePointsWarning(MisleadingResultWarning):
    """Many points are alone in their class, and are left out."""


class SharedDriverWarning(MisleadingResultWarning):
    """One signal holds most of the variance of a network's channels, so links may be indirect."""


class FewPointsWarning(MisleadingResultWarning):
    """Missing values leave a pair too few points, so it is untested."""


class TimeColumnWarning(MisleadingResultWarning):
    """A column of a data frame only dates, counts or groups the rows, and is left out."""


@dataclass(frozen=True)
class RawWarning:
    """What the package needs of a vicinal_warning, in a form that can be pickled."""

    flag: int
    name: str
    message: str
    chunks: int


def class_named(name: str) -> type[MisleadingResultWarning]:
    """ZeroRadiusWarning for "zero_radius"."""
    found: type[MisleadingResultWarning] = globals()[name.title().replace("_", "") + "Warning"]
    return found


def warn_caller(message: str, category: type[MisleadingResultWarning]) -> None:
    """Warns at the line that called into the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("vicinal."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def issue_warnings(raw_warnings: Iterable[RawWarning], chunks: int) -> None:
    """Passes on the library's warnings of a call with that many chunks."""
    for raw in raw_warnings:
        extent = f" (in {raw.chunks} of {chunks} chunks)" if raw.chunks > 1 else ""
        warn_caller(raw.message + extent, class_named(raw.name))
