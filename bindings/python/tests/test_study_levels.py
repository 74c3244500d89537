"""The first draws of bench/study_levels.py, for the nulls that a careless test would fail."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import vicinal

STUDY = runpy.run_path(str(Path(__file__).parents[3] / "bench" / "study_levels.py"))
DRAWS = 60
NULLS = [
    "time course: a shared evoked response",
    "conditions: equal strong coupling",
    "conditions: storage in trials of 90 against 30 samples",
    "groups: the same, of storage",
    "one group: a shared evoked response",
]


@pytest.mark.filterwarnings("ignore::vicinal.MisleadingResultWarning")
def test_few_draws_of_a_null_have_any_finding():
    """At a level of 5%, fewer than one set of seeds in 200 would miss these bounds."""
    counts = [sum(STUDY["finds_anything"](name, draw) for draw in range(DRAWS)) for name in NULLS]
    assert max(counts) <= 10, dict(zip(NULLS, counts, strict=True))
    assert 5 <= sum(counts) <= 28, counts


@pytest.mark.filterwarnings("ignore::vicinal.MisleadingResultWarning")
@pytest.mark.parametrize(
    "name", [name for name in STUDY["NULLS"] if "no link" in name or "slow rhythm" in name]
)
def test_a_memory_or_a_response_is_no_link(name):
    """At a level of 5%, one set of seeds in 300 would have more findings."""
    assert sum(STUDY["finds_anything"](name, draw) for draw in range(30)) <= 5


@pytest.mark.filterwarnings("ignore::vicinal.NonstationaryDataWarning")
def test_the_way_back_is_untested_where_slopes_leave_a_wandering_signal():
    for seed in range(3):
        random = np.random.default_rng(seed)
        data = STUDY["uneven"](random, STUDY["driven"](random, 80, 51, STUDY["WANDERING"]), slope=3)
        with pytest.warns(vicinal.ImperfectConditioningWarning, match="way back is untested"):
            course = vicinal.time_course(data, window=10, links=[(0, 1), (1, 0)], surrogates=199)
        assert course.untested == [course.links[1]]
        assert (course.estimates[0] - course.null_means[0]).mean() > 0
