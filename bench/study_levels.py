"""Measures how often a study finds anything where nothing is, for docs/validation/studies.md.

    python3 bench/study_levels.py [--draws 1000] [--threads 8] [PART_OF_A_NAME ...]

Each draw has a seed of its own, so every device gives the same shares.
"""

import argparse
import functools
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

import vicinal

Array = NDArray[np.float64]
Random = np.random.Generator
# Takes the random numbers of one draw and the study's further options.
Null = Callable[..., vicinal.TimeCourse | vicinal.Comparison]

SURROGATES = 199


def epochs(
    random: Random, trials: int, samples: int, coupling: float = 0, evoked: float = 0
) -> Array:
    """Three damped oscillations, of which the first may drive the second and that the third."""
    settling = 30
    data = random.standard_normal((trials, settling + samples, 3))
    for t in range(2, settling + samples):
        data[:, t] += 0.9 * data[:, t - 1] - 0.5 * data[:, t - 2]
        data[:, t, 1:] += coupling * data[:, t - 1, :-1]
    since = np.arange(samples)[:, None] - samples / 3 - 2 * np.arange(3)
    response: Array = evoked * np.exp(-0.5 * (since / 4) ** 2) * np.cos(since / 2)
    return data[:, settling:] + response


def with_gaps(random: Random, data: Array, share: float) -> Array:
    return np.where(random.random(data.shape) < share, np.nan, data)


def uneven(
    random: Random, data: Array, offset: float = 0, gain: float = 0, slope: float = 0
) -> Array:
    """All channels of a trial share its offset, its slope, and the logarithm of its gain."""
    shape = len(data), 1, 1
    changed: Array = data * np.exp(random.normal(0, gain, shape)) + random.normal(0, offset, shape)
    if slope:
        changed += random.normal(0, slope, shape) * np.linspace(-1, 1, data.shape[1])[:, None]
    return changed


def group(random: Random, count: int, samples: int, coupling: float) -> list[Array]:
    """The subjects differ in the strength of their coupling."""
    return [
        epochs(random, 1, samples, coupling * random.uniform(0.5, 1.5))[0] for _ in range(count)
    ]


def course(
    random: Random,
    *,
    trials: int = 20,
    gaps: float = 0,
    coupling: float = 0,
    evoked: float = 0,
    offset: float = 0,
    gain: float = 0,
    slope: float = 0,
    **options: Any,
) -> vicinal.TimeCourse:
    data = with_gaps(random, epochs(random, trials, 36, coupling, evoked), gaps)
    data = uneven(random, data, offset, gain, slope)
    options.setdefault("links", [(0, 1), (2, 1), (1, 0)])
    return vicinal.time_course(data, window=8, hop=4, missing="drop", **options)


def conditions(
    random: Random,
    *,
    a: tuple[int, int] = (16, 30),
    b: tuple[int, int] = (16, 30),
    gaps_in_b: float = 0,
    evoked: float = 0,
    **options: Any,
) -> vicinal.Comparison:
    """`a` and `b` are the trials and their samples. Both have the same strong coupling."""
    first, second = (epochs(random, *shape, 0.6, evoked) for shape in (a, b))
    if options.get("measure") != "ais":
        options["links"] = [(0, 1), (1, 2), (1, 0)]
    second = with_gaps(random, second, gaps_in_b)
    return vicinal.compare_conditions(first, second, missing="drop", **options)


def groups(
    random: Random, *, a: tuple[int, int] = (8, 150), b: tuple[int, int] = (8, 150), **options: Any
) -> vicinal.Comparison:
    """`a` and `b` are the recordings and their samples. Both have the same strong coupling."""
    options["links"] = [1] if options.get("measure") == "ais" else [(0, 1), (2, 1)]
    return vicinal.compare_groups(group(random, *a, 0.6), group(random, *b, 0.6), **options)


def rhythms(random: Random, trials: int, samples: int, damping: float) -> Array:
    """Two independent rhythms of 25 samples, which last the longer the less they are damped."""
    settling = 300
    radius = 1 - damping
    data = random.standard_normal((trials, settling + samples, 2))
    for t in range(2, settling + samples):
        data[:, t] += 2 * radius * np.cos(2 * np.pi / 25) * data[:, t - 1]
        data[:, t] -= radius**2 * data[:, t - 2]
    scaled: Array = data[:, settling:] / data.std()
    return scaled


def driven(
    random: Random, trials: int, samples: int, weights: tuple[float, float], noise: float = 0
) -> Array:
    """Two signals with those weights of their last two values, of which the first drives the other.

    Both have a deviation of 1, and then get white noise of that deviation.
    """
    settling = 150
    data = random.standard_normal((2, settling + samples, trials))
    for channel, signal in enumerate(data):
        if channel == 1:
            signal[1:] += data[0, :-1]
        for t in range(2, settling + samples):
            signal[t] += weights[0] * signal[t - 1] + weights[1] * signal[t - 2]
        signal /= signal[settling:].std()
    return data[:, settling:].T + noise * random.standard_normal((trials, samples, 2))


def course_of_driven(
    random: Random,
    *,
    weights: tuple[float, float],
    noise: float = 0,
    offset: float = 0,
    gain: float = 0,
    slope: float = 0,
    **options: Any,
) -> vicinal.TimeCourse:
    options.setdefault("links", [(1, 0)])
    data = uneven(random, driven(random, 40, 51, weights, noise), offset, gain, slope)
    return vicinal.time_course(data, window=10, **options)


def group_of_driven(
    random: Random, *, weights: tuple[float, float], noise: float = 0, **options: Any
) -> vicinal.Comparison:
    options.setdefault("links", [(1, 0)])
    recordings = np.split(driven(random, 10 * 8, 60, weights, noise), 10)
    return vicinal.group_links(recordings, **options)


def conditions_of_classes(random: Random, **options: Any) -> vicinal.Comparison:
    first, second = (epochs(random, trials, 30, 0.6) > 0 for trials in (60, 10))
    return vicinal.compare_conditions(
        first, second, links=[(0, 1), (1, 0)], discrete=[0, 1, 2], **options
    )


def conditions_of_rhythms(random: Random, **options: Any) -> vicinal.Comparison:
    first, second = (rhythms(random, 20, 40, damping) for damping in (0.02, 0.2))
    return vicinal.compare_conditions(first, second, links=[(0, 1)], **options)


def groups_of_rhythms(random: Random, **options: Any) -> vicinal.Comparison:
    first, second = (list(rhythms(random, 8, 400, damping)) for damping in (0.02, 0.1))
    return vicinal.compare_groups(first, second, links=[(0, 1)], **options)


def conditions_of_responses(random: Random, **options: Any) -> vicinal.Comparison:
    first, second = (epochs(random, 20, 30, evoked=size) for size in (8, 3))
    return vicinal.compare_conditions(first, second, links=[(0, 1)], **options)


def groups_of_responses(random: Random, *, offset: float = 0, **options: Any) -> vicinal.Comparison:
    """Only the trials of the first group may differ in offset."""
    first = [uneven(random, epochs(random, 20, 30, evoked=8), offset) for _ in range(8)]
    second = [epochs(random, 20, 30, evoked=3) for _ in range(8)]
    return vicinal.compare_groups(first, second, links=[(0, 1)], **options)


def one_group(
    random: Random, *, coupling: float = 0, evoked: float = 0, offset: float = 0, **options: Any
) -> vicinal.Comparison:
    """The recordings have from 6 to 15 trials."""
    recordings = [epochs(random, trials, 30, coupling, evoked) for trials in range(6, 16)]
    recordings = [uneven(random, recording, offset) for recording in recordings]
    return vicinal.group_links(recordings, links=[(1, 0), (2, 0)], **options)


STORAGE: dict[str, Any] = {"measure": "ais", "history": 4}
BACKWARDS = [(1, 0), (2, 0), (2, 1)]
# The weights of a signal's last two values. The rhythms have cycles of 10 and of 25 samples.
FAST, SLOW, WANDERING = (1.46, -0.81), (1.84, -0.9), (0.95, 0)
null = functools.partial
NULLS: dict[str, Null] = {
    "time course: independent channels": course,
    "time course: a shared evoked response": null(course, evoked=5),
    "time course: the same, by the maximum": null(course, evoked=5, correction="max"),
    "time course: the same, by the FDR": null(course, evoked=5, correction="fdr", links=[(0, 1)]),
    "time course: the same, at 3 delays": null(course, evoked=5, delays=[1, 2, 3]),
    "time course: the same, with 5% of values missing": null(course, evoked=5, gaps=0.05),
    "time course: the same, in all orders of 5 trials": null(course, evoked=5, trials=5),
    "time course: trials that differ in offset": null(course, offset=1),
    "time course: trials that differ in slope": null(course, slope=2),
    "time course: trials and responses that differ in gain": null(course, evoked=5, gain=0.5),
    "time course: the same, a little": null(course, evoked=5, gain=0.2),
    "time course: the same, too little to be seen": null(course, evoked=5, gain=0.12),
    "time course: against a coupling": null(course, coupling=0.4, links=BACKWARDS),
    "time course: the same, with offsets and slopes": null(
        course, coupling=0.4, links=BACKWARDS, offset=1, slope=2
    ),
    "time course: against a fast rhythm": null(course_of_driven, weights=FAST),
    "time course: against a slow rhythm": null(course_of_driven, weights=SLOW),
    "time course: against a wandering signal": null(course_of_driven, weights=WANDERING),
    "time course: against a wandering signal with offsets": null(
        course_of_driven, weights=WANDERING, offset=3
    ),
    "time course: against a wandering signal with gains": null(
        course_of_driven, weights=WANDERING, gain=0.4
    ),
    "time course: against a wandering signal with slopes": null(
        course_of_driven, weights=WANDERING, slope=3
    ),
    "time course: against a noisy rhythm": null(course_of_driven, weights=FAST, noise=0.3),
    "conditions: equal strong coupling": conditions,
    "conditions: the same, by the FDR": null(conditions, correction="fdr"),
    "conditions: the same, paired, with an evoked response": null(
        conditions, paired=True, evoked=5
    ),
    "conditions: 64 against 16 trials": null(conditions, a=(64, 30)),
    "conditions: the same, of storage": null(conditions, a=(64, 30), **STORAGE),
    "conditions: storage in trials of 90 against 30 samples": null(
        conditions, a=(16, 90), **STORAGE
    ),
    "conditions: storage with 10% missing in one": null(conditions, gaps_in_b=0.1, **STORAGE),
    "conditions: classes, in 60 against 10 trials": conditions_of_classes,
    "conditions: no link, and unlike spectra": conditions_of_rhythms,
    "conditions: no link, and unlike responses": conditions_of_responses,
    "groups: equal strong coupling": groups,
    "groups: 450 against 150 samples": null(groups, a=(8, 450)),
    "groups: the same, of storage": null(groups, a=(8, 450), **STORAGE),
    "groups: the same, paired": null(groups, a=(8, 450), paired=True, **STORAGE),
    "groups: the same, 12 against 6 recordings": null(groups, a=(12, 450), b=(6, 150), **STORAGE),
    "groups: no link, and unlike spectra": groups_of_rhythms,
    "groups: no link, and unlike spectra, with a history given": null(groups_of_rhythms, history=1),
    "groups: no link, and unlike responses": groups_of_responses,
    "groups: no link, and unlike responses and offsets": null(groups_of_responses, offset=2),
    "one group: a shared evoked response": null(one_group, evoked=5),
    "one group: trials that differ in offset": null(one_group, offset=1),
    "one group: against a coupling": null(one_group, coupling=0.4),
    "one group: against a fast rhythm": null(group_of_driven, weights=FAST),
    "one group: against a slow rhythm": null(group_of_driven, weights=SLOW),
    "one group: against a wandering signal": null(group_of_driven, weights=WANDERING),
    "one group: against a noisy rhythm": null(group_of_driven, weights=FAST, noise=0.3),
}


def finds_anything(name: str, draw: int) -> bool:
    random = np.random.default_rng([draw, *name.encode()])
    return bool(NULLS[name](random, surrogates=SURROGATES, seed=draw).significant.any())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", default=[""])
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--threads", type=int, default=8)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", vicinal.MisleadingResultWarning)
    with ThreadPoolExecutor(arguments.threads) as threads:
        for name in NULLS:
            if any(part in name for part in arguments.names):
                start = time.perf_counter()
                found = sum(threads.map(null(finds_anything, name), range(arguments.draws)))
                seconds = time.perf_counter() - start
                print(f"{name:56} {found / arguments.draws:6.1%}  {seconds:5.1f} s", flush=True)


if __name__ == "__main__":
    main()
