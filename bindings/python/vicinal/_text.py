"""Users' names, counts and durations, as they are shown."""

import itertools
from collections.abc import Collection

_MOST_NAMES = 20
_CONTROL_CODES = [*range(0x20), *range(0x7F, 0xA0)]
_ESCAPES = {code: repr(chr(code))[1:-1] for code in _CONTROL_CODES}

# Each has its name, its length in seconds, and the shortest duration that it is used for.
_UNITS_OF_TIME = (("d", 86400.0, 86400), ("h", 3600.0, 3600), ("s", 1.0, 2), ("ms", 1e-3, 0))


def printable(name: object) -> str:
    """Spells out control characters, such as a tab or ESC, which a terminal would act on."""
    return str(name).translate(_ESCAPES)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def unit_of_time(longest: float) -> tuple[str, float]:
    """The name and the seconds of the unit that suits durations up to so many seconds."""
    return next((name, size) for name, size, least in _UNITS_OF_TIME if abs(longest) >= least)


def duration(seconds: float) -> str:
    name, size = unit_of_time(seconds)
    number = seconds / size
    return f"{number:.{3 if abs(number) < 999 else 4}g} {name}"


def some_names(names: Collection[object]) -> str:
    """For a message."""
    shown = ", ".join(map(printable, itertools.islice(names, _MOST_NAMES)))
    return shown + (", ..." if len(names) > _MOST_NAMES else "")
