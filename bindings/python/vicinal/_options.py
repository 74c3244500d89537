"""Keyword arguments as the library's named options, which it checks and completes."""

import difflib
import itertools
import operator
from collections.abc import Iterable, Mapping, Sequence, Set
from concurrent.futures import Executor
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._context import Progress

Fields = dict[str, Any]
Trials = ArrayLike | None  # their lengths, how many equal ones, or a data frame's column

_LARGEST = 2**63 - 1


class Common(TypedDict, total=False):
    """What every search and estimator takes; the package's docstring explains them."""

    device: int | str | None
    precision: DTypeLike | None
    validate: bool
    progress: bool | Progress | None
    executor: Executor | None
    memory_limit: int | None
    method: str | None


class Estimating(Common, total=False):
    """What every estimator and analysis takes besides."""

    axes: Sequence[str] | None
    missing: Literal["error", "drop"]
    discrete: Any
    transform: Literal["ranks"] | None
    as_given: bool


def named_options(
    common: Mapping[str, Any], known: Set[str] = Estimating.__optional_keys__, /, **options: Any
) -> Fields:
    """`options` and those of `common` in one dictionary, without Python's own types.

    `axes` and `discrete` stay as they were given, until the data is read.
    """
    return add_common(options, common, known)


def add_common(
    options: Fields, common: Mapping[str, Any], known: Set[str] = Estimating.__optional_keys__
) -> Fields:
    """`named_options` in place, which saves a quick call a copy."""
    trials = options.get("trials")
    if trials is not None and not isinstance(trials, (int, np.integer, str)):
        options["trials"] = np.asarray(trials)
    for name, value in common.items():
        if name not in known:
            alike = difflib.get_close_matches(name, [*options, *known], 1)
            hint = f"; did you mean {alike[0]!r}?" if alike else ""
            raise TypeError(f"unexpected keyword argument {name!r}{hint}")
        if value is None or name in ("executor", "progress"):
            continue
        if name == "device" and not isinstance(value, str):
            value = str(integer(name, value, 0))
        options[name] = _name_of_type(value) if name == "precision" else value
    return options


def _name_of_type(precision: DTypeLike) -> str:
    try:
        return np.dtype(precision).name
    except TypeError:
        return str(precision)


def listed(name: str, items: Any, most: int) -> list[Any]:
    """A single item is a list of one. A range or an iterator is read no further than it may go."""
    if isinstance(items, str) or not isinstance(items, Iterable):
        return [items]
    first = list(itertools.islice(items, most + 1))
    if len(first) > most:
        raise ValueError(f"{name} has more than {most} entries, which is the limit")
    return first


def integer(name: str, value: Any, least: int = -_LARGEST, most: int = _LARGEST) -> int:
    """For a number that the library does not get by name."""
    try:
        number = operator.index(value)
    except TypeError:
        raise ValueError(f"{name} must be an integer, not {value!r}") from None
    if number < least:
        raise ValueError(f"{name} is {number}; it must be at least {least}")
    if number > most:
        raise ValueError(f"{name} is {number}; it must be at most {most}")
    return number


def choice(name: str, value: str, choices: Mapping[str, int]) -> int:
    """For a word that the library does not get by name."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} is {value!r}; it must be one of {', '.join(choices)}")
    return choices[value]
